package failures

import (
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/format/failed"
)

func isStep(kept failed.Step, s labelled.Step) bool {
	return s.IsKeptAs(kept.Command, kept.File, kept.Diff)
}

type replayed struct {
	sessions, complete, steps, strays, returning, helped, offers int
}

// mend plays a fault's session, and returns the ids of the failures that this fixed.
func (r *replayed) mend(c talk, f labelled.Fault) (fixed []string) {
	var met []string
	for _, s := range f.Session {
		if s.Edit != "" {
			c.edited(s.Edit, s.Old, s.New)
		} else if id := c.ran(s.Sh, s.Exit, s.Output).ID; !slices.Contains(met, id) {
			met = append(met, id)
		}
	}
	fixes := slices.DeleteFunc(slices.Clone(f.Session), func(s labelled.Step) bool { return s.Role != "fix" })
	var steps []failed.Step
	for _, id := range met {
		if kept := known(c.ws, id); kept != nil && kept.State == failed.Fixed {
			fixed, steps = append(fixed, id), append(steps, kept.Steps...)
		}
	}
	for _, step := range steps {
		if r.steps++; !slices.ContainsFunc(fixes, func(s labelled.Step) bool { return isStep(step, s) }) {
			r.strays++
			c.Logf("%s: %+v is no fix", f.ID, step)
		}
	}
	isMissing := func(s labelled.Step) bool {
		return !slices.ContainsFunc(steps, func(step failed.Step) bool { return isStep(step, s) })
	}
	if r.sessions++; slices.ContainsFunc(fixes, isMissing) {
		c.Logf("%s did not end fixed with every step: %+v", f.ID, steps)
	} else {
		r.complete++
	}
	return fixed
}

// comeBack meets a fault again in another chat, with its second output.
func (r *replayed) comeBack(c talk, f labelled.Fault, fixed map[string][]string) {
	told := c.ran(f.B.Command, f.B.Exit, f.B.Output)
	own, returns := fixed[f.ID]
	if returns {
		r.returning++
	}
	switch {
	case told.offer == nil && returns:
		c.Logf("%s got no offer", f.ID)
	case told.offer == nil:
	case slices.Contains(own, told.offer.ID):
		r.offers, r.helped = r.offers+1, r.helped+1
	default:
		r.offers++
		c.Logf("%s was offered another's remedy: %s", f.ID, told.words())
	}
}

// Every other session is replayed, and then every fault comes back, so that half of them are new.
// Each half has its turn, in a store of its own.
func TestReplayedSessionsMeetTheFloors(t *testing.T) {
	const developedOn = 59
	all := labelled.Faults()
	for name, faults := range map[string][]labelled.Fault{
		"first programs": all[:developedOn], "others": all[developedOn:],
		"first programs hidden": all[:developedOn], "others hidden": all[developedOn:],
	} {
		t.Run(name, func(t *testing.T) {
			faults = slices.DeleteFunc(slices.Clone(faults), func(f labelled.Fault) bool { return f.Session == nil })
			var r replayed
			for half := range 2 {
				c, fixed := newTalk(t), map[string][]string{}
				c.hidden = strings.HasSuffix(name, "hidden")
				for i := half; i < len(faults); i += 2 {
					fixed[faults[i].ID] = r.mend(c.elsewhere(faults[i].ID), faults[i])
				}
				for _, f := range faults {
					r.comeBack(c.elsewhere(f.ID).next("again "+f.ID), f, fixed)
				}
			}
			t.Logf("%+v", r)
			isRight := 100*r.strays <= 5*r.steps && 100*r.helped >= 95*r.offers && r.offers > 0
			// Without exit codes, some failures of unknown programs are missed. And most of the others come
			// back with another name in the error, which must get no offer. The manual has the figures.
			learns := 100*r.complete >= 95*r.sessions || name == "others hidden"
			reaches := 100*r.helped >= 70*r.returning || name != "first programs"
			if !isRight || !learns || !reaches {
				t.Errorf("below a floor: %+v", r)
			}
		})
	}
}
