package web

import (
	"html/template"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// frame is what the layout needs of a page: its place in the menu, its title and its script.
type frame struct{ Section, Title, Script string }

// choice is one filter of the search page.
type choice struct {
	Name, Value string
	Options     []string
}

func templateFuncs(ws *workspace.Workspace) template.FuncMap {
	return template.FuncMap{
		"frame":          func(section, title, script string) frame { return frame{section, title, script} },
		"writable":       func() bool { return !ws.ReadOnly },
		"store":          func() string { return ws.Dir },
		"storeFlag":      func() string { return plain.ShellLine("--store", ws.Dir) },
		"namedStoreFlag": func() string { return namedStoreFlag(ws) },
		"journalTitles":  func(folders []string) map[string]string { return journals.Titles(ws, folders) },
		"drafts":         func() (string, error) { return draftsOf(ws) },
		"hitName":        hitName,
		"colouredDiff":   colouredDiff,
		"linkBelow":      linkBelow,
		"markFailure":    markFailure,
		"shortPath":      func(path string) string { return shortPath(ws, path) },
		"verdict":        patches.Label,
		"caveat":         func() string { return patches.Caveat },
		"retired":        note.Retired,
		"count":          plain.Count,
		"shorten":        plain.Shorten,
		"join":           strings.Join,
		"moment":         func(stamp string) string { return localTime(stamp, "2 Jan 2006, 15:04") },
		"localTime":      localTime,
		"noteLink":       noteLink,
		"reviewLink":     reviewLink,
		"tally":          app.Tally,
		"hitLink":        hitLink,
		"marked":         marked,
		"withCode":       withCode,
		"isSound":        func(file string) bool { return strings.HasPrefix(reviews.MediaType(file), "audio/") },
	}
}

// namedStoreFlag is for commands on failures, which a store keeps only if it was named.
func namedStoreFlag(ws *workspace.Workspace) string {
	if !ws.WasNamed {
		return ""
	}
	return " " + plain.ShellLine("--store", ws.Dir)
}

// localTime spells a stored time in this machine's zone, or leaves it as it is if it is none.
func localTime(stamp, layout string) string {
	t, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		return stamp
	}
	return t.Local().Format(layout)
}

// shortPath leaves out the folder that holds the store, which the operator knows.
func shortPath(ws *workspace.Workspace, path string) string {
	if rel, err := filepath.Rel(filepath.Dir(ws.Dir), path); err == nil && filepath.IsLocal(rel) && rel != "." {
		return rel
	}
	return path
}

// withCode sets the commands that a message quotes in backticks as code.
func withCode(message string) template.HTML {
	return template.HTML(backticked().ReplaceAllString(escape(message), "<code>$1</code>"))
}

var backticked = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`]*)`") })

func linkBelow(route, id string) string { return (&url.URL{Path: route + id}).EscapedPath() }

func noteLink(id string) string { return linkBelow("/notes/", id) }
