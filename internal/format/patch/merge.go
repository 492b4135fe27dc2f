package patch

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Merger makes in now the changes from old to wanted. With conflicts, the result has git's markers,
// labelled TreeLabel and PatchLabel. Its error matches errors.ErrUnsupported if it can never merge.
type Merger func(now, old, wanted []byte) (merged []byte, conflicts bool, err error)

// The names of a conflict's two sides.
const (
	TreeLabel  = "the tree"
	PatchLabel = "the patch"
)

// Clash is a place where a diff does not fit.
type Clash struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Why  string `json:"why"`
	// Now is the start of what the tree has there, and Wanted of what the patch would have.
	Now    string `json:"now,omitempty"`
	Wanted string `json:"wanted,omitempty"`
}

const changedUpstream = "these lines have changed since the patch was made"

func (m *move) threeWay(f *file, p placed, old, wanted []byte) ([]byte, step, error) {
	const opening = "<<<<<<< "
	if strings.Count("\n"+f.text, "\n"+opening) > strings.Count("\n"+string(old), "\n"+opening) {
		return nil, step{}, errors.New("it has an unresolved merge conflict")
	}
	if bytes.IndexByte(f.data, 0) >= 0 {
		return nil, step{}, errors.New("it is no longer plain text")
	}
	asItStands, loose, misfit := m.rewrite(f, p, m.forward)
	fits := misfit == nil && !loose
	data, conflicts, err := m.merge(f.data, old, wanted)
	switch {
	case errors.Is(err, errors.ErrUnsupported) && fits:
		return asItStands, step{}, nil
	case err != nil:
		return nil, step{}, err
	case conflicts:
		return data, step{clashes: clashesIn(p.name(), data)}, nil
	}
	return data, step{merged: !fits || !bytes.Equal(data, asItStands)}, nil
}

// clashesIn reads the conflicts of a merged file, and returns at least one.
func clashesIn(name string, merged []byte) (clashes []Clash) {
	var sides [2][]string
	side, line := -1, 1
	for text := range strings.Lines(newFile(merged).text) {
		switch {
		case text == "<<<<<<< "+TreeLabel+"\n":
			side, sides = 0, [2][]string{}
		case side == 0 && text == "=======\n":
			side = 1
		case side == 1 && text == ">>>>>>> "+PatchLabel+"\n":
			clashes = append(clashes, newClash(name, line, sides[0], sides[1]))
			side, line = -1, line+len(sides[0])
		case side >= 0:
			sides[side] = append(sides[side], text)
		default:
			line++
		}
	}
	if clashes == nil {
		return []Clash{{File: name, Why: changedUpstream}}
	}
	return clashes
}

// newClash shows the start of each side, and of minified lines the part where they first differ.
func newClash(name string, line int, now, wanted []string) Clash {
	const mostLines, longest, lead = 12, 160, 40
	if len(now) > 0 && len(wanted) > 0 && len(now[0]) > minifiedLength {
		same := 0
		for same < min(len(now[0]), len(wanted[0])) && now[0][same] == wanted[0][same] {
			same++
		}
		if from := same - lead; from > 0 {
			now, wanted = []string{"…" + now[0][from:]}, []string{"…" + wanted[0][from:]}
		}
	}
	excerpt := func(lines []string) string {
		var shown []string
		for _, text := range lines[:min(len(lines), mostLines)] {
			shown = append(shown, plain.Head(strings.ToValidUTF8(strings.TrimSuffix(text, "\n"), ""), longest))
		}
		if len(lines) > mostLines {
			shown = append(shown, "…")
		}
		return strings.Join(shown, "\n")
	}
	return Clash{name, line, changedUpstream, excerpt(now), excerpt(wanted)}
}

// misfit describes a file that the move cannot change. For a hunk that fits nowhere, it shows the
// place that has the most of the hunk's lines.
func (m *move) misfit(p placed, cause error) Clash {
	lost, ok := errors.AsType[lostHunk](cause)
	if !ok {
		return Clash{File: p.name(), Why: cause.Error()}
	}
	hunk, ix := p.TextFragments[lost.number-1], m.tree.file(p.name()).index(Exact)
	old := side(hunk.Lines, !m.forward)
	votes, best := map[int]int{}, -1
	for offset, line := range old {
		for _, at := range ix.places[line] {
			start := max(0, at-offset)
			votes[start] += weight(line)
			if votes[start] > votes[best] {
				best = start
			}
		}
	}
	if best < 0 {
		return Clash{File: p.name(), Why: cause.Error()}
	}
	now := slices.Clone(ix.keys[best:min(len(ix.keys), best+len(old))])
	return newClash(p.name(), best+1, now, side(hunk.Lines, m.forward))
}
