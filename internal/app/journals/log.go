package journals

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
)

// Logged is a record with what is wrong with it, in words.
type Logged struct {
	journal.Record
	Flaws      []string          `json:"flaws,omitempty"`
	TornBefore journal.TornLines `json:"torn_before,omitzero"`
}

func logged(r journal.Judged) Logged { return Logged{r.Record, r.Flaws, r.TornBefore} }

// Log is the end of a journal for a person to read, oldest first.
type Log struct {
	Records []Logged `json:"records"`
	// Older says that there are records before these.
	Older bool `json:"older"`
	Torn  int  `json:"torn_lines,omitempty"`
	// TornAtEnd are the torn lines after the last record, of each clone's log that has any.
	TornAtEnd []journal.TornLines `json:"torn_at_end,omitempty"`
}

// Log returns the last records, in the store those of every clone. It creates nothing.
func (j Journal) Log(ctx context.Context, limit int) (Log, error) {
	if limit < 1 {
		return Log{}, fmt.Errorf("the limit is %d; give 1 or more", limit)
	}
	journals := []Journal{j}
	if j.inStore {
		if err := j.ws.Readable(); err != nil {
			return Log{}, err
		}
		journals = j.withClones()
	} else if !safefile.IsDir(j.dir) {
		return Log{}, fault.NotFound("there is no journal in %s; check the path", j.dir)
	}
	log := Log{Records: []Logged{}}
	for _, each := range journals {
		end, err := each.last(ctx, limit)
		if err != nil {
			return Log{}, err
		}
		for _, r := range end.Records {
			log.Records = append(log.Records, logged(r))
		}
		log.Older, log.Torn = log.Older || end.Older.Raw != nil, log.Torn+end.Torn
		if end.TornAtEnd != (journal.TornLines{}) {
			log.TornAtEnd = append(log.TornAtEnd, end.TornAtEnd)
		}
	}
	if len(journals) == 0 {
		j.warnOfStrays()
	}
	if len(journals) > 1 {
		slices.SortStableFunc(log.Records, func(a, b Logged) int { return cmp.Compare(a.Time, b.Time) })
	}
	log.Older = log.Older || len(log.Records) > limit
	log.Records = log.Records[max(0, len(log.Records)-limit):]
	return log, nil
}

// last returns the end of the log, oldest first.
func (j Journal) last(ctx context.Context, limit int) (end journal.Stretch, err error) {
	err = safefile.ReadLog(ctx, j.logPath(), func(log *io.SectionReader) (err error) {
		end, err = journal.ReadEnd(log, limit)
		return err
	})
	slices.Reverse(end.Records)
	return end, err
}

func (j Journal) warnOfStrays() {
	if hint := j.strayHint(); hint != "" {
		j.ws.Warnf("this project has no journal; %s", hint)
	}
}

// Damage is what an answer says of the faults that its reading has met.
type Damage struct {
	Torn int `json:"torn_lines,omitempty"`
	// Flawed counts the records that were changed, or that do not follow on from the one before.
	Flawed int `json:"flawed_records,omitempty"`
	// Warning names the first few of those.
	Warning string `json:"warning,omitempty"`
}

func (d *Damage) note(id string, flaws []string) {
	const mostNamed = 3
	if len(flaws) == 0 {
		return
	}
	d.Flawed++
	if d.Flawed <= mostNamed {
		d.Warning += plain.Shorten(id, 20) + ": " + strings.Join(flaws, ", and ") + "; "
	}
}

// finish completes the warning, once every record has been noted.
func (d *Damage) finish() {
	if d.Flawed > 0 {
		d.Warning += "`fieldnotes journal verify` lists all that is wrong"
	}
}

func damageIn(end journal.Stretch) Damage {
	damage := Damage{Torn: end.Torn}
	for _, r := range end.Records {
		damage.note(r.Record.ID, r.Flaws)
	}
	damage.finish()
	return damage
}

func (j Journal) warnOf(damage Damage) {
	if damage.Torn > 0 {
		skipped := plain.Count(damage.Torn, "torn line")
		j.ws.Warnf("%s: skipped %s; `fieldnotes journal verify` says where", j.logPath(), skipped)
	}
	if damage.Flawed > 0 {
		j.ws.Warnf("%s: %s", j.logPath(), damage.Warning)
	}
}
