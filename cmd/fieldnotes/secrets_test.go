package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// secretForm is a way in which a secret stands in a text. § is the secret.
type secretForm struct {
	text string
	// knownBy is where this machine has the value, which the text alone does not give away.
	knownBy string
}

var secretForms = []secretForm{
	{text: "DB_PASSWORD=§"}, {text: "postgres://app:§@db/shop"}, {text: "curl -u bob:§ depot"}, {text: "ghp_§"},
	{text: "Authorization: Bearer §"}, {text: "mysql -p§"},
	{text: "refused §", knownBy: ".env"}, {text: "(§)", knownBy: "api/.env.local"}, {text: "as §", knownBy: "environment"},
}

// planted is a project in which a made-up secret stands in every kind of text that an agent is given.
type planted struct {
	*user
	secret string
}

const plantedFault = "zorbd: error: cannot open the flux capacitor socket"

func plant(t *testing.T, form secretForm, random *rand.Rand) planted {
	// In small letters and digits, it is no random token by its shape alone.
	p := planted{newUser(t).patient(), fmt.Sprintf("k%016xq%016x", random.Uint64(), random.Uint64())}
	switch form.knownBy {
	case "":
	case "environment":
		p.env = append(p.env, "DEPOT_TOKEN="+p.secret)
	default:
		p.write("../"+form.knownBy, "DEPOT_TOKEN="+p.secret+"\n")
	}
	p.write("../.git/HEAD", "ref: refs/heads/main\n")
	// Writers refuse or mask a secret, so a word stands in for it until the files are written. Before it
	// comes filler, so that the cuts of replies fall all over the secret.
	const mark = "PLANTED"
	line := func() string { return strings.Repeat("so ", random.IntN(45)) + mark + " it went" }
	manifest := "apiVersion: v1\nkind: Secret\ndata:\n  quokka: " + p.secret + "\n"
	p.write("notes/flux.md", fmt.Sprintf("---\ntitle: Flux %s\nsummary: Flux %s\nowner: x %s\n---\n## Symptom\n\n    %s\n\n"+
		"## Fix\n\n%s\n\n## More\n\n%s wombat %s\n\n%s", line(), line(), line(), plantedFault, line(),
		strings.Repeat(line()+" ", 6), strings.Repeat(line()+" ", 6), strings.Repeat(line()+"\n", 900)))
	p.write("notes/mailer.md", "# Mailer\n\n```\n"+manifest+"```\n")
	p.write("../docs/guide.md", "# Guide\n\nThe numbat "+line()+"\n")
	p.write("../tree/queue.py", "retry = 1\n")
	p.write("config.jsonc", `{"field-notes": {"core_root": "../tree", "include": ["../docs"]}}`)
	p.write("notes/retry.md", "---\ntitle: Retry "+line()+"\ntype: patch\npatch_kind: bugfix\n---\nRetry.\n")
	p.write("notes/retry.checks.json", `{"editions": [{"targets": [{"file": "queue.py", "contains": ["`+line()+`"]}]}]}`)
	for _, args := range [][]string{
		{"review", "add", "docs/guide.md", line(), "--quote", mark},
		{"journal", "append", "--type", "decision", "--text", line()},
		{"canvas", "add", line(), "--id", "a", "--files", "tree/**", "--check", "echo " + line()},
		{"canvas", "note", "a", line()},
	} {
		result[struct{}](p.user, "", append([]string{"--session", "chat"}, args...)...)
	}
	files, err := contents(p.home)
	p.must(err)
	for path, text := range files {
		if strings.Contains(text, mark) && !strings.Contains(path, ".cache") {
			p.write(filepath.Join("..", strings.TrimPrefix(path, p.home)),
				strings.ReplaceAll(text, mark, strings.ReplaceAll(form.text, "§", p.secret)))
		}
	}
	return p
}

// hides fails if the answer has any part of the secret, or lacks the text that shows that the door did answer.
func (p planted) hides(door, answer, wanted string) {
	p.Helper()
	const part = 7
	for at := range len(p.secret) - part + 1 {
		if found := strings.Index(answer, p.secret[at:at+part]); found >= 0 {
			p.Errorf("%s gave the secret: …%s", door, answer[max(0, found-80):found+part])
			return
		}
	}
	if !strings.Contains(answer, wanted) {
		p.Errorf("%s lacks %q: %.600s", door, wanted, answer)
	}
}

func TestNoDoorGivesAnAgentASecret(t *testing.T) {
	t.Parallel()
	const masked = "[secret]"
	calls := [][3]string{
		{"fieldnote_search", `{"query":"` + plantedFault + `"}`, `"confident":true`},
		{"fieldnote_search", `{"query":"wombat"}`, "flux"}, {"fieldnote_search", `{"query":"wombat","limit":9}`, masked},
		{"fieldnote_search", `{"query":"numbat","limit":9}`, masked}, {"fieldnote_search", `{"query":"quokka"}`, masked},
		{"fieldnote_search", `{"query":""}`, masked},
		{"fieldnote_get", `{"id":"flux"}`, "next_offset"}, {"fieldnote_get", `{"id":"flux#Fix"}`, masked},
		{"fieldnote_get", `{"id":"flux","offset":9000}`, masked}, {"fieldnote_get", `{"id":"mailer"}`, masked},
		{"fieldnote_get", `{"id":"docs/guide"}`, masked}, {"fieldnote_update", `{"id":"flux","area":"x"}`, masked},
		{"fieldnote_new", `{"title":"Again","summary":"s","body":"` + plantedFault + `"}`, "flux"},
		{"fieldnote_check", `{}`, masked}, {"fieldnote_doctor", `{}`, masked},
		{"review_list", `{"target":"docs/guide.md"}`, masked}, {"review_reply", `{"id":"n_none","text":"t"}`, "n_none"},
		{"canvas_next", `{}`, masked}, {"canvas_get", `{}`, masked},
		{"canvas_update", `{"ops":[{"op":"set_check","id":"a"}]}`, masked},
		{"canvas_draw", `{"title":"Other","boxes":[{"id":"b","label":"B"}]}`, ""},
		{"journal_append", `{"type":"gate","text":"G"}`, "seq"},
	}
	for seed, form := range secretForms {
		t.Run(form.text, func(t *testing.T) {
			p := plant(t, form, rand.New(rand.NewPCG(uint64(seed), 1)))
			for _, args := range [][]string{{"brief"}, {"brief", "--json"}, {"brief", "tree/queue.py"}} {
				p.hides(fmt.Sprint(args), p.run("", append([]string{"--session", "chat"}, args...)...).stdout, "etry")
			}
			p.hides("recall", p.run(failure("chat", plantedFault), "hook", "claude").stdout, "flux")
			for _, event := range [][2]string{
				{`"SessionStart"`, "decision"}, {`"Stop"`, ""},
				{`"PreToolUse","tool_name":"Write","tool_input":{"file_path":"tree/queue.py"}`, "registered patch"},
			} {
				input := `{"session_id":"chat","cwd":` + quoted(p.home) + `,"hook_event_name":` + event[0] + `}`
				p.hides(event[0], p.run(input, "hook", "claude").stdout, event[1])
			}
			a := p.connect("--session", "chat")
			for _, tool := range a.tools() {
				if !slices.ContainsFunc(calls, func(call [3]string) bool { return call[0] == tool.Name }) {
					t.Errorf("this test does not call %s", tool.Name)
				}
			}
			for _, call := range calls {
				text, _ := a.call(call[0], call[1])
				p.hides(call[0]+call[1], text, call[2])
			}
			p.hides("tool", p.run("", "tool", "fieldnote_get", `{"id":"flux"}`).stdout, masked)
		})
	}
}

func TestAMaskedTextWrittenBackKeepsTheOriginal(t *testing.T) {
	const original, seen = "curl -u bob:Vq7wombat2Zr depot", "curl -u bob:[secret] depot"
	u := newUser(t)
	u.write("notes/depot.md", "---\ntitle: Depot\nsummary: "+original+"\n---\nText.\n")
	a := u.connect("--session", "chat")
	a.gets("fieldnote_update", `{"id":"depot","summary":"`+seen+`","area":"net"}`, `"area":"net"`, seen)
	a.isRefused("fieldnote_update", `{"id":"depot","summary":"Use `+seen+`"}`, "where the old one has the secret itself")
	if text := u.read("notes/depot.md"); !strings.Contains(text, original) {
		t.Errorf("the note became %s", text)
	}
	result[struct{}](u, "", "set", "depot", "summary="+seen) // the operator means it
	if text := u.read("notes/depot.md"); strings.Contains(text, original) {
		t.Errorf("the operator could not take the secret out of %s", text)
	}

	draw := func(id, check string) string {
		return `{"title":"T","boxes":[{"id":"` + id + `","label":"A","check":"` + check + `"}]}`
	}
	a.gets("canvas_draw", draw("a", original))
	a.gets("canvas_get", `{}`, seen)
	a.gets("canvas_update", `{"ops":[{"op":"set_check","id":"a","check":"`+seen+`"}]}`)
	a.gets("canvas_draw", draw("renamed", seen))
	a.isRefused("canvas_draw", draw("renamed", seen+" -v"), "where the old one has the secret itself")
	if out := u.run("", "--session", "chat", "canvas", "--json").stdout; !strings.Contains(out, original) ||
		strings.Contains(out, seen) {
		t.Errorf("the plan became %s", out)
	}
}

func TestAKnownValueIsNotWrittenAndLintFindsIt(t *testing.T) {
	u := newUser(t)
	u.write("../.env", "SMTP_PASS=plum42orchard\n")
	const where = "the value of SMTP_PASS in .env"
	if out := u.run("", "new", "Mail", "--body", "refused plum42orchard"); !strings.Contains(out.stderr, where) {
		t.Errorf("new: %+v", out)
	}
	result[struct{}](u, "", "journal", "append", "--type", "gate", "--text", "refused plum42orchard")
	if out := u.run("", "journal", "log"); !strings.Contains(out.stdout, "refused [secret]") {
		t.Errorf("the journal: %+v", out)
	}
	u.write("notes/mail.md", "# Mail\n\nrefused plum42orchard\n")
	if out := u.run("", "lint"); out.code != 1 || !strings.Contains(out.stdout, where) {
		t.Errorf("lint: %+v", out)
	}
	if out := u.run("", "export", "--redact"); !strings.Contains(out.stdout, "refused [secret]") {
		t.Errorf("export: %+v", out)
	}
}

func TestAKnownValueIsNotKeptWithAFailure(t *testing.T) {
	u := newUser(t).patient()
	u.write("../.env", "SMTP_PASS=plum42orchard\n")
	u.env = append(u.env, "DEPOT_TOKEN=pear17garden")
	const both = "plum42orchard pear17garden"
	u.mend(u.home, "mailer "+both, "error: mail.conf refuses "+both,
		`"tool_name":"Edit","tool_input":{"file_path":"mail.conf","old_string":"a","new_string":"`+both+`"}`,
		`"tool_name":"Bash","tool_input":{"command":"echo `+both+` >> mail.conf"}`)
	files, err := contents(u.store)
	u.must(err)
	all := fmt.Sprint(files)
	if strings.Contains(all, "orchard") || strings.Contains(all, "garden") || !strings.Contains(all, "+[secret] [secret]") {
		t.Errorf("the store holds %s", all)
	}
}

// mend has an agent's command fail in dir, and pass after the calls.
func (u *user) mend(dir, command, output string, calls ...string) {
	hook := func(event, rest string) {
		u.run(`{"session_id":"c","cwd":`+quoted(dir)+`,"hook_event_name":"`+event+`",`+rest+`}`, "hook", "claude")
	}
	bash := `"tool_name":"Bash","tool_input":{"command":` + quoted(command) + `}`
	hook("PostToolUseFailure", bash+`,"error":`+quoted("Exit code 1\n"+output))
	for _, call := range append(calls, bash) {
		hook("PostToolUse", call+`,"tool_response":{"stdout":""}`)
	}
}

func TestADraftForAProjectHoldsNothingPrivate(t *testing.T) {
	edit := func(file string) string {
		return `"tool_name":"Edit","tool_input":{"file_path":"` + file + `","old_string":"a","new_string":"numbat"}`
	}
	shell := func(file string) string {
		return `"tool_name":"Bash","tool_input":{"command":"echo numbat >> ` + file + `"}`
	}
	for _, c := range []struct {
		name, dir, file string
		step            func(string) string
		isTold          bool
	}{
		{"own file", "shop", "mail.conf", edit, true}, {"own file by the shell", "shop", "mail.conf", shell, true},
		{"ignored file", "shop", "local.conf", edit, false}, {"ignored folder", "shop", "var/mail.conf", shell, false},
		{"other project", "blog", "mail.conf", edit, false}, {"other project by the shell", "blog", "mail.conf", shell, false},
		{"other project from here", "shop", "../blog/mail.conf", shell, false},
		{"the machine's settings", "shop", "../mail.conf", shell, true}, {"their diff", "shop", "../mail.conf", edit, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t).patient()
			u.script("git init -q blog; git init -q shop; cd shop; fieldnotes init; printf 'local.*\\nvar/\\n' >.gitignore")
			u.prepare = func(cmd *exec.Cmd) { // no --store
				cmd.Dir, cmd.Args = filepath.Join(u.home, "shop"), slices.Delete(cmd.Args, 1, 3)
			}
			u.mend(filepath.Join(u.home, c.dir), "make", "error: "+c.file+" is refused by "+u.home+"/mail.db", c.step(c.file))
			id := result[struct{ Failures []struct{ ID string } }](u, "", "failures", "list").Failures[0].ID
			draft := func(flags ...string) string {
				made := result[struct{ File string }](u, "", append([]string{"new", "--from-failure", id}, flags...)...)
				data, err := os.ReadFile(made.File)
				u.must(err)
				return string(data)
			}
			text := draft()
			if strings.Contains(text, "numbat") != c.isTold || strings.Contains(text, u.home) || !strings.Contains(text, "~/mail.db") {
				t.Errorf("the project's note is %s", text)
			}
			if text := draft("--user"); !strings.Contains(text, "numbat") {
				t.Errorf("the user's own note is %s", text)
			}
		})
	}
}
