package gitignore

import (
	"path"
	"testing"
)

func FuzzLastIgnoreRuleWins(f *testing.F) {
	f.Add("*.o\n!/a/**/b/\nc\\ \n[!x]?\n", "a/x/b")
	f.Fuzz(func(t *testing.T, text, file string) {
		var none *Rules
		rules := none.withText("", []byte("# UTF-8: é\n"+text), "", "")
		rules.Match(file, path.Base(file), true)
		for last, want := range map[string]bool{"*": true, "!*": false} {
			if rule := rules.withText("", []byte(last), "", "").Match(file, "name", false); (rule != nil) != want {
				t.Errorf("after %q, %q does not decide for %q", text, last, file)
			}
		}
	})
}
