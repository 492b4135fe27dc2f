package failures

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/workspace"
)

// script is a command line, read for which command it is and whether its status can be believed.
type script struct {
	all []shellwords.Pipeline
	// working are the pipelines that do more than show something, or all if none does.
	working []shellwords.Pipeline
	// keys has a digest of each working pipeline and its folder, without the filters on its output.
	keys []string
	// onlyShows says that any error in the output is one that it quotes.
	onlyShows bool
	// hidesStatus says that the exit code is that of a filter, or of a later command.
	hidesStatus bool
}

func readScript(text, dir string) script {
	s := script{all: shellwords.Pipelines(text)}
	if s.all == nil {
		s.all = []shellwords.Pipeline{{Text: text, Stages: []shellwords.Stage{{Core: strings.TrimSpace(text)}}}}
	}
	s.onlyShows = !slices.ContainsFunc(s.all, works)
	for _, p := range s.all {
		if calls := p.Stages[0].Calls; len(calls) == 1 && len(calls[0]) == 2 && calls[0][0] == "cd" && len(s.all) > 1 {
			dir = workspace.Expand(calls[0][1], dir)
			continue
		}
		if !s.onlyShows && !works(p) {
			s.hidesStatus = s.hidesStatus || p.Regardless
			continue
		}
		core, cores := unfiltered(p), []string{dir}
		for _, stage := range core {
			cores = append(cores, stage.Core)
		}
		s.working, s.keys = append(s.working, p), append(s.keys, digest(cores...))
		s.hidesStatus = len(core) < len(p.Stages)
	}
	return s
}

func works(p shellwords.Pipeline) bool {
	return slices.ContainsFunc(p.Stages, func(s shellwords.Stage) bool { return len(s.Writes) > 0 || !shows(s) })
}

func unfiltered(p shellwords.Pipeline) []shellwords.Stage {
	stages := p.Stages
	for len(stages) > 1 {
		last := stages[len(stages)-1]
		if !shows(last) && program(last) != "tee" {
			break
		}
		stages = stages[:len(stages)-1]
	}
	return stages
}

func program(s shellwords.Stage) string {
	if len(s.Calls) == 0 {
		return ""
	}
	return s.Calls[0][0]
}

// repeats reports whether the script ends with the command that has these keys.
func (s script) repeats(keys []string) bool {
	return len(keys) > 0 && len(keys) <= len(s.keys) && slices.Equal(s.keys[len(s.keys)-len(keys):], keys)
}

// lead is a digest of the variables and wrappers before the last command.
func (s script) lead() string {
	if len(s.working) == 0 {
		return ""
	}
	lead := s.working[len(s.working)-1].Stages[0].Lead
	if lead == "" || strings.HasPrefix(lead, "timeout ") {
		return ""
	}
	return digest(lead)
}

// endsInQuestion reports whether exit code 1 is the answer "no", as from grep, test or diff.
func (s script) endsInQuestion() bool {
	stages := s.all[len(s.all)-1].Stages
	calls := stages[len(stages)-1].Calls
	return len(calls) == 1 && isQuestion(calls[0])
}

// isOurs reports whether the script runs only fieldnotes, whose `run` keeps its own failures.
func (s script) isOurs() bool {
	return s.onlyShows && slices.ContainsFunc(s.all, func(p shellwords.Pipeline) bool {
		return program(p.Stages[0]) == "fieldnotes"
	})
}

// OnlyShows reports whether a command line does no more than show or search things.
func OnlyShows(command string) bool { return readScript(command, "").onlyShows }
