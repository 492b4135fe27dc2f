package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/dev/transcripts"
)

type learnt struct {
	Transcripts, Unchanged, Bytes, Failures, New, Fixed int
	Skipped                                             struct{ Torn, Huge, Unknown int }
}

func (u *user) learn(args ...string) learnt {
	u.Helper()
	return result[learnt](u, "", append([]string{"failures", "learn"}, args...)...)
}

// pastChat began a month ago.
func pastChat(agent, id string) *transcripts.Chat {
	return &transcripts.Chat{Agent: agent, ID: id, Dir: "/srv/my shop " + id, At: time.Now().AddDate(0, -1, 0)}
}

// extend adds to a chat's transcript.
func (u *user) extend(c *transcripts.Chat, lines ...string) (path string) {
	u.Helper()
	path = filepath.Join(u.home, c.Path())
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	u.must(err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(lines, ""))
	u.must(err)
	if c.Agent == "gemini" {
		u.must(os.WriteFile(filepath.Join(path, "../../.project_root"), []byte(c.Dir), 0o644))
	}
	return path
}

func forEachAgent(t *testing.T, test func(u *user, agent string)) {
	t.Parallel()
	for _, agent := range transcripts.Agents {
		t.Run(agent, func(t *testing.T) { test(newUser(t), agent) })
	}
}

var (
	linkFails = labelled.Step{Sh: "make app", Exit: 2,
		Output: "ld: cannot open output file out/app: No such file or directory"}
	linkMended = labelled.Step{Sh: "mkdir out"}
	linkPasses = labelled.Step{Sh: "make app", Output: "done"}
)

func TestLearnFindsTheRemediesOfTheLabelledSessions(t *testing.T) {
	forEachAgent(t, func(u *user, agent string) {
		var mended []labelled.Fault
		for _, f := range labelled.Faults() {
			if f.Session == nil {
				continue
			}
			c := pastChat(agent, f.ID)
			c.Injected = "[fieldnotes] error: an injected pelican"
			lines := []string{c.Start(), c.Read("a.go", strings.Repeat("panic: \"quoted\" \\\n", 200))}
			for _, step := range f.Session {
				lines = append(lines, c.Say("error: only prose"), c.Step(step))
			}
			u.extend(c, lines...)
			mended = append(mended, f)
		}
		before, err := contents(filepath.Join(u.home, "."+agent))
		u.must(err)
		first, kept, complete := u.learn(), u.failures(), 0
		for _, f := range mended {
			if slices.ContainsFunc(kept, func(k keptFailure) bool { return k.State == "fixed" && hasEveryFix(k, f) }) {
				complete++
			}
		}
		if u.Logf("%d of %d sessions: %+v", complete, len(mended), first); 100*complete < 95*len(mended) {
			u.Error("too few ended fixed with every step")
		}
		if first.Transcripts != len(mended) || first.New != len(kept) || first.Skipped != (learnt{}).Skipped {
			u.Errorf("%d are kept of %d transcripts", len(kept), len(mended))
		}
		if again := u.learn(agent); again != (learnt{Unchanged: len(mended)}) {
			u.Errorf("again: %+v", again)
		}
		// A copy is new to the bookmarks, and whose it is must be told from its content.
		u.must(os.CopyFS(filepath.Join(u.home, "copy"), os.DirFS(filepath.Join(u.home, "."+agent))))
		if copied := u.learn("--from", "copy"); copied != (learnt{Transcripts: len(mended), Bytes: first.Bytes}) {
			u.Errorf("a copy: %+v", copied)
		}
		if after, _ := contents(filepath.Join(u.home, "."+agent)); !reflect.DeepEqual(before, after) {
			u.Error("the transcripts have changed")
		}
		stored, _ := contents(u.store)
		for _, word := range []string{"pelican", "only prose", "u0000"} {
			if strings.Contains(fmt.Sprint(stored), word) {
				u.Errorf("%q was kept", word)
			}
		}
	})
}

func hasEveryFix(kept keptFailure, f labelled.Fault) bool {
	return !slices.ContainsFunc(f.Session, func(s labelled.Step) bool {
		return s.Role == "fix" && !slices.ContainsFunc(kept.Steps, func(k keptStep) bool { return s.IsKeptAs(k.Command, k.File, k.Diff) })
	})
}

func (u *user) keepsOnly(want string) {
	u.Helper()
	var got []string
	for _, k := range u.failures() {
		got = append(got, fmt.Sprint(k.Command, " ", k.State, " ", k.Count, " ", k.Steps))
	}
	if strings.Join(got, "; ") != want {
		u.Errorf("kept %q, want %q", got, want)
	}
}

// The agent may be in the middle of any record, or between a call and its result.
func TestLearnFollowsAGrowingTranscript(t *testing.T) {
	forEachAgent(t, func(u *user, agent string) {
		c := pastChat(agent, "one")
		u.extend(c, c.Start(), c.Read("big", strings.Repeat("old ", 50_000)))
		u.learn()
		rest := c.Step(linkFails) + c.Step(linkFails) + c.Step(linkMended) + c.Step(linkPasses)
		for piece := range slices.Chunk([]byte(rest), 170) {
			u.extend(c, string(piece))
			if got := u.learn(); got.Bytes > 3000 || got.Skipped.Unknown > 0 {
				u.Errorf("after %d more bytes: %+v", len(piece), got)
			}
		}
		u.keepsOnly("make app fixed 2 [{mkdir out  }]")

		u.must(os.WriteFile(u.extend(c), nil, 0o644))
		u.extend(c, c.Start(), c.Step(linkFails), c.Read("big", strings.Repeat("new ", 90_000)))
		if got := u.learn(); got.Failures != 1 {
			u.Errorf("of a file that was written anew: %+v", got)
		}
	})
}

func TestLearnSkipsAndCountsBadRecords(t *testing.T) {
	forEachAgent(t, func(u *user, agent string) {
		c := pastChat(agent, "one")
		torn := c.Say(strings.Repeat("half ", 900))
		deep := strings.Repeat("[", 1_000_000)
		u.extend(c, "\uFEFF", c.Start(), torn[:2000]+"\n", "\x00\xff\n", "\n",
			strings.ReplaceAll(c.Step(linkFails), "\n", "\r\n"),
			c.Say(strings.Repeat("x", 9<<20)), `{"type":"novel"}`+"\n", "[1]\n", `{"a":`+deep+"\n",
			c.Step(linkMended), c.Step(linkPasses))
		if got := fmt.Sprintf("%+v", u.learn().Skipped); got != "{Torn:2 Huge:1 Unknown:3}" {
			u.Errorf("skipped %s", got)
		}
		u.keepsOnly("make app fixed 1 [{mkdir out  }]")
	})
}

func TestLearnKeepsAnOldChatTogetherAcrossBatches(t *testing.T) {
	u, c := newUser(t), pastChat("claude", "long")
	lines := []string{c.Step(linkFails), c.Step(linkMended)}
	for range 20 { // more than a batch holds
		lines = append(lines, c.Step(labelled.Step{Sh: "ls", Output: strings.Repeat("a.txt\n", 40_000)}))
	}
	u.must(os.Chtimes(u.extend(c, append(lines, c.Step(linkPasses))...), c.At, c.At))
	u.learn()
	u.keepsOnly("make app fixed 1 [{mkdir out  }]")
}

func TestLearnEndsWithWhatCameBackMost(t *testing.T) {
	u := newUser(t)
	for _, id := range []string{"one", "two"} {
		c := pastChat("claude", id)
		u.extend(c, c.Step(linkFails), c.Step(linkMended), c.Step(linkPasses), c.Step(labelled.Step{Sh: "frob", Exit: 1, Output: id + ": error: no luck"}))
	}
	told := u.run("", "failures", "learn").stdout
	_, top, _ := strings.Cut(told, "These came back most:\n\n")
	want := linkFails.Output + "\n  Met in 2 chats. It went after $ mkdir out\n  fieldnotes new --from-failure " + u.failures()[0].ID + "\n"
	if top != want {
		t.Errorf("learn said %q", told)
	}
}

func TestLearnCountsNothingThatAHookSaw(t *testing.T) {
	forEachAgent(t, func(u *user, agent string) {
		c := pastChat(agent, "one")
		c.At = time.Now().Add(-10 * time.Second)
		u.extend(c, c.Start(), c.Step(linkFails))
		keys := map[string]string{
			"claude": `"PostToolUseFailure","tool_name":"Bash","tool_use_id":%q,"error":"Exit code 2\n%s"`,
			"codex":  `"PostToolUse","tool_name":"Bash","tool_use_id":%q,"tool_response":"%s"`,
			"gemini": `"AfterTool","tool_name":"run_shell_command","unused":%q,` +
				`"tool_response":{"llmContent":"Output: %s\nExit Code: 2\nProcess Group PGID: 1"}`,
		}[agent]
		u.run(fmt.Sprintf(`{"session_id":%q,"cwd":%q,"tool_input":{"command":"make app"},"hook_event_name":`+keys+"}",
			c.ID, c.Dir, c.Call(), linkFails.Output), "hook", agent)
		u.keepsOnly("make app open 1 []")
		u.extend(c, c.Step(linkFails))
		u.learn()
		u.keepsOnly("make app open 2 []")
	})
}

func TestLearnLeavesOutWhatNeverEnded(t *testing.T) {
	u, c := newUser(t), pastChat("claude", "one")
	u.extend(c,
		strings.ReplaceAll(c.Step(labelled.Step{Sh: "make a", Exit: 1}), "Exit code 1",
			"The user doesn't want to proceed"),
		c.Step(labelled.Step{Sh: "make b", Exit: 137, Output: "[Request interrupted by user for tool use]"}),
		c.Step(linkFails),
		strings.Replace(c.Step(linkPasses), `"interrupted":false`, `"backgroundTaskId":"b1"`, 1))
	u.learn()
	u.keepsOnly("make app open 1 []")
}

func TestLearnSinceForgetAndRefusals(t *testing.T) {
	u, c := newUser(t), pastChat("codex", "one")
	early := c.Step(labelled.Step{Sh: "deploy --password hunter2secret", Exit: 1,
		Output: "error: DB_PASS=hunter2secret refused"})
	c.At = time.Now().Add(-time.Hour)
	u.extend(c, c.Start(), early, c.Step(linkFails))
	u.learn("--since", time.Now().AddDate(0, 0, -7).Format(time.DateOnly))
	u.keepsOnly("make app open 1 []")
	u.run("", "failures", "forget", "--all")
	if got := u.learn(); got.Failures != 1 || strings.Contains(fmt.Sprint(u.failures()), "make app") {
		t.Errorf("without --since: %+v, %v", got, u.failures())
	}
	if stored, _ := contents(u.store); strings.Contains(fmt.Sprint(stored), "hunter2") {
		t.Error("a password was kept")
	}
	for says, args := range map[string][]string{
		"claude, codex, gemini": {"hermes"}, "give --from": {"--from", "absent"}, "since": {"--since", "soon"},
		"--read-only": {"--read-only"},
	} {
		if out := u.run("", append([]string{"failures", "learn"}, args...)...); out.code != 1 ||
			!strings.Contains(out.stderr, says) {
			t.Errorf("%q: %v", args, out)
		}
	}
}
