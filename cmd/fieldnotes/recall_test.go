package main

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func faultNote(title, symptom, fix string) string {
	return fmt.Sprintf("# %s\n\n## Symptom\n```\n%s\n```\n\n## Fix\n%s\n", title, symptom, fix)
}

type recall struct {
	answer
	Failure, Also []string
	Differs       []struct{ Note, Query string }
}

func (r recall) differences() (pairs []string) {
	for _, d := range r.Differs {
		pairs = append(pairs, d.Note+" "+d.Query)
	}
	return pairs
}

const (
	linkerFooter = "\ncollect2: error: ld returned 1 exit status\nmake: *** [Makefile:4: app] Error 1"
	panicFrames  = "\n\ngoroutine 8 [running]:\ntesting.tRunner.func1.2({0x55a7a0, 0x6ca160})\n" +
		"\t/go/src/testing/testing.go:1974 +0x232\npanic({0x55a7a0?, 0x6ca160?})\n\t/go/src/runtime/panic.go:860 +0x13a"
	npmFooter = "\nnpm error A complete log of this run can be found in: /home/ann/.npm/_logs/debug-0.log"
	noModule  = "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n" +
		"ModuleNotFoundError: No module named '%s'"
	noLibrary = "./app: error while loading shared libraries: %s: cannot open shared object file: " +
		"No such file or directory"
	portTaken = "listen tcp 0.0.0.0:%d: bind: address already in use"
	gitLock   = "fatal: Unable to create '/srv/%s/.git/index.lock': %s."
)

func TestSiblingsAreToldApart(t *testing.T) {
	s := fmt.Sprintf
	for name, c := range map[string]struct {
		symptom, fix, query string
		confident           bool
		differs             []string
	}{
		"another reason": {
			s(gitLock, "a", "File exists"), "Delete the lock.", s(gitLock, "a", "Permission denied"), false, nil,
		},
		"the same reason elsewhere": {
			s(gitLock, "a", "File exists"), "Delete the lock.", s(gitLock, "b", "File exists"), true,
			[]string{"/srv/a/.git/index.lock /srv/b/.git/index.lock"},
		},
		"a module that the fix names": {
			s(noModule, "yaml"), "pip install pyyaml", s(noModule, "requests"), false, []string{"yaml requests"},
		},
		"a module that it does not": {
			s(noModule, "yaml"), "Activate the environment.", s(noModule, "requests"), true, []string{"yaml requests"},
		},
		"a library that the fix names": {
			s(noLibrary, "libssl.so.1.1"), "apt install libssl1.1", s(noLibrary, "libcuda.so.1"), false,
			[]string{"libssl.so.1.1 libcuda.so.1"},
		},
		"a port that the fix names": {
			s(portTaken, 5432), "Stop the Postgres on 5432.", s(portTaken, 6379), false, []string{"5432 6379"},
		},
		"a port that it does not": {
			s(portTaken, 5432), "Stop the other server.", s(portTaken, 6379), true, []string{"5432 6379"},
		},
		"times, pids and temporary names": {
			"10:01:02 packer[311]: cannot unpack /tmp/tmpa8x1kq: archive is truncated", "Fetch it again.",
			"23:59:40 packer[9042]: cannot unpack /tmp/tmpz0p4mm: archive is truncated", true, nil,
		},
		"only the linker's footer": {
			"/usr/bin/ld: cannot find -lzstd: No such file or directory" + linkerFooter, "Install it.",
			"main.c:(.text+0x1f): undefined reference to `sqrt'" + linkerFooter, false, nil,
		},
		"only stack frames": {
			"panic: assignment to entry in nil map" + panicFrames, "Make the map.",
			"panic: close of closed channel" + panicFrames, false, nil,
		},
		"only npm's footer": {
			"npm error Missing script: \"build\"" + npmFooter, "Add the script.",
			"npm error code ENOTCACHED\nnpm error the cache has no such response" + npmFooter, false, nil,
		},
		"only progress": {
			"Cloning into 'app'...\nfatal: could not read Username: terminal prompts disabled", "Use ssh.",
			"Cloning into 'app'...\nfatal: Remote branch next not found in upstream origin", false, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write("notes/n.md", faultNote("A fault", c.symptom, c.fix))
			got := result[recall](u, c.query, "search")
			if got.Confident != c.confident || !slices.Equal(got.differences(), c.differs) {
				t.Errorf("confident is %t, and it differs in %q", got.Confident, got.differences())
			}
		})
	}
}

func TestAManualQuotesErrorsInManyWays(t *testing.T) {
	u := newUser(t)
	u.write("notes/faq.md", "# FAQ\n\n## `ERR_SPOOL_SEALED`\n\nUnseal it.\n\n"+
		"## Logins\n\n| Message | Cause | Mitigation |\n|---|---|---|\n"+
		"| the relay tool is not on the path | It was never installed here. | Install it. |\n"+
		"| RL7000215 | The secret is wrong. | Renew the secret. |\n\n"+
		"## Certificates\n\nThis fails on old systems.\nIt cannot work: the error is fatal.\n\n"+
		"If you see `x509: the root store is empty` after an update of the system, as many do,\nrefill the store.\n")
	for query, fix := range map[string]string{
		"Error [ERR_SPOOL_SEALED]: cannot write /var/spool/a from worker.js while it is closed": "Unseal it.",
		"RelayLogin: the relay tool is not on the path":                                         "Install it.",
		"login failed\nRL7000215: Invalid client secret provided for this application":          "Renew the secret.",
		"10:00:01 Failed to list: x509: the root store is empty":                                "refill the store.",
	} {
		if got := u.search(query); !got.Confident || !strings.Contains(got.Notes[0].Fix, fix) {
			t.Errorf("%q gave %+v", query, got)
		}
	}
	if got := u.search("RL7000216: Invalid client secret provided for this application"); got.Confident {
		t.Errorf("another code gave %+v", got)
	}
}

func TestEveryDoorNamesTheFailureTheDifferenceAndTheOtherNotes(t *testing.T) {
	u := newUser(t).patient()
	u.write("notes/anns.md", faultNote("Port taken", fmt.Sprintf(portTaken, 5432), "Stop the other server."))
	u.write("notes/bobs.md", faultNote("Cannot start", fmt.Sprintf(portTaken, 5432), "Stop the other server."))
	line := fmt.Sprintf(portTaken, 6379)
	output := "reading settings\n\x1b[31m" + line + "\x1b[0m\n"
	var first, other string
	for door, got := range map[string]recall{
		"search": result[recall](u, output, "search"),
		"tool":   result[recall](u, "", "tool", "fieldnote_search", `{"limit":5,"query":`+quoted(output)+`}`),
	} {
		if !got.Confident || len(got.Notes) != 2 || !slices.Equal(got.Failure, []string{line}) || len(got.Differs) != 1 {
			t.Fatalf("%s gave %+v", door, got)
		}
		if first, other = got.Notes[0].ID, got.Notes[1].ID; !slices.Equal(got.Also, []string{other}) {
			t.Errorf("%s: after %s, also is %q", door, first, got.Also)
		}
	}
	for door, said := range map[string]string{
		"search": u.run(output, "search").stdout,
		"run":    u.run("", "run", "--", "sh", "-c", `printf %s "$0"; exit 1`, output).stderr,
		"hook":   u.recalls(output),
		"page":   u.serve().expect("GET /?q="+url.QueryEscape(output), "", 200).body,
	} {
		_, also, _ := strings.Cut(said, "lso recorded in: ")
		if !strings.Contains(said, "`6379` where the note has `5432`") || !strings.Contains(also, other) {
			t.Errorf("%s said:\n%s", door, said)
		}
	}
	explained := u.run(output, "search", "--explain").stdout
	if !strings.HasPrefix(explained, "Sure match") || !strings.Contains(explained, "name the failure\n  "+line) {
		t.Errorf("--explain said:\n%s", explained)
	}
	if out := u.run("", "search", "--json", "port taken").stdout; !strings.Contains(out, `"failure":[]`) {
		t.Errorf("typed words gave %s", out)
	}
}

func TestACloseNoteIsAMaybeForPeopleAndNothingForAgents(t *testing.T) {
	u := newUser(t).patient().noticed()
	u.write("notes/yaml.md", faultNote("Install PyYAML", fmt.Sprintf(noModule, "yaml"), "pip install pyyaml"))
	fail := func(output string) string {
		return u.run("", "run", "--", "sh", "-c", `printf %s "$0"; exit 1`, output).stderr
	}
	output := fmt.Sprintf(noModule, "requests")
	if said := fail(output); !strings.HasPrefix(said, `fieldnotes: maybe "Install PyYAML"`) || strings.Count(said, "\n") != 1 {
		t.Errorf("run said %q", said)
	}
	if said := fail("tar: no archive named backup"); said != "" {
		t.Errorf("of another fault, run said %q", said)
	}
	u.isSilent(failure("c", output), "claude")
}

func TestAHookFindsTheFailureInTheMiddleOfAVastLog(t *testing.T) {
	u := newUser(t).patient()
	const line = "fatal: cannot read the key ring: it is sealed"
	u.write("notes/ring.md", faultNote("Sealed ring", line, "Unseal it."))
	progress := strings.Repeat("Compiling one more part of the program\n", 10_000)
	if said := u.recalls(progress + line + "\n" + progress); !strings.Contains(said, "Unseal it.") {
		t.Errorf("the hook said %q", said)
	}
}

func TestPeoplesWordsFindTheSystemsAndBack(t *testing.T) {
	u := newUser(t)
	u.write("notes/space.md", "write /var/spool/q: no space left on device\n")
	u.write("notes/port.md", "listen EADDRINUSE\n")
	u.write("notes/memory.md", "The worker runs out of memory.\n")
	for query, want := range map[string]string{
		"disk full": "space", "ENOSPC": "space", "port taken": "port", "fork: Cannot allocate memory": "memory",
	} {
		u.finds(query, want)
	}
}
