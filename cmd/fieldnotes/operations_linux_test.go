package main

import "strings"

// operation is a command that writes several files, or files outside the project's store. Its scripts run
// in a project that has a tree of two files, and two linked notes.
type operation struct {
	name, setup, command string
	// proof is a script that passes only when the command has done all of its work.
	proof string
	// writesTwice ends the name of a file that has a state between old and new.
	writesTwice string
	// input is the command's standard input.
	input string
	// exit is that of a command that succeeds, and neverFails says that it is that of every run.
	exit       int
	neverFails bool
}

const (
	project = `mkdir -p project/tree project/patches; cd project; fieldnotes init
echo '{"field-notes": {"core_root": "../tree"}}' >.fieldnotes/config.jsonc
for f in a b; do
  seq -f "setting_%g = off" 400 >tree/$f
  echo "Subject: $f patch" >patches/$f.patch
  sed 's/_100 = off/_100 = on/' tree/$f | diff -u --label a/$f --label b/$f tree/$f - >>patches/$f.patch || true
done
printf '# Old\n%s\n![](a.png)\n' "$(seq 2000)" >.fieldnotes/notes/old.md
echo image >.fieldnotes/notes/a.png
printf '# Keep\n[it](old.md)\n' >.fieldnotes/notes/keep.md
echo 'echo "` + ledgerError + `"; exit 3' >fail.sh
`
	failedOnce = "fieldnotes run -- sh fail.sh || true\n"
	noted      = failedOnce + "fieldnotes note confirm old\n"
	imported   = "fieldnotes patch import patches\n"
	applied    = imported + "fieldnotes patch apply\n"
	planned    = "fieldnotes canvas add First --files tree/a; fieldnotes canvas add Second --files tree/b --check true\n"
)

func has(command, pattern string) string {
	return "fieldnotes " + command + " | grep -Eq '" + pattern + "'"
}

func operations() []operation {
	isKept, notesAre := has("failures list", "ledger"), func(id string) string {
		return has("failures list --json", `"note":"`+id+`"`) + " && ! test -e .fieldnotes/notes/old.md"
	}
	chat := pastChat("claude", "a")
	transcript := chat.Start() + chat.Step(linkFails) + chat.Step(linkMended) + chat.Step(linkPasses)
	all := []operation{
		{name: "hook", command: "hook claude", input: failure("c", ledgerError), proof: isKept, neverFails: true},
		{name: "run", command: "run -- sh fail.sh", proof: isKept, exit: 3, neverFails: true},
		{
			name: "failures learn", setup: "mkdir chats; cat >chats/a.jsonl <<'END'\n" + transcript + "END",
			command: "failures learn --from chats",
			proof:   has("search --kind failure cannot open output file", "mkdir out"),
		},
		{name: "failures forget", setup: failedOnce, command: "failures forget --all", proof: "! " + isKept},
		{name: "new --last", setup: failedOnce, command: "new --last --body Fixed.", proof: has("list", "ledger")},
		{name: "new --user", command: "new --user Zebra --body B", proof: has("search zebra", "Zebra")},
		{
			name: "note confirm", setup: failedOnce, command: "note confirm old",
			proof: has("failures list --json", `"note":"old"`),
		},
		{name: "note rm", setup: noted, command: "note rm old", proof: notesAre("")},
		{name: "note mv", setup: noted, command: "note mv old deep/new", proof: notesAre("deep/new")},
		{name: "note mv --user", setup: noted, command: "note mv old mine --user", proof: notesAre("mine")},
		{
			name: "note merge", setup: noted, command: "note merge keep old", writesTwice: "/keep.md",
			proof: notesAre("keep") + " && grep -rq 'id.: .keep' .fieldnotes/verdicts",
		},
		{name: "patch import", command: "patch import patches", proof: has("check", "2 MISSING")},
		{name: "patch apply", setup: imported, command: "patch apply", proof: "fieldnotes check"},
		{
			name: "patch revert", setup: applied, command: "patch revert a-patch b-patch",
			proof: has("check", "2 MISSING"),
		},
		{
			name: "patch start", command: "patch start tree",
			proof: "test -e .fieldnotes/local/started/*.zip",
		},
		{
			name:    "patch refresh",
			setup:   applied + "fieldnotes patch start tree; sed -i 's/_100 = on/_100 = auto/' tree/a",
			command: "patch refresh a-patch",
			proof:   "grep -q auto .fieldnotes/notes/*-a-patch.patch && fieldnotes check",
		},
		{name: "canvas add", command: "canvas add Zebra --files tree", proof: has("canvas", "Zebra")},
		{name: "canvas done", setup: planned, command: "canvas done first", proof: has("canvas", "done +first")},
		{name: "canvas check", setup: planned, command: "canvas check second", proof: has("canvas", "done +second")},
	}
	const theirs = `mkdir .claude .codex .gemini ~/.hermes; echo 'alias l=ls' >~/.bashrc
echo '{"model": "m"}' | tee .claude/settings.json >.gemini/settings.json
echo 'model = "m"' >.codex/config.toml; echo 'model: m' >~/.hermes/config.yaml
`
	for agent := range strings.FieldsSeq("claude codex gemini hermes opencode shell") {
		setup, changes := "setup "+agent, ` --print --json | grep -Eq '"action":"(created|updated|removed)'`
		all = append(all,
			operation{name: setup, setup: theirs, command: setup, proof: "! fieldnotes " + setup + changes},
			operation{
				name: setup + " --remove", setup: theirs + "fieldnotes " + setup, command: setup + " --remove",
				proof: "! grep -rq fieldnotes .claude .codex .gemini .opencode .agents .mcp.json ~/.hermes ~/.bashrc" +
					" --exclude='*.tmp'",
			})
	}
	return all
}
