package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPunctuationIsTextThroughEveryDoor(t *testing.T) {
	u := newUser(t)
	texts := []string{
		"mail-relay refused", "relayd: bind failed", "--dry-run", "4.7.12", "max_spool_bytes", `bad key name="spool`,
		"C++", "a.b.c", "NOT", "AND OR", "x := <-done", "*", "🚧", "E0308", "10.0.0.7", "-5", `C:\new\temp`, "'; DROP TABLE docs; --", "help",
	}
	for i, text := range texts {
		u.write(fmt.Sprintf("notes/n%c.md", 'a'+i), "It said "+text+" again.\n")
	}
	for i, text := range texts {
		input, err := json.Marshal(map[string]string{"query": text})
		u.must(err)
		for door, got := range map[string]answer{
			"argument": result[answer](u, "", "search", text),
			"stdin":    result[answer](u, text+"\n", "search"),
			"tool":     result[answer](u, "", "tool", "fieldnote_search", string(input)),
		} {
			if want := fmt.Sprintf("n%c", 'a'+i); len(got.Notes) == 0 || got.Notes[0].ID != want || got.Notes[0].Line != 1 {
				t.Errorf("%s: %q found %+v, want %s first", door, text, got.Notes, want)
			}
		}
	}
}

func TestNoQueryIsAnError(t *testing.T) {
	u := newUser(t)
	u.write("notes/a.md", "spool lock held\n")
	for _, text := range []string{"", " \n", `"`, `""`, `" "`, "\x00", "\xff\xfe\xfd", "a\xc3", "(", "NEAR(a b)", "^", "\x1b[", `\`, `"\u`, "_", "...", "\u0301", "\u00ad", strings.Repeat("z", 70_000)} {
		u.search(text)
	}
	out := u.run("spool lock held\n"+strings.Repeat("noise 1\n", 600_000), "search", "--json")
	if !strings.Contains(out.stderr, "1 MiB") || !strings.Contains(out.stdout, `"id":"a"`) || len(out.stdout) > 2000 {
		t.Errorf("a huge query gave %.2000s\n%s", out.stdout, out.stderr)
	}
}

func TestConfidence(t *testing.T) {
	const paste = "Mar 03 04:10:22 box2 relayd[9042]: spool lock held by pid 8777"
	noise := strings.Repeat("cron[311]: session opened for user root\nkernel: eth0 link is up at 1000 Mbps\n", 5) + "make: *** [Makefile:12: all] Error 1\nexit status 1\n"
	for name, c := range map[string]struct {
		notes []string
		query string
		want  bool
	}{
		"one note":             {[]string{"relayd: spool lock held by pid 311"}, paste, true},
		"three notes":          {[]string{"relayd: spool lock held by pid 311", "printer held by customs", "the spool disk is slow"}, paste, true},
		"buried":               {[]string{"relayd: spool lock held by pid 311", "printer held by customs"}, noise + paste + "\n" + noise, true},
		"colour codes":         {[]string{"relayd: spool lock held by pid 311"}, "\x1b[1;31mrelayd\x1b[0m: \x1b[33mspool lock held\x1b[0m by pid 9", true},
		"JSON log line":        {[]string{"relayd: spool lock held by pid 311"}, `{"level":"error","msg":"giving up\nrelayd: spool lock held by pid 12\nexiting"}`, true},
		"unrelated":            {[]string{"printer held by customs"}, paste, false},
		"only routine lines":   {[]string{"the linker lacks zlib\n\nmake: *** [Makefile:40: all] Error 1\nexit status 1"}, noise, false},
		"two notes alike":      {[]string{"relayd: spool lock held by pid 311", "relayd: spool lock held by pid 312"}, paste, true},
		"typo":                 {[]string{"relayd: spool lock held by pid 311"}, "spoool lock held", false},
		"only function words":  {[]string{"it is not what it was"}, "it is what it was", false},
		"another errno":        {[]string{"relayd: upstream connect ECONNREFUSED on the smarthost"}, "relayd: upstream connect ETIMEDOUT on the smarthost", false},
		"another reason":       {[]string{"relayd pod stopped reason=OOMKilled"}, "relayd pod stopped reason=Evicted", false},
		"a reason said twice":  {[]string{"relayd timeout, so the pod stopped reason=timeout"}, "relayd timeout, so the pod stopped reason=Evicted", false},
		"another JSON code":    {[]string{`{"msg":"relayd upload was rejected","code":"quota"}`}, `{"msg":"relayd upload was rejected","code":"auth"}`, false},
		"another exit code":    {[]string{"relayd worker exited with code 137"}, "relayd worker exited with code 2", false},
		"another service":      {[]string{"relayd.service: watchdog timeout", "spoold.service: watchdog timeout"}, "relayd.service: watchdog timeout", true},
		"another user":         {[]string{"relayd login was rejected user=ann status=403"}, "relayd login was rejected user=bob status=403", true},
		"the same code":        {[]string{"relayd worker exited with code 137", "relayd worker exited with code 2"}, "relayd worker exited with code 137", true},
		"sibling in long logs": {[]string{"relayd: spool lock released by pid 311"}, noise + paste, false},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			for i, text := range c.notes {
				u.write(fmt.Sprintf("notes/n%d.md", i), "---\ntitle: Untitled\n---\n"+text+"\n")
			}
			if got := u.search(c.query); got.Confident != c.want || (c.want && got.Notes[0].ID != "n0") {
				t.Errorf("confident is %t with %q", got.Confident, got.ids())
			}
		})
	}
}

func TestScriptsFormsAndPartsOfWords(t *testing.T) {
	u := newUser(t)
	u.write("notes/zh.md", "重启relayd后证书过期\n")
	u.write("notes/ja.md", "サーバーが起動しない\n")
	u.write("notes/ru.md", "Очередь: учётная запись, réseau\n")
	u.write("notes/infix.md", "connect ECONNREFUSED\n")
	u.write("notes/whole.md", "the peer refused\n")
	u.write("notes/camel.md", "see parseHTTPReply and idle_timeout_secs\n")
	u.write("notes/win.md", `cannot open "C:\\Temp\\new\\report.docx"`+"\n")
	u.write("notes/meta.md", "---\nrack: b4\ndate: 2026-04-27\nid: dns-cron\n---\nnothing\n")
	for query, want := range map[string][]string{
		"证书": {"zh"}, "证": {"zh"}, "relayd": {"zh"}, "ｻｰﾊﾞｰ": {"ja"},
		"очередь": {"ru"}, "очереди": {"ru"}, "учетная": {"ru"}, "уче\u0308тная": {"ru"}, "reseau": {"ru"}, "RE\u0301SEAU": {"ru"},
		"REFUSED": {"whole", "infix"}, "nnrefu": {"infix"}, "ect ECONN": {"infix"},
		"http reply": {"camel"}, "idleTimeout": {"camel"}, "timeuot": {"camel"}, "timout": {"camel"},
		`D:\temp\new\report.docx`: {"win"}, "rack: b4": {"meta"}, "date: 2026-04-27": {"meta"}, "dsn": {"meta"}, "crn": {"meta"}, "dnz": {},
		`"peer refused"`: {"whole"}, `"refused peer"`: {}, "10.0.0.7": {}, "the zebra": {},
	} {
		u.finds(query, want...)
	}
}

func TestLiteralIsFoundAmongManyNotesWithItsWords(t *testing.T) {
	u := newUser(t)
	for i := range 300 {
		u.write(fmt.Sprintf("notes/%03d.md", i), "# lock spool\nlock the spool, lock the spool\n")
	}
	u.write("notes/literal.md", strings.Repeat("Long and dull prose.\n", 200)+"unspool.locked\n")
	if got := u.search("spool.lock"); !slices.Contains(got.ids(), "literal") || got.Total != 301 {
		t.Errorf("found %q of %d", got.ids(), got.Total)
	}
}

func TestLiveNotesComeBeforeRetiredOnes(t *testing.T) {
	u := newUser(t)
	for i := range 150 {
		u.write(fmt.Sprintf("notes/a%03d.md", i), "---\ntitle: Lock\nstatus: obsolete\n---\nspool lock held\n")
	}
	u.write("notes/z999.md", "---\ntitle: Lock\nstatus: active\n---\nspool lock held\n")
	if got := u.search("spool lock held").ids(); got[0] != "z999" {
		t.Errorf("found %q", got)
	}
}

func TestFaultToolRepliesAreCapped(t *testing.T) {
	u := newUser(t)
	for i := range 299 {
		u.write(fmt.Sprintf("notes/%03d.md", i), "---\nsummary: "+strings.Repeat("весьма ", 280)+"\n---\nrelayd stalls\n")
	}
	body := strings.Repeat("x ", 250_000) + "relayd stalls " + strings.Repeat("é ", 170_000)
	u.write("notes/huge.md", body)
	out := u.run("", "tool", "fieldnote_search", `{"query": "relayd stalls", "limit": 50}`)
	if len(out.stdout) > 16_000 || !strings.Contains(out.stdout, `"total":300`) || !strings.Contains(out.stdout, `"more":`) {
		t.Errorf("%d bytes: %.300s", len(out.stdout), out.stdout)
	}
	if got := u.search("x relayd stalls é").Notes[0]; got.ID != "huge" || len(got.Snippet) > 400 || !strings.Contains(got.Snippet, "relayd stalls") {
		t.Errorf("the snippet of %s is %.500q", got.ID, got.Snippet)
	}
	type page struct {
		Body       string
		NextOffset int `json:"next_offset"`
	}
	got := result[page](u, "", "tool", "fieldnote_get", `{"id": "huge", "offset": 600000}`)
	if len(got.Body) > 16_000 || len(got.Body) < 8000 || got.Body != body[600_000:got.NextOffset] {
		t.Errorf("got %d bytes, up to %d", len(got.Body), got.NextOffset)
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	u := newUser(t)
	const hostile = "\x1b]0;owned\x07\u009b31m\u202e"
	u.write("notes/a\x1b[2J.md", "---\ntitle: alarm"+hostile+"\narea: "+hostile+"\nstatus: "+hostile+"\n---\nalarm "+hostile+"\rover\n## Fix\n"+hostile)
	for _, args := range [][]string{
		{}, {"search", "alarm", "--explain"}, {"search", "alarm", "--json"}, {"list"}, {"show", "a"}, {"show", hostile}, {"lint"},
		{"export"}, {"export", "--format", "csv"}, {"export", "--format", "markdown"},
	} {
		if out := u.run("", args...); out.stdout+out.stderr == "" || strings.ContainsAny(out.stdout+out.stderr, "\x1b\x07\r\u009b\u202e") {
			t.Errorf("%q printed %q", args, out.stdout+out.stderr)
		}
	}
}
