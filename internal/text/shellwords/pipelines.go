package shellwords

import (
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"mvdan.cc/sh/v3/syntax"
)

// Pipeline is one of the commands that a script runs in turn.
type Pipeline struct {
	// Text is the pipeline as it was written.
	Text   string
	Stages []Stage
	// Regardless says that it also runs when the pipeline before it has failed.
	Regardless bool
}

// Stage is what stands between two pipes.
type Stage struct {
	// Core is the command without its output's redirections. Lead is what was left off its start:
	// variables that are set for it, and sudo and its like.
	Core, Lead string
	// Words are those of Core, as they were written, and LeadWords those of Lead. A loop or a block has none.
	Words, LeadWords []string
	// Calls are as those of the function Calls. A loop or a block has several.
	Calls [][]string
	// Reads and Writes are the files of its redirections, without devices.
	Reads, Writes []string
}

// Program returns the name of the stage's first program, without its folder, or "".
func (s Stage) Program() string {
	if len(s.Calls) == 0 {
		return ""
	}
	return s.Calls[0][0]
}

// Text returns the stage as one would type it, without the redirections of its output.
func (s Stage) Text() string { return strings.TrimSpace(s.Lead + " " + s.Core) }

// recent spares the parser: a chat repeats its commands, and each step is compared with many others.
var recent = sync.OnceValue(func() *lru.Cache[string, []Pipeline] {
	cache, _ := lru.New[string, []Pipeline](512) // only a size below one is refused
	return cache
})

// Pipelines splits a script at &&, ||, ; and line ends. It looks inside sh -c. What does not parse has
// none. The result is shared, and must not be changed.
func Pipelines(script string) []Pipeline {
	const longestKept = 2000
	pipelines, found := recent().Get(script)
	if !found {
		pipelines = split(script)
		if len(script) <= longestKept {
			recent().Add(script, pipelines)
		}
	}
	return pipelines
}

func split(script string) (pipelines []Pipeline) {
	if script == "" || len(script) > longestScript {
		return nil
	}
	file, err := parse(script)
	if err != nil {
		return nil
	}
	var add func(s *syntax.Stmt, regardless bool)
	add = func(s *syntax.Stmt, regardless bool) {
		if list, ok := s.Cmd.(*syntax.BinaryCmd); ok && (list.Op == syntax.AndStmt || list.Op == syntax.OrStmt) {
			add(list.X, regardless)
			add(list.Y, list.Op == syntax.OrStmt)
		} else if inner := split(innerScript(s)); inner != nil {
			inner[0].Regardless = regardless
			pipelines = append(pipelines, inner...)
		} else {
			pipelines = append(pipelines, Pipeline{written(script, s), stages(s), regardless})
		}
	}
	for i, s := range file.Stmts {
		add(s, i > 0)
	}
	return pipelines
}

// innerScript returns the SCRIPT of a bare sh -c SCRIPT, or "".
func innerScript(s *syntax.Stmt) string {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Assigns)+len(s.Redirs) == 0 && len(call.Args) == 3 {
		if isShellCall([]string{literal(call.Args[0].Parts), literal(call.Args[1].Parts), ""}) {
			return literal(call.Args[2].Parts)
		}
	}
	return ""
}

// written keeps the script's own spelling, unless a here-document puts part of the command elsewhere.
func written(script string, s *syntax.Stmt) string {
	if text := script[s.Pos().Offset():min(len(script), int(s.End().Offset()))]; !strings.Contains(text, "<<") {
		return strings.TrimSuffix(text, ";")
	}
	return Printed(s)
}

func stages(s *syntax.Stmt) []Stage {
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return append(stages(pipe.X), stages(pipe.Y)...)
	}
	if timed, ok := s.Cmd.(*syntax.TimeClause); ok && timed.Stmt != nil {
		return stages(timed.Stmt)
	}
	var stage Stage
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		stage.LeadWords, stage.Words = leadAndCore(call)
		stage.Lead, stage.Core = strings.Join(stage.LeadWords, " "), strings.Join(stage.Words, " ")
	} else if s.Cmd != nil {
		stage.Core = Printed(s.Cmd)
	}
	syntax.Walk(s, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			stage.Calls = append(stage.Calls, unwrap(literals(node.Args))...)
		case *syntax.TestClause:
			stage.Calls = append(stage.Calls, []string{"test"})
		case *syntax.Redirect:
			stage.redirect(node)
		}
		return true
	})
	return []Stage{stage}
}

func leadAndCore(call *syntax.CallExpr) (lead, core []string) {
	var words []string
	for _, assign := range call.Assigns {
		words = append(words, Printed(assign))
	}
	for _, word := range call.Args {
		words = append(words, Printed(word))
	}
	start := len(call.Assigns) + wrapperWords(literals(call.Args))
	if start == len(words) {
		start = 0
	}
	return words[:start], words[start:]
}

// redirect counts a command's input as part of it, since another input makes another command.
func (s *Stage) redirect(r *syntax.Redirect) {
	target := literal(r.Word.Parts)
	writing := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob}
	switch {
	case r.Hdoc != nil:
		s.Core += " << " + literal(r.Hdoc.Parts)
	case strings.HasPrefix(target, "/dev/"):
	case r.Op == syntax.RdrIn:
		s.Core, s.Reads = s.Core+" < "+target, append(s.Reads, target)
	case r.Op == syntax.WordHdoc:
		s.Core += " <<< " + target
	case slices.Contains(writing, r.Op):
		s.Writes = append(s.Writes, target)
	}
}
