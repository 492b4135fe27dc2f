package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the stories in testdata/script. Beside testscript's own commands they have:
//
//	exits N PROGRAM ARGS…   run a program that must exit with N
//	json PATH VALUE         the last stdout is one JSON object with VALUE at PATH (notes.0.id, notes.len)
//	keep NAME PATH          set $NAME to the value at PATH
//	remember DIR            note every byte below DIR
//	unchanged DIR           fail if one has changed since
//	movein FROM             make a release's home folder this user's
//	copy FROM TO            copy a folder, such as $TESTDATA/stores/hermes
func TestScripts(t *testing.T) { runScripts(t, "script") }

// runScripts runs the stories in a folder of testdata, with more variables in their environment.
func runScripts(t *testing.T, folder string, more ...string) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, folder),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(append(env.Vars, environment(home)...), more...)
			env.Setenv("TESTDATA", testdata)
			env.Setenv("TODAY", time.Now().Format(time.DateOnly))
			env.Setenv("TZ", os.Getenv("TZ"))
			if _, set := os.LookupEnv("TZ"); !set {
				env.Setenv("TZ", "/etc/localtime")
			}
			env.Values[memory{}] = map[string]map[string]string{}
			return os.MkdirAll(home, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonIs, "remember": remember, "unchanged": unchanged,
			"keep":   func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], jsonAt(ts, args[1])) },
			"movein": moveIn,
			"copy": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			},
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

func jsonIs(ts *testscript.TestScript, negated bool, args []string) {
	if got := jsonAt(ts, args[0]); (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func jsonAt(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		object, _ := value.(map[string]any)
		at, err := strconv.Atoi(step)
		next, found := object[step]
		switch {
		case isList && step == "len":
			value = len(list)
		case isList && err == nil && at < len(list):
			value = list[at]
		case found:
			value = next
		default:
			ts.Fatalf("there is no %s in %s", step, path)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	data, err := json.Marshal(value)
	ts.Check(err)
	return string(data)
}

// moveIn gives back their dot to the names that start with "_", which keeps them from git and from
// coding agents. Paths move along, and times move to two days ago, since kept failures expire.
func moveIn(ts *testscript.TestScript, _ bool, args []string) {
	files, err := contents(ts.MkAbs(args[0]))
	ts.Check(err)
	home, lately := ts.Getenv("HOME"), time.Now().AddDate(0, 0, -2).Format("2006-01-02T")
	for name, text := range files {
		if strings.Contains(name, "/failures/") || strings.HasPrefix(name, "/chats/") {
			text = regexp.MustCompile(`\d{4}-\d\d-\d\dT`).ReplaceAllString(text, lately)
		}
		path := home + strings.ReplaceAll(name, "/_", "/.")
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
		ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(text, "/srv/home", home)), 0o644))
	}
}

type memory struct{}

func remember(ts *testscript.TestScript, _ bool, args []string) {
	files, err := contents(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Value(memory{}).(map[string]map[string]string)[args[0]] = files
}

func unchanged(ts *testscript.TestScript, negated bool, args []string) {
	before, known := ts.Value(memory{}).(map[string]map[string]string)[args[0]]
	now, err := contents(ts.MkAbs(args[0]))
	ts.Check(err)
	if !known || maps.Equal(before, now) == negated {
		ts.Fatalf("%s was\n%q\nand is\n%q", args[0], before, now)
	}
}
