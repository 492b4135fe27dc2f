package exporter

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func put(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// textOf is "" for a file that is not there.
func textOf(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestEveryWriteHeedsReadOnly(t *testing.T) {
	ctx, fresh := t.Context(), []byte("new\n")
	for name, write := range map[string]func(s Store, old, absent string){
		"Replace": func(s Store, old, _ string) { _ = s.Replace(old, fresh) },
		"remove":  func(s Store, old, _ string) { _ = s.Replace(old, nil) },
		"Append": func(s Store, old, _ string) {
			_ = s.Append(ctx, old, func(*io.SectionReader) ([]byte, error) { return fresh, nil })
		},
		"UpdateShared": func(s Store, old, _ string) {
			_ = s.UpdateShared(ctx, old, func([]byte) ([]byte, error) { return fresh, nil })
		},
		"Claim":   func(s Store, _, absent string) { _, _ = s.Claim(ctx, absent, fresh) },
		"Discard": func(s Store, old, _ string) { s.Discard(old) },
		"Lock": func(s Store, _, absent string) {
			if unlock, err := s.Lock(ctx, absent); err == nil {
				t.Cleanup(unlock)
			}
		},
		"a move out": func(s Store, old, _ string) {
			other := Store{Dir: t.TempDir()}
			_ = other.MoveIn(ctx, s, Move{old, other.Path("moved")})
		},
	} {
		for _, readOnly := range []bool{false, true} {
			s := Store{Dir: t.TempDir(), ReadOnly: readOnly}
			old, absent := put(t, s.Path("old"), "old\n"), s.Path("absent")
			write(s, old, absent)
			_, err := os.Stat(absent)
			if untouched := textOf(old) == "old\n" && err != nil; untouched != readOnly {
				t.Errorf("%s with ReadOnly %t: untouched is %t", name, readOnly, untouched)
			}
		}
	}
}

func TestMoveInOverwritesNothingAndCanBeRepeated(t *testing.T) {
	from, to := Store{Dir: t.TempDir()}, Store{Dir: t.TempDir()}
	moves := []Move{
		{put(t, from.Path("a"), "first"), to.Path("a")},
		{put(t, from.Path("b"), "second"), put(t, to.Path("b"), "the user's")},
	}
	err := to.MoveIn(t.Context(), from, moves...)
	if err == nil || textOf(to.Path("b")) != "the user's" || textOf(from.Path("a")) != "first" || textOf(from.Path("b")) != "second" {
		t.Fatalf("a move onto another file gave %v, or lost a file", err)
	}
	put(t, to.Path("b"), "second")
	err = to.MoveIn(t.Context(), from, moves...)
	if err != nil || textOf(to.Path("a")) != "first" || textOf(from.Path("a"))+textOf(from.Path("b")) != "" {
		t.Errorf("the second move gave %v, or did not finish", err)
	}
}

func TestWhatACloneBroughtIsAvoided(t *testing.T) {
	s := Store{Dir: "store"}.Avoiding([]string{"Chats"}, "aside")
	for name, want := range map[string]string{
		"local/chats/a": "aside/chats/a", "local/tree.json": "store/local/tree.json", "notes/chats": "store/notes/chats",
	} {
		if got := filepath.ToSlash(s.Path(name)); got != want {
			t.Errorf("%s lies at %s, want %s", name, got, want)
		}
	}
}
