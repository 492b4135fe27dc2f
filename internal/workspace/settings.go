package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

const settingsFile = "config.jsonc"

// Settings are the values in force. Every path is absolute, or empty if it is not set.
type Settings struct {
	CoreRoot string
	Trees    map[string]string
	Include  []string
	// Logs are the files that the scheduled job triages.
	Logs []string
	// KeepEdits limits a plan's unread edits, if it is above 0.
	KeepEdits int
	// NoFailures says that some layer has "failures": false, which no other layer can overrule.
	NoFailures bool

	storeDir, plansDir, sitesDir, reportsDir string
	ai, userStore, failures                  *bool
	// ignore is as it was written, and ignored is what the lists of all layers mean.
	ignore  []string
	ignored ignoreList
	// includesNothing says that the list was written empty, which switches off those of the layers below.
	includesNothing bool
}

// keys maps each of our sections to its keys and where their values go.
func (s *Settings) keys() map[string]map[string]any {
	notes := map[string]any{
		"store_dir": &s.storeDir, "core_root": &s.CoreRoot, "ai": &s.ai,
		"trees": &s.Trees, "include": (*jsonio.Strings)(&s.Include), "user_store": &s.userStore,
		"failures": &s.failures, "ignore": (*jsonio.Strings)(&s.ignore), "logs": (*jsonio.Strings)(&s.Logs),
	}
	return map[string]map[string]any{
		"field-notes": notes,
		"field_notes": notes,
		"plan-canvas": {"folder": &s.plansDir, "keep_edits": &s.KeepEdits},
		"reviews":     {"sites_dir": &s.sitesDir, "reports_dir": &s.reportsDir},
	}
}

// mapPaths replaces every path by what change makes of it; an empty result unsets it.
func (s *Settings) mapPaths(change func(key, path string) string) {
	single := map[string]*string{
		"store_dir": &s.storeDir, "core_root": &s.CoreRoot, "folder": &s.plansDir,
		"sites_dir": &s.sitesDir, "reports_dir": &s.reportsDir,
	}
	for _, key := range slices.Sorted(maps.Keys(single)) {
		if path := single[key]; *path != "" {
			*path = change(key, *path)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Trees)) {
		s.Trees[name] = change("trees."+name, s.Trees[name])
		if s.Trees[name] == "" {
			delete(s.Trees, name)
		}
	}
	mapList := func(key string, paths []string) []string {
		for i, path := range paths {
			paths[i] = change(key, path)
		}
		return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	}
	s.Include, s.Logs = mapList("include", s.Include), mapList("logs", s.Logs)
}

// merge takes each setting from the first layer that has it. The trees, include and ignore add up.
func merge(layers ...Settings) Settings {
	out := Settings{Trees: map[string]string{}}
	for _, layer := range slices.Backward(layers) {
		out.CoreRoot = cmp.Or(layer.CoreRoot, out.CoreRoot)
		out.plansDir = cmp.Or(layer.plansDir, out.plansDir)
		out.KeepEdits = cmp.Or(layer.KeepEdits, out.KeepEdits)
		out.sitesDir = cmp.Or(layer.sitesDir, out.sitesDir)
		out.reportsDir = cmp.Or(layer.reportsDir, out.reportsDir)
		out.ai = cmp.Or(layer.ai, out.ai)
		out.userStore = cmp.Or(layer.userStore, out.userStore)
		out.NoFailures = out.NoFailures || layer.NoFailures || layer.failures != nil && !*layer.failures
		out.ignored = append(out.ignored, layer.ignored...)
		if layer.Logs != nil {
			out.Logs = layer.Logs
		}
		maps.Copy(out.Trees, layer.Trees)
	}
	for _, layer := range layers {
		for _, path := range layer.Include {
			if !slices.Contains(out.Include, path) {
				out.Include = append(out.Include, path)
			}
		}
		if layer.includesNothing {
			break
		}
	}
	return out
}

func (ws *Workspace) readSettings(path string, required bool) (Settings, error) {
	var settings Settings
	if path == "" {
		return settings, nil
	}
	path = Expand(path, "")
	data, err := safefile.Read(path)
	if !required && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return settings, nil
	}
	if err != nil {
		return settings, fault.Cannot("read the settings in "+path, err, "check the path and its permissions")
	}
	unknown, err := settings.parse(textfile.Read(data))
	if err != nil {
		return settings, fmt.Errorf("%s: %w; mend the file, or move it away to use the defaults", path, err)
	}
	for _, message := range unknown {
		ws.Warnf("%s: %s", path, message)
	}
	settings.ignored = newIgnoreList(settings.ignore, filepath.Dir(path))
	settings.includesNothing = settings.Include != nil && len(settings.Include) == 0
	settings.mapPaths(func(_, value string) string { return Expand(value, filepath.Dir(path)) })
	return settings, nil
}

// parse fills s from JSON with comments, and describes the keys that it does not know.
func (s *Settings) parse(text string) (unknown []string, err error) {
	root, err := jsonio.ParseCommented(text)
	if root == nil {
		return nil, err
	}
	root.Standardize()
	var sections map[string]json.RawMessage
	if err := jsonio.Decode(root.Pack(), &sections); err != nil {
		return nil, err
	}
	ours := s.keys()
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		targets, ok := ours[section]
		if !ok {
			if _, misplaced := ours["field-notes"][section]; misplaced {
				unknown = append(unknown, fmt.Sprintf(`%q has no effect at the top level; put it inside "field-notes": {…}`, section))
			}
			continue
		}
		var values map[string]json.RawMessage
		if json.Unmarshal(sections[section], &values) != nil {
			return nil, fmt.Errorf("%q must be an object", section)
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if targets[key] == nil {
				unknown = append(unknown, fmt.Sprintf("unknown key %q in %q; the keys are %s", key, section, strings.Join(slices.Sorted(maps.Keys(targets)), ", ")))
			} else if err := jsonio.Decode(values[key], targets[key]); err != nil {
				return nil, fmt.Errorf("%s.%s: %s", section, key, jsonio.Message(err))
			}
		}
	}
	return unknown, nil
}

// TreeDirs returns the folder of every configured code tree once, core_root first.
func (s Settings) TreeDirs() []string {
	var dirs []string
	for _, dir := range append([]string{s.CoreRoot}, slices.Sorted(maps.Values(s.Trees))...) {
		if dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
