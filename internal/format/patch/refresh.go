package patch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// Refreshed returns a checks file in which the edition of derived serves the version that tree has.
// The editions for other versions stay, and take oldDiff along. So do keys that we do not know.
// The pin of derived is widened to that version.
func Refreshed(file []byte, derived Checks, oldDiff []byte, tree *Tree) ([]byte, error) {
	old, err := Parse(file)
	if err != nil {
		return nil, err
	}
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	var edits []operation
	for i, edition := range old.Editions {
		if edition.KeptDiff == nil && oldDiff != nil {
			edits = append(edits, operation{"add", fmt.Sprintf("/editions/%d/kept_diff", i), Bytes(oldDiff)})
		}
	}
	// Bounds that are there already are about the version that they were written for.
	bounded := slices.ContainsFunc(old.Editions, func(e Edition) bool { return e.When != Bounds{} })
	if old.Package == "" && derived.Package != "" && !bounded {
		old.Package, edits = derived.Package, append(edits, operation{"add", "/package_dir", derived.Package})
	}
	version, at, edition := tree.VersionOf(old.Package), old.EditionFor(tree), derived.Editions[0]
	if pin := derived.Pin; pin != nil {
		if !pin.Admits(version.Text) {
			pin = &Pin{Name: pin.Name, Versions: cmp.Or(pin.Versions, "*") + " || " + version.Text, Except: pin.Except}
		}
		edits = append(edits, operation{"add", "/npm_package", pin})
	}
	edition.MadeOn, edition.Upstream = version.Text, old.Editions[max(0, at)].Upstream
	switch isNewer := func(e Edition) bool { return CompareVersions(e.MadeOn, version.Text) > 0 }; {
	case at >= 0 && (!version.Known() || CompareVersions(old.Editions[at].MadeOn, version.Text) == 0):
		edition.When = old.Editions[at].When
		edits = append(edits, operation{"replace", fmt.Sprintf("/editions/%d", at), edition})
	case !version.Known():
		edits = append(edits, operation{"add", "/editions/-", edition})
	default:
		edition.When.Min = version.Text
		if slices.ContainsFunc(old.Editions, isNewer) {
			edition.When.Max = version.Text
		}
		edits = append(edits, operation{"add", "/editions/0", edition})
	}
	document, err := hujson.Parse([]byte(textfile.Read(file)))
	if err != nil {
		return nil, err
	}
	script, err := jsonio.Marshal(edits)
	if err != nil {
		return nil, err
	}
	if err := document.Patch(script); err != nil {
		return nil, err
	}
	document.Minimize()
	var indented bytes.Buffer
	err = json.Indent(&indented, document.Pack(), "", " ")
	return append(indented.Bytes(), '\n'), err
}
