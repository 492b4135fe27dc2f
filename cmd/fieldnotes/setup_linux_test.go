package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newcomer has bash, two agents that must never be run, and past chats in which one fault came back.
func newcomer(t *testing.T) *user {
	needs(t, "bash")
	u := shellUser(t, "bash")
	u.script(`mkdir bin && ln -s "$(command -v bash)" "$(command -v fieldnotes)" bin`)
	for _, agent := range []string{"claude", "codex"} {
		u.put("bin/"+agent, "#!/bin/sh\n: > ~/agent-was-run\n")
	}
	u.env = append(u.env, "PATH="+filepath.Join(u.home, "bin"))
	u.put(".claude/settings.json", "{\n  \"model\": \"large\"\n}\n")
	for _, id := range []string{"one", "two"} {
		c := pastChat("claude", id)
		u.extend(c, c.Step(linkFails), c.Step(linkMended), c.Step(linkPasses))
	}
	return u
}

// usersFiles leaves out what is ours alone, and what bash writes.
func (u *user) usersFiles() map[string]string {
	files := map[string]string{}
	u.must(filepath.WalkDir(u.home, func(path string, entry os.DirEntry, err error) error {
		name := strings.TrimPrefix(path, u.home)
		isOurs := slices.Contains([]string{".local", ".cache", "store"}, strings.Split(name+"/", "/")[1])
		if err == nil && entry.Type().IsRegular() && !isOurs && name != "/.bash_history" {
			files[name] = u.homeFile(name)
		}
		return err
	}))
	return files
}

func TestSetupAsksThenWiresLearnsAndIsUndone(t *testing.T) {
	u := newcomer(t)
	before := u.usersFiles()
	for _, answer := range []string{"\r", "no\r", "\x04"} {
		s := u.open(binary, "setup")
		plan := s.await("[y/N] ")
		for _, want := range []string{".bashrc would be updated", ".claude/settings.json would be updated", "codex", "past chats"} {
			if !strings.Contains(plan, want) {
				t.Errorf("the plan lacks %q: %s", want, plan)
			}
		}
		s.press(answer)
		s.await("Nothing was changed.")
		if s.exitCode() != 0 || !maps.Equal(u.usersFiles(), before) || len(u.failures()) > 0 {
			t.Fatalf("the answer %q changed something: %s", answer, s.text())
		}
	}

	s := u.open(binary, "setup")
	s.await("[y/N] ")
	s.press("y\r")
	for _, text := range []string{"its bash is watched", "Read 2 transcripts", "These came back most:", "mkdir out", "new --from-failure"} {
		s.await(text)
	}
	if s.exitCode() != 0 || !strings.Contains(u.homeFile(".claude/settings.json"), "fieldnotes hook claude") {
		t.Fatalf("claude is not wired: %s", s.text())
	}
	u.shell("bash", "-i").enter("./upload", "Raise the quota.")

	wired := u.usersFiles()
	u.script("fieldnotes setup --yes")
	if !maps.Equal(u.usersFiles(), wired) {
		t.Error("a second setup changed the files")
	}
	u.script("fieldnotes setup --remove")
	if after := u.usersFiles(); !maps.Equal(after, before) {
		t.Errorf("--remove left %v", after)
	}
}

func TestSetupGoesOnPastSettingsThatItCannotEdit(t *testing.T) {
	u := newcomer(t)
	u.put(".claude/settings.json", "{broken")
	got := u.run("", "setup", "--yes")
	if got.code != 1 || !strings.Contains(got.stdout, "claude is left alone") || u.homeFile(".claude/settings.json") != "{broken" {
		t.Errorf("got %+v", got)
	}
	if !strings.Contains(u.homeFile(".codex/hooks.json"), "hook codex") {
		t.Error("codex is not wired")
	}
}

func TestSetupLeavesAProjectsWiringAndObeysTheSettings(t *testing.T) {
	u := newcomer(t)
	u.env = append(u.env, "SHELL=/bin/tcsh")
	u.put(".config/fieldnotes/config.jsonc", `{"field-notes": {"failures": false}}`)
	u.put("shop/README", "")
	u.script("cd shop && fieldnotes setup codex && fieldnotes setup --yes > ../said && fieldnotes setup --remove >> ../said")
	said, files := u.homeFile("said"), u.usersFiles()
	for _, want := range []string{"shell is left alone", "codex is left alone", "`fieldnotes setup codex --remove`"} {
		if !strings.Contains(said, want) {
			t.Errorf("setup did not say %q: %s", want, said)
		}
	}
	if strings.Contains(said, "transcript") || files["/shop/.codex/hooks.json"] == "" {
		t.Errorf("setup read chats, or took out the project's hooks: %s", said)
	}
}

func TestTabCompletesACommand(t *testing.T) {
	inFishToo(t, func(u *user, shell string) {
		s := u.shell(shell, "-i")
		s.enter(map[string]string{
			"bash": `eval "$(fieldnotes completion bash)"`,
			"zsh":  `autoload -U compinit; compinit -u -D; eval "$(fieldnotes completion zsh)"`,
			"fish": "fieldnotes completion fish | source",
		}[shell])
		s.press("fieldnotes fail\tforg\t--he\t\r")
		s.await("remove one, or all, for good")
		s.await("[0]> ") // fish can miss a hang-up that comes as its job ends
		s.press("exit\r")
		if code := s.exitCode(); code != 0 {
			u.Errorf("the shell ended with %d", code)
		}
	})
}
