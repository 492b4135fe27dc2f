package patch

import (
	"fmt"
	"slices"

	"fieldnotes/internal/text/plain"
)

// Status is what is left of a patch.
type Status string

// The statuses. OK says that the signs are there, not that the patch works.
const (
	OK         Status = "OK"
	Missing    Status = "MISSING"
	Upstreamed Status = "UPSTREAMED"
	Unknown    Status = "UNKNOWN"
)

// Reason says why a status is Unknown.
type Reason string

// The reasons.
const (
	BadChecks      Reason = "bad_checks"
	NoTree         Reason = "no_tree"
	NoEdition      Reason = "no_edition"
	VersionUnknown Reason = "version_unknown"
	Unreadable     Reason = "unreadable"
	TargetGone     Reason = "target_gone"
	Partial        Reason = "partial"
	Conflict       Reason = "conflict"
)

// Verdict is a status with what it rests on.
type Verdict struct {
	Status   Status     `json:"status"`
	Reason   Reason     `json:"reason"`
	Evidence []Evidence `json:"evidence"`
	// Gone lists the targets whose files are not there.
	Gone []Rule `json:"-"`
}

// Role is the part that a piece of evidence plays.
type Role string

// The roles: a target's signs, an upstream rule's, a whole file, where a gone target's signs
// are now, and what kept the signs from being looked for.
const (
	Wanted           Role = "contains"
	Unwanted         Role = "not_contains"
	UpstreamWanted   Role = "upstream_contains"
	UpstreamUnwanted Role = "upstream_not_contains"
	WholeFile        Role = "file"
	Moved            Role = "moved"
	Obstacle         Role = "problem"
)

// Evidence is one sign or file, and whether and where it was found.
type Evidence struct {
	Role  Role   `json:"role"`
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Sign  string `json:"sign,omitempty"`
	Found bool   `json:"found"`
	// Text is the line at which the sign was found.
	Text   string `json:"text,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Telling reports whether the evidence speaks against the patch, or needs a remark: a cleanly patched tree gives none.
func (e Evidence) Telling() bool {
	switch e.Role {
	case Wanted:
		return e.Detail != ""
	case Unwanted, UpstreamWanted, UpstreamUnwanted:
		return e.Found
	}
	return true
}

// Finding says what became of a piece of evidence that is a sign, such as "old text found".
func (e Evidence) Finding() string {
	what := map[Role]string{
		Wanted: "sign", Unwanted: "old text", UpstreamWanted: "upstream's sign", UpstreamUnwanted: "upstream's old text",
	}[e.Role]
	if e.Found {
		return what + " found"
	}
	return what + " absent"
}

// Undecided returns the verdict for a patch whose signs could not be looked for.
func Undecided(reason Reason, file string, line int, detail string) Verdict {
	return Verdict{Status: Unknown, Reason: reason, Evidence: []Evidence{{Role: Obstacle, File: file, Line: line, Detail: detail}}}
}

// state is how much of a rule a tree has.
type state int

const (
	full state = iota
	absent
	partial
	gone
	unreadable
	states
)

// EditionFor returns the place of the edition that serves tree, or -1.
func (c Checks) EditionFor(tree *Tree) int {
	return slices.IndexFunc(c.Editions, func(e Edition) bool { return e.When.hold(tree, c.Package) })
}

// Judge says what is left of the patch in tree.
func (c Checks) Judge(tree *Tree) Verdict {
	at := c.EditionFor(tree)
	if at < 0 && tree.VersionOf(c.Package).Known() {
		version := tree.VersionOf(c.Package)
		return Undecided(NoEdition, "", 0, fmt.Sprintf("no edition is for version %s (from %s)", version.Text, version.Source))
	}
	if at < 0 {
		return Undecided(VersionUnknown, "", 0, "every edition has version bounds, and the tree has no version")
	}
	edition := c.Editions[at]
	var v Verdict
	var targets, upstream [states]int
	for _, rule := range edition.Targets {
		found := v.examine(tree.file(rule.File), rule, Wanted, Unwanted)
		if found == full && rule.Executable != nil {
			found = v.examineMode(tree, rule)
		}
		targets[found]++
		if found == gone {
			v.Gone = append(v.Gone, rule)
		}
	}
	for _, rule := range edition.Upstream {
		upstream[v.examine(tree.file(rule.File), rule, UpstreamWanted, UpstreamUnwanted)]++
	}
	upstreamHolds := upstream[full] > 0 && upstream[full] == len(edition.Upstream)
	switch {
	case targets[unreadable]+upstream[unreadable] > 0:
		v.Status, v.Reason = Unknown, Unreadable
	case targets[gone] > 0 && upstreamHolds:
		v.Status = Upstreamed
	case targets[gone] > 0:
		v.Status, v.Reason = Unknown, TargetGone
	case targets[partial] > 0 || (targets[full] > 0 && targets[absent] > 0):
		v.Status, v.Reason = Unknown, Partial
	case targets[full] > 0 && upstreamHolds:
		v.Status, v.Reason = Unknown, Conflict
	case targets[full] > 0:
		v.Status = OK
	case upstreamHolds:
		v.Status = Upstreamed
	default:
		v.Status = Missing
	}
	return v
}

// examine adds a rule's evidence to the verdict.
func (v *Verdict) examine(f *file, rule Rule, wanted, unwanted Role) state {
	whole := func(result state, detail string) state {
		v.Evidence = append(v.Evidence, Evidence{Role: WholeFile, File: rule.File, Found: !f.gone && f.err == nil, Detail: detail})
		return result
	}
	switch {
	case f.err != nil:
		return whole(unreadable, f.err.Error())
	case rule.Deleted && f.gone:
		return whole(full, "deleted, as the patch wants")
	case rule.Deleted:
		return whole(absent, "the file is there, and the patch deletes it")
	case f.gone && rule.Created:
		return whole(absent, "the file is absent, and the patch adds it")
	case f.gone && wanted == Wanted:
		return whole(gone, "the file is gone")
	case f.gone:
		return whole(gone, "the file of an upstream rule is absent")
	case rule.Empty && isBlank(f.text):
		return whole(full, "empty, as the patch wants")
	case rule.Empty:
		return whole(absent, "the file has text, and the patch leaves it empty")
	}
	present, flawed := 0, false
	for _, sign := range rule.Contains {
		seen := f.look(sign, rule)
		v.note(wanted, rule.File, sign, seen)
		flawed = flawed || seen.runsOn
		if seen.found() {
			present++
		}
		if f.inConflict(seen.line) {
			flawed, v.Evidence[len(v.Evidence)-1].Detail = true, "within an unresolved merge conflict"
		}
	}
	for _, sign := range rule.NotContains {
		seen := f.look(sign, Rule{Match: rule.Match, KeepIndent: rule.KeepIndent})
		v.note(unwanted, rule.File, sign, seen)
		flawed = flawed || seen.found()
	}
	switch {
	case present == 0:
		return absent
	case present < len(rule.Contains) || flawed:
		return partial
	}
	return full
}

// examineMode is for a target whose signs are all there.
func (v *Verdict) examineMode(tree *Tree, rule Rule) state {
	found, detail := partial, "the file is executable, and the patch takes that away"
	switch executable, err := tree.executable(rule.File); {
	case err != nil:
		found, detail = unreadable, err.Error()
	case executable == *rule.Executable:
		return full
	case !executable:
		detail = "the file is not executable, and the patch makes it so"
	}
	v.Evidence = append(v.Evidence, Evidence{Role: WholeFile, File: rule.File, Found: true, Detail: detail})
	return found
}

func (v *Verdict) note(role Role, name, sign string, seen sighting) {
	const longest = 200
	e := Evidence{Role: role, File: name, Line: seen.line, Sign: plain.Shorten(sign, longest), Found: seen.found(), Text: plain.Shorten(seen.text, longest)}
	switch {
	case !seen.found():
		e.Detail = "absent"
	case seen.runsOn:
		e.Detail = "the number runs on"
	case isComment(seen.text) && !isComment(plain.Fold(sign)):
		e.Detail = "only in a comment"
	}
	v.Evidence = append(v.Evidence, e)
}
