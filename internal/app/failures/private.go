package failures

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/workspace"
)

// Every text on its way to the disk passes through this file, which masks it and only then cuts it.
// The sizes are in characters.
const (
	longestCommand = 1000
	longestDiff    = 2000
	longestExcerpt = 4000
	longestLine    = 500
)

// wholeLines returns at most size bytes from the start of a text, without half a line.
func wholeLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndexByte(text[:size], '\n')+1]
}

// bounded drops the middle of a vast output, in whole lines.
func bounded(output string) string {
	const each = 512 << 10
	if len(output) <= 2*each {
		return output
	}
	_, tail, _ := strings.Cut(output[len(output)-each:], "\n")
	return wholeLines(output, each) + tail
}

// quotedLine matches a line that grep, a parser or a shell quotes from a file: its name, the place, and the rest.
var quotedLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s:]+)(` + quotedPlace + `).*`)
})

const quotedPlace = `:(?:\d+:| line \d+:|\w+=)`

// hasQuotedPlace is a much quicker test than quotedLine, and most lines fail it.
var hasQuotedPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(quotedPlace) })

// maskOutput also takes out the lines that an output quotes from private files.
func maskOutput(known secret.Known, output string) string {
	var kept strings.Builder
	for line := range strings.Lines(known.Mask(output)) {
		var m []int
		if strings.Contains(line, ":") && hasQuotedPlace().MatchString(line) {
			m = quotedLine().FindStringSubmatchIndex(line)
		}
		if m != nil && secret.IsPrivateFile(line[m[2]:m[3]]) {
			line = line[:m[5]] + " [secret]" + line[m[1]:]
		}
		kept.WriteString(line)
	}
	return strings.ToValidUTF8(kept.String(), "\uFFFD")
}

// HeadlineOf returns the error in an output, as it may be kept.
func HeadlineOf(ws *workspace.Workspace, text string) string {
	for _, first := range output.Read(maskOutput(ws.Secrets(), bounded(text))).Complaints() {
		return first.Text
	}
	return ""
}

func privateFileOf(s shellwords.Stage) string {
	files := slices.Concat(s.Writes, s.Reads)
	for _, words := range s.Calls {
		files = append(files, words[1:]...)
	}
	if at := slices.IndexFunc(files, isPrivateFile); at >= 0 {
		return files[at]
	}
	return ""
}

// printsPrivateFile reports whether the output may hold the contents of .env or of a key.
func (s script) printsPrivateFile() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		return slices.ContainsFunc(p.Stages, func(stage shellwords.Stage) bool {
			printsContents := !slices.Contains([]string{"test", "[", "ls", "stat", "echo", "printf"}, stage.Program())
			return stage.Shows() && printsContents && len(stage.Writes) == 0 && privateFileOf(stage) != ""
		})
	})
}

// privateFileWritten returns the private file whose contents the pipeline's own text may spell out, or "".
func privateFileWritten(p shellwords.Pipeline) string {
	spells := func(s shellwords.Stage) bool {
		return slices.Contains([]string{"echo", "printf", "sed", "awk", "perl"}, s.Program()) ||
			strings.Contains(s.Core, "<<")
	}
	isSet := func(word string) bool {
		return strings.HasSuffix(strings.ToLower(word), "set") || strings.HasPrefix(word, "set")
	}
	for _, stage := range p.Stages {
		file := privateFileOf(stage)
		isWritten := slices.Contains(stage.Writes, file) || slices.ContainsFunc(stage.Words, isSet)
		if file != "" && (slices.ContainsFunc(p.Stages, spells) || isWritten && stage.Program() != "cat") {
			return file
		}
		// A program of one line names its file in quotes.
		for _, words := range stage.Calls {
			pieces := strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return r == '\'' || r == '"' })
			if at := slices.IndexFunc(pieces, isPrivateFile); at > 0 {
				return pieces[at]
			}
		}
	}
	return ""
}

func isPrivateFile(word string) bool {
	return !strings.ContainsAny(word, " \n") && secret.IsPrivateFile(word)
}

func maskCommand(known secret.Known, text string) string {
	const mostMasked = 64 << 10
	text = strings.ToValidUTF8(strings.TrimSpace(plain.Head(text, mostMasked)), "\uFFFD")
	return plain.Shorten(known.Mask(text), longestCommand)
}

// keptCommand returns a command line as it may be kept.
func (s script) keptCommand(text string) string {
	for _, p := range s.parts {
		if file := privateFileWritten(p.Pipeline); file != "" {
			return maskCommand(s.secrets(), p.Stages[0].Program()+" … "+file)
		}
	}
	return maskCommand(s.secrets(), text)
}

func (s script) commandStep(p shellwords.Pipeline) failed.Step {
	if file := privateFileWritten(p); file != "" {
		return failed.Step{File: maskCommand(s.secrets(), file)}
	}
	if file := p.Edits(); file != "" && len(p.Text) > longestCommand { // half of it would be of no use
		return failed.Step{File: maskCommand(s.secrets(), file)}
	}
	return failed.Step{Command: maskCommand(s.secrets(), p.Text)}
}

// keptStage returns a stage as it may be kept, or "" if it may not be kept whole.
func keptStage(s script, at place) string {
	text := s.stage(at).Text()
	if s.unparsed || len(text) > longestCommand || privateFileWritten(s.parts[at.part].Pipeline) != "" {
		return ""
	}
	return maskCommand(s.secrets(), text)
}

// step names the file from dir, if it lies below that.
func (e Edit) step(known secret.Known, dir string) failed.Step {
	const mostCompared = 256 << 10
	path := workspace.Expand(e.File, dir)
	step := failed.Step{File: path}
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		step.File = filepath.ToSlash(rel)
	}
	step.File = maskCommand(known, step.File)
	if secret.IsPrivateFile(path) || secret.IsPrivateFile(safefile.Real(path)) || isBinary(e.Old+e.New+e.Diff) {
		return step
	}
	masked := func(text string) string { return known.Mask(wholeLines(text, mostCompared)) }
	changed := masked(e.Diff)
	if e.Diff == "" {
		changed = difference(masked(e.Old), masked(e.New))
	}
	step.Diff = plain.Shorten(strings.ToValidUTF8(strings.TrimRight(changed, "\n"), "\uFFFD"), longestDiff)
	return step
}

func isBinary(text string) bool { return strings.IndexByte(text, 0) >= 0 }

// difference returns the lines that were removed and added.
func difference(before, after string) string {
	ended := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(strings.TrimSuffix(text, "\n") + "\n")
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("a", ended(before), "b", ended(after))), "\n@@")
	var changed strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == '-' || line[0] == '+' {
			changed.WriteString(line)
		}
	}
	return changed.String()
}
