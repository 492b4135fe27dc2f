package journals

import (
	"path/filepath"
	"regexp"
	"strings"

	"fieldnotes/internal/workspace"
)

// Titles returns what to call the store's journals: by their project, without the digests of its path and of the
// clone that wrote them. Journals that would have one title keep the digests.
func Titles(ws *workspace.Workspace, folders []string) map[string]string {
	digests := regexp.MustCompile(`(-[0-9a-f]{8})?(-[0-9a-f]{6})?$`)
	titles, uses := map[string]string{}, map[string]int{}
	locations := readLocations(ws)
	for _, folder := range folders {
		titles[folder] = digests.ReplaceAllString(folder, "")
		if home, known := locations[strings.TrimSuffix(folder, "-"+cloneID(ws))]; known {
			titles[folder] = filepath.Base(home.Path)
		}
		if titles[folder] == ownProject && ws.InProject() {
			titles[folder] = filepath.Base(filepath.Dir(ws.Dir))
		}
		uses[titles[folder]]++
	}
	for folder, title := range titles {
		if digest := digests.FindString(folder); uses[title] > 1 && digest != "" {
			titles[folder] += " (" + digest[1:] + ")"
		}
	}
	return titles
}
