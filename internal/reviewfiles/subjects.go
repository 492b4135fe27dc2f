package reviewfiles

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"fieldnotes/internal/format/review"
)

// Subjects returns the articles and video projects, with or without notes; each Path is the file
// that is reviewed. Like List, it goes four folders deep and keeps out of media.
func Subjects(roots Roots) (subjects []File) {
	if roots.Sites != "" {
		reports, _ := fs.Glob(os.DirFS(roots.Sites), "*/reports/*/"+review.ReportName) // the pattern is sound
		for _, report := range reports {
			parts := strings.Split(report, "/")
			subjects = append(subjects, File{filepath.Join(roots.Sites, report), review.Article, parts[0] + "/" + parts[2]})
		}
	}
	if roots.Reports == "" {
		return subjects
	}
	// List reports the folders that cannot be read.
	_ = fs.WalkDir(os.DirFS(roots.Reports), ".", func(name string, entry fs.DirEntry, _ error) error {
		if name == "." || !entry.IsDir() {
			return nil
		}
		dir, base := filepath.Join(roots.Reports, name), path.Base(name)
		switch {
		case base[0] == '.' || base == "node_modules":
		case isProject(dir):
			subjects = append(subjects, File{filepath.Join(dir, review.ManifestName), review.Project, name})
		case !bulky(base) && strings.Count(name, "/")+1 < deepest:
			return nil
		}
		return fs.SkipDir
	})
	return subjects
}
