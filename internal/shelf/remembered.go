package shelf

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/scan"
)

// Checks lists the checks files below root. A hook needs them before every write, and they are
// few among many notes, so the list is kept in the file memo for as long as no folder changes.
func Checks(root *kind.Root, memo string) (files []File) {
	// The memo is the folders, a blank line, their stamps, a blank line, and the files.
	data, _ := safefile.Read(memo)
	if parts := strings.Split(string(data), "\n\n"); len(parts) == 3 && strings.HasPrefix(parts[0], root.Dir+"\n") &&
		stampsOf(strings.Split(parts[0], "\n"), time.Now()) == parts[1] {
		for rel := range strings.Lines(parts[2]) {
			files = append(files, File{root, strings.TrimSuffix(rel, "\n")})
		}
		return files
	}
	start, seen, names := time.Now(), map[string]bool{}, ""
	want := func(name string) bool { return strings.HasSuffix(name, kind.ChecksSuffix) }
	failures := scan.Walk(root.Dir, scan.Options{Want: want, Seen: seen, NamesOnly: true}, func(found []scan.File) {
		for _, f := range found {
			files, names = append(files, File{root, f.Rel}), names+f.Rel+"\n"
		}
	})
	folders := []string{root.Dir}
	for folder := range seen {
		folders = append(folders, folder)
	}
	if stamps := stampsOf(folders, start); stamps != unsettled && failures == nil && memo != "" && os.MkdirAll(filepath.Dir(memo), 0o700) == nil {
		// A memo that cannot be written costs only time.
		_ = safefile.Replace(memo, []byte(strings.Join(folders, "\n")+"\n\n"+stamps+"\n\n"+names))
	}
	return files
}

const unsettled = "unsettled"

// stampsOf returns unsettled if a folder is gone, or may have changed unseen since the given time.
func stampsOf(folders []string, since time.Time) string {
	const tick = 25 * time.Millisecond
	var stamps []byte
	for _, folder := range folders {
		info, err := os.Stat(folder)
		stamp, _ := scan.Stat(folder)
		if err != nil || stamp.Recent || info.ModTime().After(since.Add(-tick)) {
			return unsettled
		}
		stamps = append(strconv.AppendUint(stamps, stamp.Stamp, 16), ' ')
	}
	return string(stamps)
}
