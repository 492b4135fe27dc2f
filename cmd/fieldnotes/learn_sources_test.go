package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"fieldnotes/internal/dev/labelled"
)

const mendedApp = "make app fixed 1 [{mkdir out  }]"

// atHome writes a file below the home folder, and returns its path.
func (u *user) atHome(name, content string) string {
	u.Helper()
	path := filepath.Join(u.home, name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func mendedChat(agent string) string {
	c := pastChat(agent, "one")
	return c.Start() + c.Step(linkFails) + c.Step(linkMended) + c.Step(linkPasses)
}

func TestLearnFollowsACodexChatIntoTheArchive(t *testing.T) {
	u, chat := newUser(t), mendedChat("codex")
	packer, err := zstd.NewWriter(nil)
	u.must(err)
	packed := string(packer.EncodeAll([]byte(chat), nil))
	path := u.atHome(".codex/archived_sessions/rollout-one.jsonl.zst", packed[:len(packed)/2])
	if out := u.run("", "failures", "learn"); !strings.Contains(out.stderr, filepath.Base(path)+": cannot be read") {
		t.Errorf("of a file that is cut: %v", out)
	}
	u.atHome(".codex/archived_sessions/rollout-one.jsonl.zst", packed)
	u.learn()
	u.keepsOnly(mendedApp)
	u.atHome(".codex/sessions/rollout-one.jsonl", chat)
	if got := u.learn(); got.Unchanged != 1 || got.Transcripts != 1 || got.Failures != 0 {
		t.Errorf("with the chat taken up again: %+v", got)
	}
}

func TestLearnReadsCodexsLegacyChatsAsTheyGrow(t *testing.T) {
	u, c := newUser(t), pastChat("codex", "one")
	u.extend(c, c.Start())
	calls := 0
	exchange := func(kind, name, key, input, output string) {
		calls++
		const record = `{"timestamp":%q,"type":"response_item","payload":{"type":%q,"call_id":"c%d",%s}}` + "\n"
		at := c.At.Add(time.Duration(calls) * time.Second).Format(time.RFC3339)
		u.extend(c, fmt.Sprintf(record, at, kind, calls, fmt.Sprintf(`"name":%q,%q:%q`, name, key, input)))
		u.learn()
		u.extend(c, fmt.Sprintf(record, at, kind+"_output", calls, fmt.Sprintf(`"output":%q`, output)))
		if got := u.learn(); (got.Skipped.Unknown > 0) != (output == "novel") {
			t.Errorf("after %s: %+v", input, got)
		}
	}
	run := func(name, arguments, output string) { exchange("function_call", name, "arguments", arguments, output) }
	patch := func(file, output string) {
		exchange("custom_tool_call", "apply_patch", "input", "*** Add File: "+file+"\n+new\n", output)
	}
	run("exec_command", `{"cmd":"make app"}`, "Process running with session ID 7\nOutput:\n"+linkFails.Output+"\n")
	run("write_stdin", `{"session_id":7}`, "Process exited with code 2\nOutput:\n")
	run("exec_command", `{"cmd":"rm -r src"}`, "aborted by user after 2s")
	run("exec_command", `{"cmd":"rm -r lib"}`, "novel")
	patch("refused", "Exit code: 1\nOutput:\nFailed to write")
	patch("out/app.mk", "Exit code: 0\nOutput:\nSuccess.")
	run("shell", `{"command":["bash","-lc","make app"]}`, `{"output":"done","metadata":{"exit_code":0}}`)
	kept := u.failures()
	if len(kept) != 1 || kept[0].State != "fixed" || kept[0].Count != 1 || len(kept[0].Steps) != 1 ||
		!strings.Contains(fmt.Sprint(kept[0].Steps), "out/app.mk") {
		t.Errorf("kept %+v", kept)
	}
}

func TestLearnReadsClaudesPowerShellAndSavedOutput(t *testing.T) {
	u, c := newUser(t), pastChat("claude", "one")
	const piped = "make app 2>&1 | tee log"
	complaint := linkFails.Output + "\nmake: *** [Makefile:4: app] Error 1\n"
	saved := u.atHome(".claude/projects/p/one/tool-results/b.txt", strings.Repeat("copied\n", 9000)+complaint)
	notice := "<persisted-output>\nOutput too large (63KB). Full output saved to: " + saved + "\n\ncopied\n</persisted-output>"
	chat := c.Step(labelled.Step{Sh: piped, Output: complaint}) + c.Step(linkMended) +
		c.Step(labelled.Step{Sh: piped, Output: notice})
	u.extend(c, strings.ReplaceAll(chat, `"Bash"`, `"PowerShell"`))
	u.learn()
	u.keepsOnly(piped + " open 2 []")
}

func TestLearnLooksBehindLinksAndVariables(t *testing.T) {
	t.Run("a linked folder", func(t *testing.T) {
		u := newUser(t)
		linked := filepath.Dir(u.atHome("elsewhere/one.jsonl", mendedChat("claude")))
		projects := filepath.Dir(u.atHome(".claude/projects/notes.txt", ""))
		for link, target := range map[string]string{projects + "/a": linked, linked + "/loop": projects, projects + "/b": "gone"} {
			u.must(os.Symlink(target, link))
		}
		if out := u.run("", "failures", "learn"); !strings.Contains(out.stdout, "Read 1 transcript") ||
			!strings.Contains(out.stderr, "projects/b: ") {
			t.Error(out)
		}
		u.keepsOnly(mendedApp)
	})
	t.Run("a copy of a home folder", func(t *testing.T) {
		u := newUser(t)
		u.atHome("copy/.claude/projects/p/one.jsonl", mendedChat("claude"))
		u.learn("--from", "copy")
		u.keepsOnly(mendedApp)
	})
	t.Run("GEMINI_CLI_HOME", func(t *testing.T) {
		u := newUser(t)
		u.atHome("moved/.gemini/tmp/p/chats/session-one.jsonl", mendedChat("gemini"))
		u.env = append(u.env, "GEMINI_CLI_HOME="+filepath.Join(u.home, "moved"))
		u.learn()
		u.keepsOnly(mendedApp)
		u.run("", "setup", "gemini", "--user")
		_, err := os.Stat(filepath.Join(u.home, "moved/.gemini/settings.json"))
		u.must(err)
	})
}

func TestLearnNamesWhatItCouldNotReadEachTime(t *testing.T) {
	u, c := newUser(t), pastChat("claude", "old")
	unread := map[string]string{
		".gemini/tmp/p/chats/session-early.json":  "{}",
		".codex/sessions/rollout-packed.jsonl.gz": "\x1f\x8b",
		".codex/sessions/rollout-novel.jsonl":     `{"type":"novel"}` + "\n",
		".claude/projects/p/prose.jsonl":          "no\nrecords\n",
		".local/share/opencode/empty.db":          "",
	}
	for name, content := range unread {
		u.atHome(name, content)
	}
	u.atHome(".gemini/tmp/p/logs.json", "[]")
	u.atHome(".local/share/opencode/worktree/shop/orders.db", "")
	c.At = time.Now().AddDate(0, -5, 0)
	u.extend(c, c.Step(linkFails), `{"type":"novel"}`+"\n")
	for _, says := range []string{`0 failures.*\nMet 1 failure over 90 days old.*\nSkipped 1 record.*\n  in .*old.jsonl`, "Nothing is new"} {
		out := u.run("", "failures", "learn")
		for name := range unread {
			if !strings.Contains(out.stderr, name+": is in a format that this version does not read") {
				t.Errorf("%s is not named: %v", name, out)
			}
		}
		if !regexp.MustCompile(`^Could not read 5 files.\n.*` + says).MatchString(out.stdout) {
			t.Error(out)
		}
	}
}

func TestLearnReadsAgainWhatAnEarlierReleaseHadRead(t *testing.T) {
	u := newUser(t)
	path, err := filepath.EvalSymlinks(u.atHome(".codex/sessions/rollout-one.jsonl", mendedChat("codex")))
	u.must(err)
	info, err := os.Stat(path)
	u.must(err)
	marks, err := json.Marshal(map[string]any{path: map[string]any{"size": info.Size(), "modified": info.ModTime()}})
	u.must(err)
	u.write("local/failures/.learnt", string(marks))
	u.learn()
	u.keepsOnly(mendedApp)
}
