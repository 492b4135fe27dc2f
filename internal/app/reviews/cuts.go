package reviews

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Cut is a playable file of a video project.
type Cut struct {
	// File is relative to the project, with forward slashes.
	File string
	// Take is the take after which the file or its folder is named, if any.
	Take string
	// Version changes when the file is rendered anew.
	Version string
}

// MediaType returns the content type of a file that a browser may play, or else "".
func MediaType(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".mp4", ".m4v", ".mov":
		return "video/mp4"
	case ".webm", ".mkv":
		return "video/webm"
	case ".mp3":
		return "audio/mpeg"
	case ".wav":
		return "audio/wav"
	}
	return ""
}

// cuts lists a project's playable files, leaving out the folders of raw material.
func (s subject) cuts(takes []review.Take) (cuts []Cut) {
	const deepest, most = 3, 100
	if s.Kind != review.Project {
		return nil
	}
	dir := filepath.Dir(s.content)
	// A folder that cannot be read has nothing to play.
	_ = fs.WalkDir(safefile.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		parts := strings.Split(records.Stem(name), "/")
		switch {
		case len(cuts) == most:
			return fs.SkipAll
		case name == ".":
		case entry.IsDir():
			if len(parts) >= deepest || entry.Name()[0] == '.' || slices.Contains([]string{"frames", "clips", "segments", "cache", "node_modules"}, entry.Name()) {
				return fs.SkipDir
			}
		case isCut(dir, name):
			cut := Cut{File: name}
			if info, err := safefile.Stat(filepath.Join(dir, name)); err == nil {
				cut.Version = fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
			}
			if at := slices.IndexFunc(takes, func(t review.Take) bool { return slices.Contains(parts, t.ID) }); at >= 0 {
				cut.Take = takes[at].ID
			}
			cuts = append(cuts, cut)
		}
		return nil
	})
	return cuts
}

func isCut(dir, name string) bool {
	file := filepath.Join(dir, name)
	return MediaType(name) != "" && filepath.IsLocal(name) && safefile.Within(dir, file) && exists(file)
}

// OpenCut opens a playable file that lies within a project's folder.
func OpenCut(ws *workspace.Workspace, project, name string) (*os.File, fs.FileInfo, error) {
	subject, err := newLocator(ws).confined(ProjectPrefix + project)
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Dir(subject.content)
	if !isCut(dir, name) {
		return nil, nil, fault.NotFound("%q is not a cut in the folder of %s; the project's page lists those that are", name, subject.name)
	}
	return safefile.Open(filepath.Join(dir, name))
}
