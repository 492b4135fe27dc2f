package patches

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
)

// key tells a patch in one copy of its package from the same patch in another.
func (r record) key() string { return r.file.ID() + "\x00" + r.shift.To }

// inCopy returns the patch as it is for the copy of its package in a folder.
func (r record) inCopy(folder string) record {
	home, _ := r.checks.Home()
	if folder != home {
		r.shift = patch.Shift{From: home, To: folder}
		r.checks = r.checks.Shifted(r.shift)
	}
	return r
}

// impliedPin is for an imported patch whose checks do not say which version its file was named for.
func (r record) impliedPin() *patch.Pin {
	_, name := r.checks.Home()
	if name == "" || len(r.checks.Editions) > 1 {
		return nil
	}
	file, _, _ := strings.Cut(r.source, " (")
	for _, pin := range patch.PinsByName(path.Base(file)) {
		if pin.Name == name && pin.Versions != "" {
			return &pin
		}
	}
	return nil
}

// packageName is the npm package that a patch is for, or "".
func (r record) packageName(t *tree) string {
	home, name := r.checks.Home()
	switch {
	case home == "":
		return ""
	case r.checks.Pin != nil:
		return r.checks.Pin.Name
	}
	return cmp.Or(t.Identify(home).Name, name)
}

// allCopies returns the installed copies of a patch's package, whatever their versions.
func (r record) allCopies(t *tree) []installed {
	home, _ := r.checks.Home()
	if home == "" {
		return nil
	}
	copies := t.copiesOf(t.projectOf(home), r.packageName(t))
	realHome := t.resolved(home)
	if at := slices.IndexFunc(copies, func(found installed) bool { return found.real == realHome }); at >= 0 {
		own := copies[at]
		own.folder = home
		copies = slices.Insert(slices.Delete(copies, at, at+1), 0, own)
	}
	return copies
}

// placesOf returns a patch once for each place that must have it, its own folder first. Any patch
// but a package's has one place. There is none if only other versions of the package are installed.
func (v *Survey) placesOf(r record) []record {
	places, known := v.places[r.file.ID()]
	if !known {
		places = []record{r}
		if _, t := v.treeFor(r); t != nil {
			places = r.placesIn(t)
		}
		v.places[r.file.ID()] = places
	}
	return places
}

// placesIn goes by the pin, if there is one. Without it, a patch follows its own folder through an
// upgrade, and is also for each copy of the version that is there, or that it was made on.
func (r record) placesIn(t *tree) (places []record) {
	copies := r.allCopies(t)
	if len(copies) == 0 {
		return []record{r}
	}
	home, _ := r.checks.Home()
	var versions []string
	for _, edition := range r.checks.Editions {
		if r.checks.Package == home && edition.MadeOn != "" {
			versions = append(versions, edition.MadeOn)
		}
	}
	switch {
	case copies[0].folder == home:
		versions = append(versions, copies[0].version)
	case r.checks.Pin == nil && len(t.Names(home)) > 0: // its manifest is gone or broken
		places = []record{r}
	}
	for _, found := range copies {
		belongs := slices.Contains(versions, found.version)
		if r.checks.Pin != nil {
			belongs = r.checks.Pin.Admits(found.version)
		}
		if belongs {
			places = append(places, r.inCopy(found.folder))
		}
	}
	return places
}

// noCopy says why a patch has no place.
func (r record) noCopy(t *tree) string {
	wanted := r.packageName(t) + " " + r.checks.Editions[0].MadeOn
	if r.checks.Pin != nil {
		wanted = r.checks.Pin.String()
	}
	return fmt.Sprintf("the patch is for %s, and %s", strings.TrimSpace(wanted), describeCopies(r.allCopies(t)))
}

// noCopyAdvice says what to do about a patch that has no place.
func (r record) noCopyAdvice(t *tree) string {
	return fmt.Sprintf(`If that version needs it too, put "npm_package": {"name": %q, "versions": %q} in %s, `+
		"and run `fieldnotes patch apply`. If not, set the patch's status=obsolete",
		r.packageName(t), r.allCopies(t)[0].version, r.checksPath())
}

// worstPlace returns the place that decides a patch's verdict, which has the evidence of them all.
func (v *Survey) worstPlace(r record, t *tree) (record, patch.Verdict) {
	places := v.placesOf(r)
	if len(places) == 0 {
		return r, patch.Undecided(patch.NoEdition, "", 0, r.noCopy(t))
	}
	order := []patch.Status{patch.Unknown, patch.Missing, patch.OK, patch.Upstreamed}
	places = slices.SortedStableFunc(slices.Values(places), func(a, b record) int {
		return slices.Index(order, v.verdictInStack(a, t.Tree).Status) - slices.Index(order, v.verdictInStack(b, t.Tree).Status)
	})
	verdict := v.verdictInStack(places[0], t.Tree).Verdict
	for _, other := range places[1:] {
		verdict.Evidence = slices.Concat(verdict.Evidence, v.verdictInStack(other, t.Tree).Evidence)
	}
	return places[0], verdict
}
