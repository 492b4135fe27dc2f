package records

import (
	"path/filepath"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/verdict"
	"fieldnotes/internal/sys/safefile"
)

// The folders of verdicts, which have one folder for each fingerprint. Those on included files stay on this machine.
const (
	VerdictsFolder      = "verdicts"
	LocalVerdictsFolder = LocalFolder + "/" + VerdictsFolder
)

// VerdictFile is a verdict with the name of its file in the store.
type VerdictFile struct {
	verdict.Verdict
	File string `json:"-"`
	Data []byte `json:"-"`
}

// Verdicts returns those in a store's folder of verdicts on the failures with some fingerprints, or with nil on all.
func Verdicts(store, folder string, fingerprints []string) (found []VerdictFile, problems []fault.Problem) {
	if !safefile.IsDir(filepath.Join(store, folder)) {
		return nil, nil
	}
	if fingerprints == nil {
		fingerprints, problems = Entries(filepath.Join(store, folder))
	}
	for _, fingerprint := range fingerprints {
		entries, _ := safefile.ReadDir(filepath.Join(store, folder, fingerprint)) // most failures have no verdict
		for _, entry := range entries {
			name := folder + "/" + fingerprint + "/" + entry.Name()
			if !strings.HasSuffix(name, ".json") || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			v, err := readVerdict(store, name)
			if err != nil {
				problems = append(problems, fault.Unreadable(filepath.Join(store, name), err))
			} else {
				found = append(found, v)
			}
		}
	}
	return found, problems
}

// VerdictsByNote returns the verdicts on a store's own notes, by the notes' ids.
func VerdictsByNote(store string) (map[string][]VerdictFile, []fault.Problem) {
	all, problems := Verdicts(store, VerdictsFolder, nil)
	byNote := map[string][]VerdictFile{}
	for _, v := range all {
		byNote[v.ID] = append(byNote[v.ID], v)
	}
	return byNote, problems
}

func readVerdict(store, name string) (v VerdictFile, err error) {
	data, err := safefile.Read(filepath.Join(store, name))
	if err == nil {
		v.Verdict, err = verdict.Parse(data)
	}
	v.File = name
	if err == nil {
		v.Data, err = v.Render()
	}
	return v, err
}
