package failures

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/workspace"
)

// script is a command line, read for its parts and for whether its status can be believed.
type script struct {
	// secrets are those of its folder, which are read only if something is kept.
	secrets func() secret.Known
	// parts are its pipelines, without those that only change the folder.
	parts []part
	// unparsed says that it does not parse as shell, and so is one part without words.
	unparsed bool
	// onlyShows says that any error in the output is one that it quotes.
	onlyShows bool
	// hidesStatus says that the exit code is that of a filter, or of a later command.
	hidesStatus bool
}

type part struct {
	shellwords.Pipeline
	dir string
	// key digests the pipeline and its folder, without the filters on its output.
	key string
}

// place is a stage of a script.
type place struct{ part, stage int }

func readScript(text, dir string) script {
	all := shellwords.Pipelines(text)
	s := script{unparsed: all == nil, onlyShows: all != nil && !slices.ContainsFunc(all, doesWork)}
	if s.unparsed {
		all = []shellwords.Pipeline{{Text: text, Stages: []shellwords.Stage{{Core: strings.TrimSpace(text)}}}}
	}
	for _, p := range all {
		if calls := p.Stages[0].Calls; len(calls) == 1 && len(calls[0]) == 2 && calls[0][0] == "cd" && len(all) > 1 {
			dir = workspace.Expand(calls[0][1], dir)
			continue
		}
		core, cores := unfiltered(p), []string{dir}
		for _, stage := range core {
			cores = append(cores, stage.Core)
		}
		s.parts = append(s.parts, part{p, dir, digest(cores...)})
		if doesWork(p) {
			s.hidesStatus = len(core) < len(p.Stages)
		} else {
			s.hidesStatus = s.hidesStatus || p.Regardless
		}
	}
	return s
}

func doesWork(p shellwords.Pipeline) bool {
	return slices.ContainsFunc(p.Stages, func(s shellwords.Stage) bool { return len(s.Writes) > 0 || !s.Shows() })
}

func unfiltered(p shellwords.Pipeline) []shellwords.Stage {
	stages := p.Stages
	for len(stages) > 1 && (stages[len(stages)-1].Shows() || stages[len(stages)-1].Program() == "tee") {
		stages = stages[:len(stages)-1]
	}
	return stages
}

func (s script) stage(at place) shellwords.Stage { return s.parts[at.part].Stages[at.stage] }

// find returns the stages that match, in their order.
func (s script) find(matches func(shellwords.Stage) bool) (found []place) {
	for i, p := range s.parts {
		for j, stage := range p.Stages {
			if matches(stage) {
				found = append(found, place{i, j})
			}
		}
	}
	return found
}

// unstarted finds the first line in which the shell names a program of the script, as it does when it
// cannot start one. That is a failure whatever the exit code.
func (s script) unstarted(text string) (line, program string, at place) {
	if !strings.Contains(text, "sh:") {
		return "", "", at
	}
	for line := range strings.Lines(text) {
		said, _ := output.ShellSays(line)
		first, second, _ := strings.Cut(said, ": ")
		for _, name := range []string{first, second} {
			if second == "" || strings.Contains(second, ": ") {
				break
			}
			found := s.find(func(stage shellwords.Stage) bool {
				isIt := func(words []string) bool { return words[0] == path.Base(name) }
				return slices.Contains(stage.LeadWords, name) || slices.ContainsFunc(stage.Calls, isIt)
			})
			if found != nil {
				return strings.TrimSpace(line), path.Base(name), found[0]
			}
		}
	}
	return "", "", at
}

// suspects returns the stages that may have failed. It is one where the error says which.
func (s script) suspects(clues failed.Clues) []place {
	speaker, _, _ := strings.Cut(clues.Error, ": ")
	speaks := func(stage shellwords.Stage) bool { return stage.Program() == path.Base(speaker) }
	runs := func(stage shellwords.Stage) bool { return !stage.IsChore() }
	isQuoted := func(stage shellwords.Stage) bool {
		return runs(stage) && len(stage.Words) > 0 && slices.ContainsFunc(stage.Words[1:], clues.Quotes)
	}
	for _, matches := range []func(shellwords.Stage) bool{speaks, isQuoted} {
		if found := s.find(matches); len(found) == 1 {
			return found
		}
	}
	if found := s.find(runs); found != nil {
		return found
	}
	return s.find(func(stage shellwords.Stage) bool { return s.onlyShows || len(stage.Writes) > 0 || !stage.Shows() })
}

// around digests all the stages but one. It is "" if those are too common to tell one script from another.
func (s script) around(at place) string {
	var others []string
	tells := false
	for _, other := range s.find(func(shellwords.Stage) bool { return true }) {
		if stage := s.stage(other); other != at {
			others = append(others, stage.Core)
			tells = tells || !stage.Shows() || stage.IsQuestion()
		}
	}
	if !tells {
		return ""
	}
	return digest(others...)
}

// span returns the first and the last part that have the keys, if the script has them all.
func (s script) span(keys []string) (first, last int, found bool) {
	first = len(s.parts)
	for _, key := range keys {
		at := slices.IndexFunc(s.parts, func(p part) bool { return p.key == key })
		if at < 0 {
			return 0, 0, false
		}
		first, last = min(first, at), max(last, at)
	}
	return first, last, len(keys) > 0
}

// endsInQuestion reports whether exit code 1 is the answer "no", as from grep, test or diff.
func (s script) endsInQuestion() bool {
	if len(s.parts) == 0 {
		return false
	}
	stages := s.parts[len(s.parts)-1].Stages
	return stages[len(stages)-1].IsQuestion()
}

// runsUnknown reports whether the script runs a program of which its words do not say what it does.
func (s script) runsUnknown() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.Effect("?") == shellwords.Unclear })
}

// isOurs reports whether the script runs only fieldnotes, whose `run` keeps its own failures.
func (s script) isOurs() bool {
	return s.onlyShows && s.find(func(stage shellwords.Stage) bool { return stage.Program() == "fieldnotes" }) != nil
}

// OnlyShows reports whether a command line does no more than show or search things.
func OnlyShows(command string) bool { return readScript(command, "").onlyShows }
