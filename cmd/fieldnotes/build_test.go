package main

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestLibcIsTheOneThatTheDriverWasGeneratedAgainst(t *testing.T) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	linked := map[string]string{}
	for _, module := range info.Deps {
		linked[module.Path] = module.Version
		if module.Replace != nil {
			t.Errorf("%s is replaced, which a program that imports ours does not inherit", module.Path)
		}
	}
	path, err := exec.Command("go", "list", "-f", "{{.Module.GoMod}}", "modernc.org/sqlite").Output()
	if err != nil {
		t.Fatal(err)
	}
	required, err := os.ReadFile(strings.TrimSpace(string(path)))
	if libc := "modernc.org/libc " + linked["modernc.org/libc"]; !strings.Contains(string(required), libc+"\n") {
		t.Errorf("%s is linked, but the driver requires another (%v):\n%s", libc, err, required)
	}
}

func TestVersionIsTheBuildsWhenMakeSetNone(t *testing.T) {
	u := newUser(t)
	info, err := buildinfo.ReadFile(binary)
	u.must(err)
	want := "fieldnotes version " + strings.Trim(info.Main.Version, "()") + "\n"
	if got := u.run("", "--version").stdout; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
