package failed

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The bounds of what a record knows of remedies.
const (
	mostRemedies = 5
	mostVotes    = 20
)

// Remedy is one thing that has mended a failure: steps, or a correction of the command.
type Remedy struct {
	// Steps has, for a correction, the command that worked.
	Steps  []Step  `json:"steps"`
	Change *Change `json:"change,omitempty"`
	// Tie is "" for the steps of version 1, which are all that was done before the command passed.
	Tie Tie `json:"tie,omitempty"`
	// Program is the one that failed, and Folder is where it last worked.
	Program string `json:"program,omitempty"`
	Folder  string `json:"folder"`
	// Minor says that it only finished an edit that was under way, or mended a typo.
	Minor bool `json:"minor,omitempty"`
	// Votes are in the order of time, one for each chat.
	Votes []Vote `json:"votes"`
}

// Vote is what one chat has seen of a remedy.
type Vote struct {
	Chat   string    `json:"chat"`
	At     time.Time `json:"at"`
	Result Result    `json:"result"`
}

// Result is what came of a remedy.
type Result string

// The results.
const (
	Worked Result = "worked"
	// Unchecked says that the error did not come again, but its command was not run again either.
	Unchecked Result = "unchecked"
	InVain    Result = "failed"
)

// Count returns how many votes have that result.
func (m *Remedy) Count(result Result) (n int) {
	for _, v := range m.Votes {
		if v.Result == result {
			n++
		}
	}
	return n
}

// HelpedAt returns when the remedy last helped.
func (m *Remedy) HelpedAt() (at time.Time) {
	for _, v := range m.Votes {
		if v.Result != InVain {
			at = v.At
		}
	}
	return at
}

// standing is above zero while the remedy is worth telling.
func (m *Remedy) standing() int {
	last := latest(m.Votes, 2)
	if len(last) == 2 && last[0].Result == InVain && last[1].Result == InVain {
		return 0
	}
	return 2*m.Count(Worked) + m.Count(Unchecked) - 2*m.Count(InVain)
}

func (m *Remedy) vote(v Vote) {
	m.Votes = append(slices.DeleteFunc(m.Votes, func(old Vote) bool { return old.Chat == v.Chat && old.At.Sub(v.At).Abs() < longPause }), v)
	slices.SortStableFunc(m.Votes, func(a, b Vote) int { return a.At.Compare(b.At) })
	m.Votes = latest(m.Votes, mostVotes)
}

// shared returns those of the steps that the remedy has too.
func (m *Remedy) shared(steps []Step) []Step {
	return slices.DeleteFunc(slices.Clone(steps), func(step Step) bool {
		return !slices.ContainsFunc(m.Steps, func(own Step) bool { return own.read().isSame(step.read()) })
	})
}

// Credit counts a vote for a remedy. Where an earlier one has some of its steps, those are the remedy.
func (r *Record) Credit(found Remedy, v Vote) {
	at := slices.IndexFunc(r.Remedies, func(known *Remedy) bool {
		if known.Change != nil || found.Change != nil {
			return known.Change != nil && found.Change != nil && known.Change.isSame(found.Change)
		}
		return len(known.shared(found.Steps)) > 0
	})
	if at < 0 {
		r.Remedies, at = append(r.Remedies, &found), len(r.Remedies)
	} else if known := r.Remedies[at]; !v.At.Before(known.HelpedAt()) {
		found.Votes = known.Votes
		if found.Change == nil {
			found.Steps = known.shared(found.Steps)
		}
		*known = found
	}
	r.Remedies[at].vote(v)
	r.Passed(v.At, true)
}

// Retract takes back the votes that a chat has given since a time.
func (r *Record) Retract(chat string, since time.Time) {
	for _, m := range r.Remedies {
		m.Votes = slices.DeleteFunc(m.Votes, func(v Vote) bool { return v.Chat == chat && !v.At.Before(since) && v.Result != InVain })
	}
	r.settle()
}

// Blame counts a vote against each remedy that was followed, after which a part failed as before.
func (r *Record) Blame(steps []Step, part string, v Vote) {
	v.Result = InVain
	for _, m := range r.Remedies {
		followed := len(m.shared(steps)) >= len(m.Steps)
		if m.Change != nil {
			followed = m.Change.isMadeIn(part) && (m.Change.replacesProgram() || Clues{Part: part}.Program() == m.Change.Program)
		}
		if followed {
			m.vote(v)
		}
	}
	r.settle()
}

// rank puts the best remedy first, and drops those that nothing speaks for.
func (r *Record) rank() {
	r.Remedies = slices.DeleteFunc(r.Remedies, func(m *Remedy) bool { return m.HelpedAt().IsZero() })
	weight := func(m *Remedy) int {
		if m.Minor {
			return min(m.standing(), 0)
		}
		return m.standing()
	}
	slices.SortStableFunc(r.Remedies, func(a, b *Remedy) int {
		return cmp.Or(weight(b)-weight(a), b.Count(Worked)-a.Count(Worked), b.HelpedAt().Compare(a.HelpedAt()))
	})
	r.Remedies = r.Remedies[:min(len(r.Remedies), mostRemedies)]
}

// Advice returns the best remedy that is fit to offer for a failure with these clues, or nil.
// isHere reports whether a folder lies in the project of that failure.
func (r *Record) Advice(now Clues, isHere func(folder string) bool) *Remedy {
	for _, known := range r.Remedies {
		m := *known
		if m.Tie == "" && m.Change == nil {
			m.Steps, m.Tie = r.Clues().Tied(m.Steps)
		}
		stands := len(m.Steps) > 0 && m.standing() > 0 && (!m.Minor || m.isSmallEdit()) && !r.isPassedOver(&m)
		if stands && now.Key != "" && m.suits(now, isHere(m.Folder)) {
			return &m
		}
	}
	return nil
}

// Best returns the remedy that would be offered for the failure as it was last seen, or nil.
func (r *Record) Best() *Remedy {
	if len(r.Remedies) == 0 {
		return nil
	}
	return r.Advice(r.Clues(), Anywhere)
}

// isPassedOver is for a remedy that runs another program in place of a missing one. It reports whether most chats
// that met the failure did something else: being given the same file is thin evidence of doing the same job.
func (r *Record) isPassedOver(m *Remedy) bool {
	earlierChats := r.Chats(Anywhere) - 1
	return m.Change != nil && m.Change.replacesProgram() && m.Tie == Alone && 2*len(m.Votes) < earlierChats
}

// isSmallEdit reports whether a remedy is one edit that can be shown whole, and so is of use in another file.
func (m *Remedy) isSmallEdit() bool {
	step := m.Steps[0]
	isSmall := step.Diff != "" && strings.Count(step.Diff, "\n") < 2 || strings.HasPrefix(step.Line(), "$ ")
	return m.Change == nil && len(m.Steps) == 1 && m.Tie == Named && isSmall
}

func (m *Remedy) suits(now Clues, isHere bool) bool {
	sameProgram := now.Part == "" || m.Program == "" || family(now.Program()) == family(m.Program)
	if c := m.Change; c != nil {
		stays := slices.ContainsFunc(c.Added[min(1, len(c.Added)):], looksLikeFile) || !c.replacesProgram() && slices.ContainsFunc(c.Added, looksLikeFile)
		return (sameProgram || now.Missing != "") && (now.Part == "" || !c.isMadeIn(now.Part)) && (isHere || !stays)
	}
	return (isHere || sameProgram || m.Tie == Named) && !slices.ContainsFunc(m.Steps, func(step Step) bool {
		a := step.read()
		isOtherFile := a.edited != "" && m.Tie == Named && len(now.Files) > 0 && !now.isNamedBy(a) && !m.isSmallEdit()
		return isOtherFile || !now.mayAdvise(a) || !isHere && !now.travels(a)
	})
}

// HasMended reports whether a chat has itself mended the failure lately, and so needs no telling.
func (r *Record) HasMended(chat string, now time.Time) bool {
	return slices.ContainsFunc(r.Remedies, func(m *Remedy) bool {
		return slices.ContainsFunc(m.Votes, func(v Vote) bool { return v.Chat == chat && now.Sub(v.At) < longPause })
	})
}
