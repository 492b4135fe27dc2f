package note

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fieldnotes/internal/dev/seeded"
)

const dated = "---\ntitle: Disk full\ndate: 2026-03-03\n---\n"

// faultsOf spells a text's sections as "heading=fix|heading=fix".
func faultsOf(text string) string {
	var found []string
	for _, s := range Parse("dir/name", []byte(text)).Sections() {
		found = append(found, s.Heading+"="+s.Fix)
	}
	return strings.Join(found, "|")
}

func TestFileOfManyFaultsIsCut(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"parts below", "# T\n## A\n### Symptom\nx\n### Fix\na\n## B\n### Symptom\ny\n### Fix\nb", "=|A=a|B=b"},
		{
			"parts beside", "# T\n## A\n## Symptom\nx\n## Fix\na\n## Links\nl\n## B\n## Symptom\ny\n## Fix\nb",
			"=|A=a|B=b",
		},
		{"parts above", "# T\n### A\n## Symptom\nx\n## Fix\na\n### B\n## Symptom\ny\n## Fix\nb", "=|A=a|B=b"},
		{"labels", "# T\n## A\nSymptom:\nx\n**Fix**: a\n## B\n**Symptom**\ny\n- **Solution:** b", "=|A=a|B=b"},
		{
			"numbered, with rules, below two titles",
			"logo\n# Troubleshooting\n## A list for relayd\n---\n### 1) A\nx\n\n---\n### 2) B\n" +
				"#### Solution\nb\n\n---\n### 3) C\n#### Symptom\nz\n#### Solution\nc\n##### On NFS\nd",
			"=|1) A=|2) B=b|3) C=c\n##### On NFS\nd",
		},
		{
			"categories", "# FAQ\n## Mail\n### Why is it late?\nx\n### Where did it go?\ny\n## Disk\n### Is it full?\nz",
			"=|Why is it late?=|Where did it go?=|Is it full?=",
		},
		{
			"headings that only begin like parts",
			"# T\n## How do I rotate keys?\nx\n## What is a spool?\nx\n## Error: no image\nx\n" +
				"## Error 404\nx\n## Fix DNS\nx",
			"=|How do I rotate keys?=|What is a spool?=|Error: no image=|Error 404=|Fix DNS=",
		},
		{"steps and systems", "# FAQ\n## A\nx\n### Step 1: stop\ny\n### On Linux\nz\n## B\nx", "=|A=|B="},
		{"no title", "## Mail is late\nx\n## Disk is full\ny", "Mail is late=|Disk is full="},
		{"underlined", "T\n===\n\nMail is late\n---\nx\n\nDisk is full\n---\ny", "=|Mail is late=|Disk is full="},
		{
			"links and anchors",
			"# FAQ\n## <a name=\"a\"></a> A\nx\n## [![B](b.svg)](b) {#b}\nx\n## f[0](x) in <a>\nx\n### [Fix](#f)\nc",
			"=|A=|B=|f[0](x) in <a>=c",
		},
		{"dated", dated + "## A\nFix: a\n## B\nFix: b", "=|A=a|B=b"},
		{"grown", dated + "## Symptom\nx\n## Odd\ny\n## Fix\na\n## B\n### Symptom\ny\n### Fix\nb", "=a|B=b"},
		{"no headings", "**Problem:** x\n**Solution:** a\n\n**Problem:** y\n**Solution:** b", "x=a|y=b"},
		{"only parts", "# T\n## Problem\n```\nx\n```\n## Solution\na\n## Problem\ny\n## Solution\nb", "=|x=a|y=b"},
		{"a label in the introduction", "# FAQ\nFix: upgrade\n## A\nFix: a\n## B\nFix: b", "=upgrade|A=a|B=b"},
		{"Russian", "# T\n## А\n### Симптомы\nх\n### Как исправить\nа\n## Б\n**Устранение:** б", "=|А=а|Б=б"},
	} {
		if got := faultsOf(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestNoteAboutOneFaultStaysWhole(t *testing.T) {
	for _, text := range []string{
		dated + "## Symptom\nx\n## Timeline\n### Monday at noon\nx\n### Tuesday at ten\nx\n## Fix\na\n## Links\nx",
		dated + "## The night of the deploy\nx\n## Rolling the release back\nx",
		"# T\n## Background on the relay\nx\n## Symptom\nx\n## The night of the deploy\nx\n## Fix\na",
		"# T\n## Timeline\nx\n## What we tried\nx\n## Links\nx",
		"# T\n\n    relayd: lock held\n\n## The night of the deploy\nx\n## Rolling the release back\nx",
		"# T\nx\n## Fix\n### With systemd units\nx\n### With plain init scripts\nx",
		"# T\nx\n## Workaround until 2.5\nx\n## Fix for Debian 12\nx",
		"# T\n## Solution 1: restart the relay\nx\n## Solution 2: delete the lock\nx",
		"# Queue\n## Meaning\nx\n## Impact\nx\n## Diagnosis\nx\n## Mitigation\nx",
		"# Troubleshooting the relay\n## Symptom\nx\n## A look at strace\nx\n## Fix\nx",
		"# T\n## Symptom\nError: a\n## Workaround\nx\nError: b\n## Fix\nx",
		"# T\n````\n```\n## Mail is late\nx\n## Disk is full\ny\n````",
		"---\ntype: patch\n---\n## A\nFix: a\n## B\nFix: b",
	} {
		if got := faultsOf(text); strings.Contains(got, "|") || got[0] != '=' {
			t.Errorf("%q is cut into %q", text, got)
		}
	}
}

func TestFixGoesByManyNames(t *testing.T) {
	for _, part := range []string{
		"## Mitigation\ndo it", "## Remediation steps\ndo it", "### Possible solutions\ndo it",
		"## How to fix it?\ndo it",
		"## What to do\ndo it", "## Что делать\ndo it", "## Исправление\ndo it", "## Fix for Debian\ndo it",
		"## Mitigation\nno\n## Fix\ndo it", "## How to verify the fix\nno\n## Remedy\ndo it",
		"**How to fix:** do it", "__Fix__ — do it", "*Fix:* do it", "**Fix.** do it", "Mitigation: do it\nCause: no",
		"> **Fix:** do it\n\nno", "> [!TIP]\n> do it\n\nno", "> [!TIP] do it", "> [!note]- Fix\n> do it",
		":::tip\ndo it\n:::\nno", ":::info[Solution]\ndo it\n:::\nno", ":::note\n**Fix:** do it\n:::",
		"!!! note \"Solution\"\n\n    do it\n\nno", "??? success\n    do it", ".. tip::\n\n   do it\nno",
		"> [!TIP]\n> no\n\n## Fix\ndo it",
	} {
		if got := Parse("id", []byte("# T\ntext\n\n"+part+"\n")).Fix(); got != "do it" {
			t.Errorf("%q has the fix %q", part, got)
		}
	}
	for _, part := range []string{"## Fixture\nno", "> [!WARNING]\n> no", "## How to verify\nno", "    Fix: no"} {
		if got := Parse("id", []byte("# T\ntext\n\n"+part+"\n")).Fix(); got != "" {
			t.Errorf("%q has the fix %q", part, got)
		}
	}
}

func TestTextAfterTheQuoteStandsInForAFix(t *testing.T) {
	for body, want := range map[string]string{
		"It says:\n```\nE1\nat main\n```\n\ndo it\n\n---":                  "do it",
		"It says:\n\n    E1\n\n    at main\n\ndo it":                       "do it",
		"> E1\n> at main\n\ndo it":                                         "do it",
		"E1\ndo it":                                                        "do it",
		"It says `E1`:\n\ndo it":                                           "do it",
		"`E1` means that\nit is late.":                                     "`E1` means that\nit is late.",
		"|Error|Mitigation|Since|\n|-|-|-|\n|E0|no|1|\n|E1|a \\| b|2|\nno": "a | b",
		"|Code|Text|Advice|\n|-|-|-|\n|E1|late|do it\n|E2|no|no|":          "late\ndo it",
		"```\nE1\n```":                                                     "",
	} {
		text := "# FAQ\n## A\n" + body + "\n## B\nno\n"
		above, _, _ := strings.Cut(text, "E1")
		line := 1 + strings.Count(above, "\n")
		if got := Parse("id", []byte(text)).TextAfterQuote(line); got != want {
			t.Errorf("in %q it is %q, want %q", body, got, want)
		}
	}
	titled := Parse("id", []byte("---\ntitle: E1\n---\ndo it\n"))
	if got, beyond := titled.TextAfterQuote(2), titled.TextAfterQuote(9); got != "do it" || beyond != "" {
		t.Errorf("after the title it is %q, and after the end %q", got, beyond)
	}
}

// checkSections fails unless each line of the body is in exactly one section.
func checkSections(t interface{ Fatalf(string, ...any) }, n *Note) {
	next := 0
	sections := n.Sections()
	for _, s := range sections {
		startsLine := s.Start == 0 || n.Body[s.Start-1] == '\n'
		isEmpty := s.Start == s.End && n.BodyLine == 1 && len(sections) > 1
		if s.Start != next || !startsLine || s.BodyAt < s.Start || s.End < s.BodyAt || isEmpty {
			t.Fatalf("%q has the sections %+v", n.Text, sections)
		}
		next = s.End
	}
	if next != len(n.Body) || len(sections) == 0 {
		t.Fatalf("%q has the sections %+v", n.Text, sections)
	}
}

func TestEveryLineIsInOneSection(t *testing.T) {
	heading := rapid.Custom(func(t *rapid.T) string {
		names := []string{"Symptom", "Fix", "Cause", "Links", "FAQ", "Mail is late", "DNS", "Problem", ""}
		signs := strings.Repeat("#", rapid.IntRange(1, 4).Draw(t, "level"))
		return signs + " " + rapid.SampledFrom(names).Draw(t, "name")
	})
	other := rapid.SampledFrom([]string{
		"", "text", "    code", "```", "---", "===", "Fix: a", "**Problem:**", "> [!TIP]", ":::tip", ":::", "title: T",
	})
	seeded.Check(t, 3000, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.OneOf(heading, other), 0, 40).Draw(t, "lines")
		n := Parse("id", []byte(strings.Join(lines, "\n")))
		checkSections(t, n)
		if after := n.TextAfterQuote(rapid.IntRange(0, 41).Draw(t, "line")); !strings.Contains(n.Body, after) {
			t.Fatalf("%q does not hold %q", n.Body, after)
		}
	})
}

func FuzzEveryLineIsInOneSection(f *testing.F) {
	f.Add([]byte("# FAQ\n## A\n!!! tip \"x\"\n    y\n## B\n**Problem:** x\n> **Fix:** y\n:::tip[Fix]\n"), "L3")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		n := Parse("id", data)
		checkSections(t, n)
		if s, err := n.Section(name); err == nil && (s.Start > s.End || s.End > len(n.Body)) {
			t.Errorf("%q of %q is %+v", name, data, s)
		}
	})
}
