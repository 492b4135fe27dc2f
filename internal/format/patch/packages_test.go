package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAPinAdmitsItsVersions(t *testing.T) {
	for _, c := range []struct {
		pin      Pin
		has, not []string
	}{
		{Pin{}, []string{"1.0.0", "2.0.0-beta.1", ""}, nil},
		{Pin{Versions: "1.0.0"}, []string{"1.0.0"}, []string{"1.0.1", "1.0.0-rc.1", ""}},
		{Pin{Versions: "2.0.0-beta.1"}, []string{"2.0.0-beta.1"}, []string{"2.0.0-beta.2", "2.0.0"}},
		{Pin{Versions: "^1.2.0 || 3.0.0", Except: []string{"1.5.0"}}, []string{"1.9.0", "3.0.0"}, []string{"1.5.0", "2.0.0"}},
	} {
		for _, version := range slices.Concat(c.has, c.not) {
			if c.pin.Admits(version) != slices.Contains(c.has, version) {
				t.Errorf("%+v is wrong on %q", c.pin, version)
			}
		}
	}
}

func TestEachManagerListsItsPatches(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"package.json", `{"pnpm": {"patchedDependencies": {"@a/b@1.2.3": "./patches/x.patch"}}}`, "patches/x.patch: @a/b 1.2.3 []"},
		{"package.json", "\uFEFF" + `{"patchedDependencies": {"b@1.0.0": "x", "b@2.0.0": "x"}, "workspaces": {"packages": []}}`,
			"x: b 1.0.0 || 2.0.0 []"},
		{"pnpm-workspace.yaml", "patchedDependencies:\r\n  b: x\r\n  b@^2.0.0: y\r\n  b@2.1.0: z\r\n",
			"x: b [2.1.0 ^2.0.0]; y: b ^2.0.0 [2.1.0]; z: b 2.1.0 []"},
		{"package.json", `{"resolutions": {"b@npm:^1": "patch:b@npm%3A1.0.0#~/.yarn/patches/x.patch"}}`, ".yarn/patches/x.patch: b 1.0.0 []"},
		{"package.json", `{"dependencies": {"c": "1", "@a/b": "patch:@a/b@npm%3A1.0.0%3A%3A__archiveUrl=u#./x.patch::locator=app"}}`,
			"x.patch: @a/b 1.0.0 []"},
		{"package.json", `{"dependencies": {"b": "patch:b@patch%3Ab@npm%253A1.0.0%23~/x%3A%3Aversion=1.0.0&hash=1f#~/y"}}`,
			"x: b 1.0.0 []; y: b 1.0.0 []"},
	} {
		project, err := NewTree(files{c.file: c.text}).Project(".")
		var got []string
		for file, pins := range project.Patched {
			for _, pin := range pins {
				got = append(got, fmt.Sprintf("%s: %s %v", file, pin, pin.Except))
			}
		}
		if slices.Sort(got); err != nil || strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, %v", c.text, got, err)
		}
	}
	if _, err := NewTree(files{"package.json": "{"}).Project("."); err == nil || !strings.Contains(err.Error(), "package.json: ") {
		t.Errorf("a broken manifest gave %v", err)
	}
}

func TestAPatchsFileNamesItsPackage(t *testing.T) {
	for file, want := range map[string]string{
		"ms@2.1.3.patch": "[ms 2.1.3]", "@a__b.patch": "[@a/b]", "@a%2Fb@1.0.0-rc.1.patch": "[@a/b 1.0.0-rc.1]",
		"ms-npm-2.1.3-81ff3cfac1.patch": "[ms 2.1.3]", "@a-b-c-npm-1.0.0-81ff3cfac1.patch": "[@a/b-c 1.0.0 @a-b/c 1.0.0]",
		"ms+2.1.3.patch": "[]",
	} {
		if got := fmt.Sprint(PinsByName(file)); got != want {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func TestAPythonModuleHasItsDistributionsVersion(t *testing.T) {
	tree := NewTree(files{
		"s/my_relay-1.0.dist-info/RECORD": "", "s/PyYAML-6.0.dist-info/RECORD": "yaml/a.py,,\nns/x.py,,\n",
		"s/six-1.16.dist-info/RECORD": "six.py,,\nns/y.py,,\n",
	})
	for module, want := range map[string]string{"s/my_relay": "1.0", "s/yaml": "6.0", "s/six.py": "1.16", "s/ns": "", "s/own": ""} {
		if got := tree.VersionOf(module).Text; got != want {
			t.Errorf("%s: got %q, want %q", module, got, want)
		}
	}
}

func TestBinaryEntriesAreLeftOutByName(t *testing.T) {
	const header = "diff --git a/x y b/x y\nnew file mode 100644\nindex 0000000..1234567\n"
	const deletion = "diff --git a/p b/p\ndeleted file mode 100644\nindex 1234567..0000000\nBinary files a/p and /dev/null differ\n"
	const plain = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"
	for _, c := range []struct{ diff, rest, names string }{
		{header + "Binary files /dev/null and b/x y differ\n" + editsF, editsF, "x y"},
		{editsF + header + "GIT binary patch\nliteral 1\nIcmZPo000310RR91\n\nliteral 0\nHcmV?d00001\n\n", editsF, "x y"},
		{header + "--- /dev/null\n+++ b/x y\n@@ -0,0 +1 @@\n+\x00\x01\n" + editsF, editsF, "x y"},
		{plain + "Binary files a/p and b/p differ\nOnly in b: .DS_Store\n" + plain, plain + plain, "b/p,b/.DS_Store"},
		{deletion + editsF, deletion + editsF, ""},
		{strings.ReplaceAll(deletion, "/p", "/.DS_Store") + editsF, editsF, ".DS_Store"},
		{"Only in b: new.py\n" + plain, "Only in b: new.py\n" + plain, ""},
	} {
		if rest, names := WithoutBinaries([]byte(c.diff)); string(rest) != c.rest || strings.Join(names, ",") != c.names {
			t.Errorf("%q: got %q without %q", c.diff, rest, names)
		}
	}
}
