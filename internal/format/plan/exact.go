package plan

import (
	"fmt"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/shellwords"
)

// Command is a shell command that somebody else ran.
type Command struct {
	Text string
	// Dir is the absolute folder in which it started.
	Dir string
	// Resolve follows the symbolic links in a path.
	Resolve func(path string) string
}

// Proves returns the live boxes whose exact check the command is, and for each box whose check it
// only holds, why that does not count.
func (c *Plan) Proves(command Command) (ids, whyNot []string) {
	whole := parseScript(command.Text)
	rest := parseScript(command.Text)
	moved, hasCd := rest.cutCd()
	if !filepath.IsAbs(moved) {
		moved = filepath.Join(command.Dir, moved)
	}
	wholeText, restText := whole.canonical(), rest.canonical()
	atRoot := func(dir string) bool { return command.Resolve(filepath.Clean(dir)) == command.Resolve(c.Root) }
	for _, b := range c.Where(func(b *Box) bool { return !b.Removed && b.Check != "" }) {
		check := parseScript(b.Check).canonical()
		same, sameAfterCd := wholeText == check, hasCd && restText == check
		switch {
		case same && atRoot(command.Dir), sameAfterCd && atRoot(moved):
			ids = append(ids, b.ID)
		case same || sameAfterCd:
			whyNot = append(whyNot, fmt.Sprintf("the check of box %s ran in another folder, so it does not count; run it in %s", b.ID, c.Root))
		case strings.Contains(wholeText, check) || strings.Contains(bareWords(command.Text), bareWords(b.Check)):
			whyNot = append(whyNot, fmt.Sprintf("this is not the exact check of box %s, so its exit status does not count; run `%s` alone, or `fieldnotes canvas check %[1]s`", b.ID, b.Check))
		}
	}
	return ids, whyNot
}

// bareWords finds a check even inside quotes, as in sh -c 'CHECK'.
func bareWords(text string) string {
	return " " + plain.Fold(strings.NewReplacer(`"`, " ", "'", " ").Replace(text)) + " "
}

// script is a parsed command. If it does not parse, file is nil and only its text can match.
type script struct {
	text string
	file *syntax.File
}

func parseScript(text string) script {
	// The parser recurses, and no check is longer than this.
	if len(text) <= 2*maxText {
		if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil && len(file.Stmts) > 0 {
			return script{text, file}
		}
	}
	return script{text: text}
}

// cutCd takes a leading "cd DIR &&" or "cd DIR;" away.
func (s script) cutCd() (dir string, found bool) {
	if s.file == nil {
		return "", false
	}
	dir, found = cdTarget(s.file.Stmts[0])
	if found && len(s.file.Stmts) > 1 {
		s.file.Stmts = s.file.Stmts[1:]
		return dir, true
	}
	for stmt := s.file.Stmts[0]; !stmt.Background; {
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		dir, found = cdTarget(chain.X)
		if found && chain.Op == syntax.AndStmt {
			*stmt = *chain.Y
			return dir, true
		}
		stmt = chain.X
	}
	return "", false
}

func cdTarget(stmt *syntax.Stmt) (dir string, found bool) {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return "", false
	}
	found = true
	shellwords.Spell(call.Args[1].Parts, false, func(text string, active bool) {
		dir, found = dir+text, found && !active
	})
	return dir, found
}

// canonical spells the script so that white space, quoting and a trailing 2>&1 make no difference.
// It uses the script up.
func (s script) canonical() string {
	if s.file == nil {
		return strings.TrimSpace(s.text)
	}
	last := s.file.Stmts[len(s.file.Stmts)-1]
	for chain, ok := last.Cmd.(*syntax.BinaryCmd); ok; chain, ok = last.Cmd.(*syntax.BinaryCmd) {
		last = chain.Y
	}
	// After another redirection it would matter where the errors go.
	if r := last.Redirs; len(r) == 1 && r[0].Op == syntax.DplOut && r[0].N != nil && r[0].N.Value == "2" && r[0].Word.Lit() == "1" {
		last.Redirs = nil
	}
	syntax.Walk(s.file, func(node syntax.Node) bool {
		word, ok := node.(*syntax.Word)
		if ok {
			var spelled strings.Builder
			shellwords.Spell(word.Parts, false, func(text string, active bool) {
				if active {
					fmt.Fprintf(&spelled, "<%x>", text)
				} else {
					fmt.Fprintf(&spelled, "%x", text)
				}
			})
			word.Parts = []syntax.WordPart{&syntax.Lit{ValuePos: word.Pos(), ValueEnd: word.End(), Value: "'" + spelled.String() + "'"}}
		}
		return !ok
	})
	return shellwords.Printed(s.file)
}
