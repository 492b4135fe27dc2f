package records

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fieldnotes/internal/fault"
)

func touch(t testing.TB, dir string, names ...string) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestListKeepsToItsBounds(t *testing.T) {
	root := t.TempDir()
	roots := ReviewRoots{filepath.Join(root, "reviews"), filepath.Join(root, "sites"), filepath.Join(root, "videos")}
	touch(t, filepath.Join(roots.Documents, "readme"), "notes.json")
	touch(t, filepath.Join(roots.Sites, "harbour/reports/tolls"), "notes.json")
	touch(t, filepath.Join(roots.Reports, "no-project"), "notes.json")
	for _, project := range []string{"a/b/c/d", "a/b/c/e/deep", "p", "p/inner", "w/clips/x/y", "many/last"} {
		touch(t, filepath.Join(roots.Reports, project), "notes.json", "video.manifest.json")
	}
	for i := range 2 * crowd {
		touch(t, filepath.Join(roots.Reports, "many", fmt.Sprint(i)), "video.manifest.json")
	}
	targets := func(files []ReviewFile, problems []fault.Problem) (names []string) {
		for _, file := range files {
			names = append(names, file.Target)
		}
		if len(problems) > 0 {
			t.Error(problems)
		}
		return names
	}
	if got, want := targets(NearReviews(roots)), []string{"reviews/readme", "harbour/tolls", "a/b/c/d", "many/last", "p"}; !slices.Equal(got, want) {
		t.Errorf("List gave %v, want %v", got, want)
	}
	if got := targets(AllReviews(roots)); len(got) != 8 {
		t.Errorf("ListAll gave %v", got)
	}
	if got := targets(NearReviews(ReviewRoots{})); got != nil {
		t.Errorf("with no roots, NearReviews gave %v", got)
	}
}

// BenchmarkList has 50 projects with 200 frames each, and 10,000 folders of transcripts.
func BenchmarkList(b *testing.B) {
	roots := ReviewRoots{Reports: b.TempDir()}
	for i := range 10_000 {
		project := filepath.Join(roots.Reports, "work", fmt.Sprint(i%50))
		touch(b, project, "notes.json", "video.manifest.json")
		touch(b, filepath.Join(project, "out"), fmt.Sprint(i, ".png"))
		touch(b, filepath.Join(roots.Reports, "work", "downloads", fmt.Sprint(i)))
	}
	for b.Loop() {
		if files, _ := NearReviews(roots); len(files) != 50 {
			b.Fatal(len(files))
		}
	}
}
