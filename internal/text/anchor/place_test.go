package anchor

import (
	"strings"
	"testing"
)

// selectLast quotes the last place where quote stands.
func selectLast(text, quote string, counted bool) Selector {
	t, at := NewText(text), strings.LastIndex(text, quote)
	s := t.Select(Span{at, at + len(quote)}, t.All(), ContextSize)
	if counted {
		s.Counts = t.Count(s)
	}
	return s
}

func TestPlace(t *testing.T) {
	const (
		ferry = "Dredging doubled in price. The ferry firm has never paid its share. Nobody disputes the total."
		fee   = "The fee for each boat is 5 euros a day."
		quays = "East quay: closed until spring. West quay: closed until spring."
		hosts = "Hosts:\n\n- East: restart nightly at two.\n- West: restart weekly at two.\n- North: restart monthly at two.\n"
		chore = " pump: restart nightly, then check the logs for errors and go home.\n"
	)
	swap := strings.NewReplacer
	for _, c := range []struct {
		name, before, quote, after string
		how                        How
		sentence                   string
	}{
		{"moved", ferry, "never paid", "New start. " + ferry, Exact, "The ferry firm has never paid its share."},
		{"neighbour edited", ferry, "never paid", swap("firm", "company").Replace(ferry), Exact, "The ferry company has never paid its share."},
		{"both neighbours edited", ferry, "never paid", swap("firm", "line", "share", "dues").Replace(ferry), Exact, "The ferry line has never paid its dues."},
		{"wrapped and recased", ferry, "never paid", swap("never paid", "NEVER\n  paid").Replace(ferry), Normalized, "The ferry firm has NEVER paid its share."},
		{"curled", `He said "it's fine" and left.`, `"it's fine"`, "He said “it’s fine” and left.", Normalized, "He said “it’s fine” and left."},
		{"decomposed", "Le réseau est tombé hier.", "réseau est tombé", "Le re\u0301seau est tombe\u0301 hier.", Normalized, "Le re\u0301seau est tombe\u0301 hier."},
		{"rewritten", ferry, "never paid", swap("never", "seldom").Replace(ferry), Context, "The ferry firm has seldom paid its share."},
		{"into a fraction", fee, "5", swap("5", "2.5").Replace(fee), Context, "The fee for each boat is 2.5 euros a day."},
		{"into thousands", fee, "5", swap("5", "5,000", "day", "year").Replace(fee), Orphaned, ""},
		{"negated", "The master says you can moor here.", "you can", "The master says you can't moor here.", Context, "The master says you can't moor here."},
		{"into a name", "Set the option timeout in the file.", "timeout", "Set the option read_timeout in the file.", Context, "Set the option read_timeout in the file."},
		{"into a compound", "This step is blocking for the run.", "blocking", "This step is non-blocking for the run.", Context, "This step is non-blocking for the run."},
		{"into a bold compound", "This step is blocking for the run.", "blocking", "This step is non-**blocking** for the run.", Context, "This step is non-**blocking** for the run."},
		{"into a longer flag", "Run `git push --force` to update it.", "--force", "Run `git push --force-with-lease` to update it.", Context, "Run `git push --force-with-lease` to update it."},
		{"into a path", "Then read the setup before you begin.", "setup", "Then read the docs/setup before you begin.", Context, "Then read the docs/setup before you begin."},
		{"into an address", "See the setup page before you begin.", "setup", "See the [first](setup) page before you start.", Orphaned, ""},
		{"into a comment", "Go. See the setup page before you begin.", "setup", "Go. <!-- See the setup page before you begin. -->", Orphaned, ""},
		{"part of an address", "See the [first](setup) page before you begin.", "setup", "See the [first](setup) page before you start.", Exact, "See the [first](setup) page before you start."},
		{"part of a compound", "This step is non-blocking for the run.", "blocking", "This step is non-blocking for the day.", Exact, "This step is non-blocking for the day."},
		{"part of a number", "It needs version 2.5 or later.", "5", "Now. It needs version 2.5 or later.", Exact, "It needs version 2.5 or later."},
		{"wrapped in a block quote", "> " + ferry, "never paid", "> " + swap("never ", "never\n> ").Replace(ferry), Normalized, "The ferry firm has never > paid its share."},
		{"unwrapped in a block quote", "> " + swap("never ", "never\n> ").Replace(ferry), "never\n> paid", "> " + ferry, Normalized, "The ferry firm has never paid its share."},
		{"tag added", ferry, "never paid", swap("never", "<em>never</em>").Replace(ferry), Normalized, "The ferry firm has <em>never</em> paid its share."},
		{"Chinese", "重启后证书过期。请检查日志。", "证书", "今天下雨。重启后证书过期。请检查日志。", Exact, "重启后证书过期。"},
		{"repeat", quays, "closed until spring", "Plans. " + quays + " More.", Exact, "West quay: closed until spring."},
		{"repeat rewritten", quays, "closed until spring", "East quay: closed until spring. West quay: open.", Context, "West quay: open."},
		{"twin added", hosts, "restart weekly", swap("- West", "- South: restart weekly at two.\n- West").Replace(hosts), Exact, "- West: restart weekly at two."},
		{"only a new twin has it", hosts, "restart weekly", swap("- West: restart weekly", "- South: restart weekly at two.\n- West: restart daily").Replace(hosts), Orphaned, ""},
		{"a sibling has taken it", hosts, "restart weekly", swap("- West: restart weekly at two.\n", "", "monthly", "weekly").Replace(hosts), Orphaned, ""},
		{"abbreviation", "See Dr. Smith today. Go.", "Smith", "Now. See Dr. Smith today. Go.", Exact, "See Dr. Smith today."},
		{"quote cut", ferry, "never paid", swap("never paid ", "").Replace(ferry), Orphaned, ""},
		{"repeat deleted", quays, "closed until spring", "East quay: closed until spring.", Orphaned, ""},
		{"line deleted", "East: restart nightly.\nWest: restart nightly.\n", "restart nightly", "East: restart nightly.\n", Orphaned, ""},
		{"long line deleted", "East" + chore + "West" + chore, "restart nightly", "East" + chore, Orphaned, ""},
		{"third line deleted", "North" + chore + "East" + chore + "West" + chore, "restart nightly", "North" + chore + "East" + chore, Orphaned, ""},
	} {
		for _, counted := range []bool{true, false} {
			text := NewText(c.after)
			span, how := text.Place(selectLast(c.before, c.quote, counted), text.All())
			if how != c.how || (how != Orphaned && text.Sentence(span) != c.sentence) {
				t.Errorf("%s (counted %t): %s at %q, want %s at %q", c.name, counted, how, text.Sentence(span), c.how, c.sentence)
			}
		}
	}
}

// Whichever of several like lines is deleted, no part of it is found on another.
func TestDeletedLineNeverJumps(t *testing.T) {
	for _, tail := range []string{": restart nightly.\n", " pump: restart nightly, then check the logs for errors and go home.\n"} {
		names := []string{"East", "West", "North"}
		for count := 2; count <= len(names); count++ {
			for gone, name := range names[:count] {
				head := "# Chores for the whole of this winter\n\n"
				lines := head + strings.Join(names[:count], tail) + tail
				start := strings.Index(lines, name)
				for _, quote := range []string{name, "restart nightly", "nightly"} {
					before, after := NewText(lines), NewText(strings.Replace(lines, name+tail, "", 1))
					at := start + strings.Index(lines[start:], quote)
					s := before.Select(Span{at, at + len(quote)}, before.All(), ContextSize)
					s.Counts = before.Count(s)
					if span, how := after.Place(s, after.All()); how != Orphaned {
						t.Errorf("line %d of %d, quote %q: %s at %q", gone+1, count, quote, how, after.Sentence(span))
					}
				}
			}
		}
	}
}
