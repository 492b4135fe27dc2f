package shellwords

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"fieldnotes/internal/text/plain"
)

// Effect is whether a command changed something. It is judged by the system's own tools, then by the
// English that any program's arguments use, and last by what it printed.
type Effect int

// The effects.
const (
	Looks Effect = iota
	Unclear
	Changes
)

type wordSet = map[string]bool

func setOf(words string) func() wordSet {
	return sync.OnceValue(func() wordSet {
		set := wordSet{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

var (
	questions = setOf(`grep egrep fgrep zgrep rg ag ack test [ diff cmp which type whereis pgrep pidof printenv`)
	// viewers are the shell's and the system's ways to look. An editor is among them: git tells what it did.
	viewers = setOf(`cd pushd popd pwd echo printf true : sleep clear history man cat bat tac zcat less more head tail
		nl sed awk cut sort uniq tr wc column jq strings od xxd hexdump find fd ls tree stat file du df
		readlink realpath basename dirname id whoami uname date env ps top free uptime ss lsof ldd nm md5sum
		sha1sum sha256sum vi vim nvim nano emacs code fieldnotes`)
	changers = setOf(`rm rmdir mv cp ln mkdir touch chmod chown chgrp tee patch kill pkill killall source . unset
		mount umount truncate dd rsync scp`)

	lookingWords = setOf(`list ls show status get describe info view print log logs diff version help env inspect query
		search find check verify validate lint vet test tests ps top select explain why tree outdated freeze history
		blame grep cat dump count stat stats doc which whoami ping schema tables exists read dry noout parse`)
	changingWords = setOf(`install uninstall reinstall add remove rm delete del drop set unset put init create new make
		update upgrade downgrade alter insert replace grant revoke clean clear purge prune reset restore revert
		checkout switch commit stash merge rebase pull push fetch clone sync apply patch migrate generate gen
		regenerate build rebuild configure start stop restart reload enable disable kill up down link unlink rename
		move copy import write fix repair format fmt tidy vendor download extract login use activate lock unlock
		mkdir chmod append save truncate vacuum flush`)
	writingFlags = setOf(`-o -out --out --output --in-place --write --fix --force`)
	// reportedChanges are how a program says that it has done something.
	reportedChanges = setOf(`added created creating installed installing removed removing deleted updated updating wrote
		written writing saved generated generating initialized applied applying restored renamed copied moved
		converted converting extracted extracting inflating adding started stopped restarted fixed reformatted`)
)

func isQuestion(words []string) bool {
	isGit := words[0] == "git" && (slices.Contains(words, "grep") || slices.Contains(words, "diff"))
	return questions()[words[0]] || isGit || strings.HasPrefix(words[0], "-")
}

// IsQuestion reports whether exit code 1 is the answer "no", as from grep, test or diff.
func (s Stage) IsQuestion() bool { return len(s.Calls) == 1 && isQuestion(s.Calls[0]) }

// IsChore reports whether a stage is one of the system's small tools, which say so by name when they fail.
func (s Stage) IsChore() bool {
	name := s.Program()
	return viewers()[name] || changers()[name] && name != "patch" || s.Shows() || len(s.Calls) == 0
}

// Shows reports whether a stage is sure to do no more than show something.
func (s Stage) Shows() bool {
	return len(s.Calls) > 0 && !slices.ContainsFunc(s.Calls, func(words []string) bool { return !isViewer(words) })
}

func isViewer(words []string) bool {
	switch words[0] {
	case "sed", "awk":
		return !slices.ContainsFunc(words, editsInPlace)
	case "find":
		return !slices.ContainsFunc(words, func(w string) bool { return w == "-delete" || changers()[w] && w != "." })
	case "git":
		return byWords(words) == Looks
	}
	return viewers()[words[0]] || isQuestion(words)
}

// editsInPlace knows -i, also with a suffix or after other letters, as in -i.bak and -pi.
func editsInPlace(word string) bool {
	letters, _, _ := strings.Cut(strings.TrimPrefix(word, "-"), ".")
	isShort := strings.HasPrefix(word, "-") && len(letters) <= 3 && strings.Contains(letters, "i")
	return isShort || strings.HasPrefix(word, "--in-place")
}

// Effect judges a pipeline that has passed. output is that of its whole script.
func (p Pipeline) Effect(output string) Effect {
	most := Looks
	for _, stage := range p.Stages {
		if slices.ContainsFunc(stage.Writes, isLasting) {
			return Changes
		}
		if len(stage.Calls) == 0 { // it sets a variable, or could not be read
			most = max(most, byOutput(output))
		}
		for _, words := range stage.Calls {
			most = max(most, effectOfCall(words, output))
		}
	}
	return most
}

// Edits returns the file whose text the pipeline spells out or alters, as an editor would, or "".
func (p Pipeline) Edits() string {
	for _, stage := range p.Stages {
		switch name := stage.Program(); {
		case len(stage.Writes) > 0 && (name == "cat" || name == "echo" || name == "printf"):
			return stage.Writes[0]
		case name == "tee" && p.Stages[0].IsChore(),
			(name == "sed" || name == "awk" || name == "perl") && slices.ContainsFunc(stage.Calls[0], editsInPlace):
			return stage.Calls[0][len(stage.Calls[0])-1]
		}
	}
	return ""
}

// isLasting is false for a file that merely catches output.
func isLasting(file string) bool {
	return !strings.HasPrefix(file, "/tmp/") && !strings.HasSuffix(file, ".log")
}

func effectOfCall(words []string, output string) Effect {
	switch {
	case isViewer(words), words[0] == "tee" && !isLasting(words[len(words)-1]):
		return Looks
	case changers()[words[0]], viewers()[words[0]]:
		return Changes
	}
	if said := byWords(words); said != Unclear {
		return said
	}
	return byOutput(output)
}

// byWords goes by the first verb among the arguments, or else by the program's name.
func byWords(words []string) Effect {
	said := Unclear
	for _, word := range words[1:] {
		flag, _, _ := strings.Cut(word, "=")
		switch {
		case flag == "--help" || flag == "--version" && len(words) == 2 || flag == "--dry-run":
			return Looks
		case flag == "--fix" || flag == "--write":
			return Changes
		case said != Unclear:
		case writingFlags()[flag]:
			said = Changes
		default:
			said = byVerb(word)
		}
	}
	switch {
	case said == Looks && len(words) > 2 && words[1] == "get" && strings.Contains(words[len(words)-1], "."):
		return Unclear // some programs get a package, and others a setting
	case len(words) == 3 && slices.Contains([]string{"list", "show", "status"}, words[2]): // as in "stash list"
		return Looks
	case said != Unclear:
		return said
	case len(words) == 2 && strings.EqualFold(words[1], "-v"):
		return Looks
	}
	return byVerb(words[0])
}

// byVerb reads an argument such as "install", "--list", "set-url", "db:migrate" or a statement. A path is no verb.
func byVerb(word string) Effect {
	if strings.ContainsAny(strings.TrimLeft(word, "."), "./=") && !strings.ContainsAny(word, " (") {
		return Unclear
	}
	said := Unclear
	for i, part := range wordsOf(word) {
		switch {
		case changingWords()[part] && (said == Unclear || strings.Contains(word, "(")):
			return Changes
		case lookingWords()[part] && said == Unclear && (i == 0 || !strings.Contains(word, "(")):
			said = Looks
		}
	}
	return said
}

// byOutput follows the custom that a command which prints nothing was run for its effect.
func byOutput(output string) Effect {
	const mostRead = 2000
	said := wordsOf(plain.Head(output, mostRead))
	reports := slices.ContainsFunc(said, func(w string) bool { return reportedChanges()[w] })
	if reports || strings.TrimSpace(output) == "" {
		return Changes
	}
	return Unclear
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
