package output

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/terms"
)

// Complaint is a line in which a program says what is wrong.
type Complaint struct {
	Text string
	// Key is the same for two lines that report the same error, names included, whichever shell or
	// file they come from. It is "" for a line that only says that something failed.
	Key string
	// Names are what the error is about, folded and without folders. Files are the sources that it points into.
	Names, Files []string
	// Alarming says that the line has a word of trouble, and OfTest that it is a test's verdict.
	Alarming, OfTest bool
	// Announces says that the line is worded as a program's report of its own failure.
	Announces bool
	// at is its place in Lines.
	at int
}

const (
	troubles traits = alarms | 1<<saysCannot | 1<<saysNot | 1<<saysReason | 1<<namesCode
	// asides mark a line that is not the error, whatever else it says.
	asides traits = 1<<saysWarning | 1<<saysChatter | 1<<saysSkipped | 1<<countsNone | 1<<prompt
)

// Complaints returns the errors of an output, the one that the others follow from first. Lines that
// only sum up, such as "build failed", are last. An output with no error gives its last line.
func (o *Output) Complaints() (complaints []Complaint) {
	analyzer := terms.NewFor(64)
	for _, at := range o.complaining() {
		c := complaintOf(analyzer, &o.Lines[at], o.SequelAt(o.Lines[at].Index))
		c.at = at
		if !slices.ContainsFunc(complaints, func(other Complaint) bool { return other.Key == c.Key }) {
			complaints = append(complaints, c)
		}
	}
	rank := func(c Complaint) int {
		switch line := &o.Lines[c.at]; {
		case c.Key == "":
			return 4
		case line.shoutsFailure(), line.isQuotation():
			return 3
		case !c.Alarming && len(c.Files) == 0:
			return 2
		case line.Weight < mainWeight:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(complaints, func(a, b Complaint) int { return cmp.Compare(rank(a), rank(b)) })
	return complaints
}

// complaining returns the places of the lines that may be the error. A page of help is not among them.
func (o *Output) complaining() (found []int) {
	usage := slices.IndexFunc(o.Lines, func(l Line) bool { return strings.HasPrefix(strings.ToLower(l.Text), "usage:") })
	if usage >= 0 {
		for at := range o.Lines {
			line := &o.Lines[at]
			isBefore := at < usage && usage-at <= MostErrors && line.traits&troubles != 0
			if (isBefore || line.has(alarmLabel) && !line.has(indented)) && len(found) < MostErrors {
				found = append(found, at)
			}
		}
	}
	if found == nil {
		found = slices.DeleteFunc(picks(o.Lines), func(at int) bool {
			line := &o.Lines[at]
			return usage >= 0 && at > usage || line.isAside() || o.isAmongPasses(at)
		})
	}
	// An error may have no word of trouble. It then stands just before the first verdict.
	if len(found) > 0 && found[0] > 0 && o.Lines[found[0]].shoutsFailure() {
		if before := &o.Lines[found[0]-1]; !before.isAside() && !before.has(saysPassed) && strings.Contains(before.Text, ": ") {
			found = slices.Insert(found, 0, found[0]-1)
		}
	}
	// A linter's finding may have none either, and is known by its place.
	isTroubled := func(at int) bool { return o.Lines[at].announces() && !o.Lines[at].shoutsFailure() }
	if at := slices.IndexFunc(o.Lines, func(l Line) bool { return l.has(placeFirst) && !l.isAside() }); at >= 0 && !slices.ContainsFunc(found, isTroubled) {
		found = append(found, at)
	}
	if len(found) == 0 && len(o.Lines) > 0 {
		return []int{len(o.Lines) - 1}
	}
	return found
}

func (l *Line) isAside() bool {
	isCut := strings.Contains(l.Text, " truncated") && strings.Contains(l.Text, "...")
	return l.Scenery() || l.traits&alarms == 0 && (isCut || l.traits&asides != 0 || strings.Contains(l.Text, "Warning: "))
}

// announces is true of a line that is labelled as an error, and of a short message of trouble that starts at the margin.
func (l *Line) announces() bool {
	isLabelled := l.has(alarmLabel) || l.has(placeFirst) || l.shoutsFailure() || l.has(namesException) && l.has(speakerFirst)
	isMessage := !l.has(indented) && !l.has(long) && (l.traits&troubles != 0 || l.has(saysMust) || l.has(exitsBadly))
	return (isLabelled || isMessage) && !l.isQuotation() && !l.has(countsNone)
}

// isQuotation reports whether a line is from a diff, a comment, a list of options or a record of data.
func (l *Line) isQuotation() bool {
	text := strings.TrimSpace(l.Text)
	isField := strings.HasPrefix(text, `"`) && strings.Contains(text, `": `)
	return isField || l.has(diffLine) || !l.shoutsFailure() && slices.ContainsFunc([]string{"+", "-", "@@", "//", `{"`, `[{"`}, func(mark string) bool {
		return strings.HasPrefix(text, mark)
	})
}

// isAmongPasses reports whether a calm line is a row in a report of things that passed.
func (o *Output) isAmongPasses(at int) bool {
	passes := func(l Line) bool { return l.has(saysPassed) && l.traits&alarms == 0 && !l.has(exitsBadly) }
	return o.Lines[at].traits&(troubles&^(1<<saysNot)) == 0 && slices.ContainsFunc(o.Lines[max(0, at-1):min(at+2, len(o.Lines))], passes)
}

// isPass reports whether a line is a test runner's word that all is well.
func (l *Line) isPass() bool {
	words := strings.Fields(strings.ToLower(l.Text))
	isOK := len(words) > 0 && (words[0] == "ok" || words[0] == "pass")
	return l.traits&troubles == 0 && (isOK || slices.Contains(words, "passed") || slices.Contains(words, "passing"))
}

// shoutsFailure reports whether a line shouts that something failed, as a test runner does.
func (l *Line) shoutsFailure() bool {
	return l.has(alarmShouted) && l.has(saysFailed) && l.has(alarmFirst)
}

// ComplaintOf reads one line as an error.
func ComplaintOf(text string) Complaint {
	line := readLine(text)
	return complaintOf(terms.NewFor(32), &line, "")
}

func complaintOf(analyzer *terms.Analyzer, line *Line, sequel string) Complaint {
	c := Complaint{
		Text:      strings.TrimSpace(line.Text),
		Announces: line.announces(),
		Alarming:  line.traits&troubles != 0 && !line.has(countsNone),
		OfTest:    line.shoutsFailure() || line.has(saysExpected) && !line.has(saysError),
	}
	if sequel != "" && line.has(routine) {
		c.Text += " " + strings.TrimSpace(sequel)
	}
	var words []string
	saysWhat := false
	for _, f := range Fields(analyzer, c.Text) {
		if f.Kind == Place {
			c.Files = append(c.Files, terms.Fold(f.Base()))
		}
	}
	fields, isShell := message(analyzer, c.Text)
	for i, f := range fields {
		name := terms.Fold(f.Base())
		class, isStock := classes()[strings.ToLower(f.Text)]
		switch {
		case isShell && i > 0 && f.Text == "command": // one shell says it, and another does not
			continue
		case isShell && i == 0 && f.Kind != Place:
			c.Names, saysWhat = append(c.Names, name), true
		case f.Kind == Place, f.Kind == Filler && class != saysNot, f.lasting() == "", isStock && labels.has(class):
			continue
		case f.Kind == Name, f.Slot && !isStock, f.Kind == Number:
			c.Names = append(c.Names, name)
		}
		words, saysWhat = append(words, f.lasting()), saysWhat || !isStock || class == saysReason
	}
	sumsUp := line.has(countsAlarms) || line.has(exitsBadly) && !line.has(saysReason) && !line.has(saysCannot)
	isEcho := !c.Alarming && len(c.Files) == 0 && strings.Contains(c.Text, "$ ")
	slices.Sort(words)
	if saysWhat && len(words) > 1 && !sumsUp && !isEcho {
		c.Key = strings.Join(slices.Compact(words), " ")
	}
	return c
}

// labels are the classes of words that one version of a message has and another has not.
const labels traits = 1<<saysError | 1<<saysFatal | 1<<saysJob | 1<<saysExit

// message returns the fields of a line without the clauses that only introduce its error, as in
// "Import failed: No such module 'yaml'". The error must name something or be long, and those clauses name nothing.
func message(analyzer *terms.Analyzer, line string) (fields []Field, isShell bool) {
	const leastFields, leastOwnWords = 3, 4
	if said, isShell := ShellSays(line); isShell {
		if before, name, found := strings.Cut(said, "not found: "); found { // zsh names the program last
			said = name + ": " + before + "not found"
		}
		return Fields(analyzer, said), true
	}
	isName := func(f Field) bool { return f.Kind == Name && !strings.Contains(f.Text, "/bin/") }
	isStock := func(f Field) bool { _, is := classes()[strings.ToLower(f.Text)]; return is }
	fields = Fields(analyzer, line)
	for {
		intro, rest, found := strings.Cut(line, ": ")
		if !found || slices.ContainsFunc(Fields(analyzer, intro), isName) {
			return fields, false
		}
		shorter := Fields(analyzer, rest)
		own := slices.DeleteFunc(slices.Clone(shorter), func(f Field) bool { return isStock(f) || f.Kind == Filler })
		if len(shorter) < leastFields || len(own) < leastOwnWords && !slices.ContainsFunc(own, func(f Field) bool { return isName(f) || f.Slot }) {
			return fields, false
		}
		line, fields = rest, shorter
	}
}

// ShellSays returns what a shell says in a line of its own, without its name and the line number.
func ShellSays(line string) (said string, isShell bool) {
	speaker, said, found := strings.Cut(strings.TrimSpace(line), ": ")
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(speaker), "-"), ":")
	if !found || !slices.Contains([]string{"sh", "bash", "dash", "ash", "zsh", "fish", "ksh", "(eval)"}, name) {
		return "", false
	}
	place, rest, found := strings.Cut(said, ": ")
	if found && strings.Trim(strings.TrimPrefix(place, "line "), "0123456789") == "" {
		said = rest
	}
	return said, true
}

// After returns the lines that follow a complaint, where a program gives its advice.
func (o *Output) After(c Complaint, most int) string {
	var text strings.Builder
	for _, line := range o.Lines[min(c.at, len(o.Lines)):min(c.at+most, len(o.Lines))] {
		if !line.Scenery() {
			text.WriteString(line.Text + "\n")
		}
	}
	return text.String()
}

// EndsWell reports whether the last verdict in the output is a pass. Errors before it are then those
// that a test provoked, or that a program got over.
func (o *Output) EndsWell() bool {
	const reach = 5
	for _, line := range slices.Backward(o.Lines[max(0, len(o.Lines)-reach):]) {
		switch {
		case line.traits&alarms != 0 && !line.has(countsNone), line.has(exitsBadly), line.announces():
			return false
		case line.isPass(), line.has(countsNone):
			return !slices.ContainsFunc(o.Lines, func(l Line) bool { return l.shoutsFailure() })
		}
	}
	return false
}
