package failed

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/shellwords"
)

// Change is how a command that worked differs from the one that failed.
type Change struct {
	// Program is the one that failed. The change says nothing about another.
	Program string   `json:"program"`
	Removed []string `json:"removed,omitempty"`
	Added   []string `json:"added,omitempty"`
}

// Flags that change what a program prints, and flags that silence a check and mend nothing.
var (
	cosmetic  = strings.Fields("-v -vv -vvv --verbose -q --quiet --silent --debug --no-pager --color --no-color")
	unwelcome = strings.Fields("-f --force --force-with-lease --no-verify --hard -k --insecure --no-check-certificate -h --help --version --dry-run")
	// glances are what one runs to look around, and stand in for no other program.
	glances = strings.Fields("ls cat head tail echo printf wc stat which type test [ grep find cd pwd sleep true")
)

// call is a stage cut into what two commands can share. A flag and its value are two words.
type call struct {
	program           string
	lead, flags, rest []string
	// written has the arguments in their order.
	written []string
}

func callOf(s shellwords.Stage) (c call, ok bool) {
	if len(s.Words) == 0 || len(s.Calls) == 0 || strings.Contains(s.Core, "<<") {
		return c, false
	}
	c.program, c.written = s.Words[0], s.Words[1:]
	if !strings.HasPrefix(s.Lead, "timeout ") {
		c.lead = s.LeadWords
	}
	for _, word := range c.written {
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case slices.Contains(cosmetic, flag):
		case !isFlag(word):
			c.rest = append(c.rest, plainWord(word))
		case hasValue:
			c.flags, c.rest = append(c.flags, flag), append(c.rest, plainWord(value))
		default:
			c.flags = append(c.flags, flag)
		}
	}
	return c, true
}

func plainWord(word string) string { return strings.TrimSuffix(unquoted(word), "/") }

// beyond returns the arguments, as written, that another call does not have.
func (c call) beyond(other call) []string {
	return slices.DeleteFunc(slices.Clone(c.written), func(word string) bool {
		flag, value, hasValue := strings.Cut(word, "=")
		if !isFlag(word) {
			return slices.Contains(other.rest, plainWord(word))
		}
		return slices.Contains(cosmetic, flag) || slices.Contains(other.flags, flag) && (!hasValue || slices.Contains(other.rest, plainWord(value)))
	})
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}

func (c Clues) failedCall() (call, bool) {
	pipelines := shellwords.Pipelines(c.Part)
	if len(pipelines) != 1 {
		return call{}, false
	}
	return callOf(pipelines[0].Stages[0])
}

// IsRerun reports whether a stage is the one that failed, but for what it prints.
func (c Clues) IsRerun(s shellwords.Stage) bool {
	was, wasRead := c.failedCall()
	now, isRead := callOf(s)
	return wasRead && isRead && was.program == now.program && slices.Equal(was.lead, now.lead) &&
		len(was.beyond(now))+len(now.beyond(was)) == 0
}

// Corrected returns how a stage corrects the one that failed, or nil if it has another job.
// inItsPlace says that the commands around the two are the same.
func (c Clues) Corrected(s shellwords.Stage, inItsPlace bool) *Change {
	was, wasRead := c.failedCall()
	now, isRead := callOf(s)
	if !wasRead || !isRead || c.OfTest && slices.Equal(was.lead, now.lead) {
		return nil
	}
	change := &Change{Program: path.Base(was.program)}
	removed, added := was.beyond(now), now.beyond(was)
	keepsOperands := len(without(was.rest, now.rest)) == 0
	switch named := slices.DeleteFunc(slices.Clone(removed), func(word string) bool { return !c.quotesArgument(word) }); {
	case was.program != now.program && !c.replaces(was, now, inItsPlace):
		return nil
	case was.program != now.program:
		change.Removed, change.Added = []string{was.program}, []string{now.program}
		if c.Missing != "" && !keepsOperands || len(was.rest) == 0 {
			change.Added = append(change.Added, added...)
		}
	case !slices.Equal(was.lead, now.lead) && len(removed) == 0 && len(added) == 0:
		change.Removed, change.Added = without(was.lead, now.lead), without(now.lead, was.lead)
	case len(named) == 1 && c.Missing == "":
		change.Removed = named
		if !was.resembles(now, named[0]) {
			return nil
		}
		if len(added) == 1 || len(added) == 2 && isFlag(added[0]) && !isFlag(added[1]) {
			change.Added = added
		}
	case keepsOperands && len(added) > 0 && c.Missing == "" && c.explains(now, added):
		change.Removed, change.Added = removed, added
	default:
		return nil
	}
	isUnwelcome := func(word string) bool {
		return slices.Contains(unwelcome, word) && (!c.says("use") || !hasWhole(c.Advice, word))
	}
	if was.program == now.program && slices.ContainsFunc(added, isUnwelcome) || len(change.Removed)+len(change.Added) == 0 {
		return nil
	}
	return change
}

func (c Clues) quotesArgument(word string) bool {
	flag, _, _ := strings.Cut(word, "=")
	if isPlainWord(word) { // any sentence may have it
		return c.names(word)
	}
	return c.Quotes(word) || isFlag(word) && c.Quotes(flag)
}

// resembles reports whether a call keeps the subject of this one, apart from one word.
func (c call) resembles(other call, apartFrom string) bool {
	rest := without(c.rest, []string{plainWord(apartFrom)})
	lost := without(rest, other.rest)
	if !isFlag(apartFrom) {
		return len(lost) == 0 && len(c.rest) == len(other.rest)
	}
	return len(rest) == 0 || !slices.Contains(lost, rest[0]) && 2*len(lost) <= len(rest)
}

// explains reports whether added arguments are a few options, or what the output proposed. Any other
// operand makes it another job.
func (c Clues) explains(now call, added []string) bool {
	const mostAdded = 4
	for i, word := range added {
		isValue := i > 0 && isFlag(added[i-1]) && !strings.Contains(added[i-1], "=")
		isProposed := c.proposes(append([]string{now.program}, now.written...)) && hasWhole(c.Advice, word)
		if !isFlag(word) && !isValue && !isProposed {
			return false
		}
	}
	return len(added) <= mostAdded
}

// replaces reports whether another program did the failed one's job.
func (c Clues) replaces(was, now call, inItsPlace bool) bool {
	shared := len(was.rest) - len(without(was.rest, now.rest))
	name, other := path.Base(was.program), path.Base(now.program)
	if c.Missing == "" || c.Missing != name {
		isKin := name[0] == other[0] && !slices.Contains(glances, other) && c.Missing == "" && slices.Equal(was.lead, now.lead)
		return isKin && shared == len(was.rest) && shared == len(now.rest) && shared > 0
	}
	if slices.Contains(glances, other) && !plain.OneEditApart(name, other) || slices.ContainsFunc(now.rest, c.names) && !slices.ContainsFunc(was.rest, c.names) {
		return false
	}
	sameFlags := len(was.rest)+len(now.rest) == 0 && len(was.flags) > 0 && slices.Equal(was.flags, now.flags)
	return shared > 0 && 2*shared >= len(was.rest) || inItsPlace || sameFlags || plain.OneEditApart(name, other)
}

// Demands reports whether the error itself is about what a change takes out, so that no other step can have mended it.
func (c Clues) Demands(change *Change) bool {
	if len(change.Removed) != 1 || len(change.Added) > 0 && nameOf(change.Added[0]) == nameOf(change.Removed[0]) {
		return false
	}
	return c.quotesArgument(change.Removed[0])
}

// IsTypo reports whether the change mends a slip of the finger.
func (c *Change) IsTypo() bool {
	if len(c.Removed) != 1 || len(c.Added) == 0 {
		return false
	}
	was, now := c.Removed[0], c.Added[0]
	const version = "0123456789."
	return plain.OneEditApart(was, now) && strings.TrimRight(was, version) != strings.TrimRight(now, version)
}

func (c *Change) isSame(other *Change) bool {
	words := func(list []string) string { return strings.ReplaceAll(strings.Join(list, " "), "=", " ") }
	if c.replacesProgram() {
		return other.replacesProgram() && c.Program == other.Program && path.Base(c.Added[0]) == path.Base(other.Added[0])
	}
	return c.Program == other.Program && words(c.Added) == words(other.Added) && (c.Added != nil || words(c.Removed) == words(other.Removed))
}

func (c *Change) replacesProgram() bool {
	return len(c.Removed) == 1 && len(c.Added) > 0 && path.Base(c.Removed[0]) == c.Program
}

// isMadeIn reports whether a command has the change already.
func (c *Change) isMadeIn(part string) bool {
	part = strings.ReplaceAll(part, "=", " ")
	has := func(word string) bool { return hasWhole(part, strings.ReplaceAll(word, "=", " ")) }
	return !slices.ContainsFunc(c.Removed, has) && !slices.ContainsFunc(c.Added, func(word string) bool { return !has(word) })
}

// Words gives the change as it ends the sentence "It worked …".
func (c *Change) Words() string {
	const longest = 80
	code := func(words []string) string {
		return "`" + plain.Shorten(plain.Fold(strings.Join(words, " ")), longest) + "`"
	}
	switch {
	case c.Added == nil:
		return "without " + code(c.Removed)
	case c.Removed == nil:
		return "with " + code(c.Added)
	}
	return "with " + code(c.Added) + " in place of " + code(c.Removed)
}
