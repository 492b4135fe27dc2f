package output

import (
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// Part is what a line of a log is to the faults around it.
type Part uint8

// The parts.
const (
	// Quiet lines report no trouble.
	Quiet Part = iota
	// Prompt shows the command whose output follows.
	Prompt
	// Sequel goes with the line before: a stack frame, a line of source, a hint, a cause.
	Sequel
	// Heading announces a fault, as "Traceback" and the name of a failed test do.
	Heading
	// Footer says no more than that something has failed.
	Footer
	// Caution is a warning of trouble, and Fault an error.
	Caution
	Fault
)

// Reading is what one line of a log says by itself.
type Reading struct {
	Entry
	Part Part
	// Speaker is the program or the file with which the message starts, if any.
	Speaker string
	// Indented and Thrown say that the message starts with a space, or with the class of an exception.
	Indented, Thrown bool
	// GoesOn says that it is a Sequel, if a fault stands just before it.
	GoesOn bool
}

// troubleWords are the words and phrases that make a line a fault, whatever its level.
var troubleWords = sync.OnceValue(func() map[string]bool {
	const list = `cannot,can't,couldn't,could not,unable,denied,refused,refusing,rejected,invalid,incorrect,illegal,forbidden,
		unauthorized,corrupt,corrupted,corruption,malformed,broken,torn,damaged,unreachable,unavailable,unexpected,
		unexpectedly,unsupported,unrecognized,undefined,undeclared,unbound,incompatible,inconsistent,insufficient,
		mismatch,exhausted,violates,violation,deadlock,segfault,segmentation,panic,fatal,crashed,died,unhandled,
		uncaught,failed,failure,failing,unsuccessful,error,exception,timed out,out of memory,no space,no such,
		not found,not permitted,not allowed,not responding,no route,too many,too large,too long,is full,
		has expired,quota exceeded,limit exceeded,deadline exceeded,reset by,already in use,core dumped,dumped core,
		oom,giving up,only file system,does not exist,ошибка,не удалось`
	words := map[string]bool{}
	for phrase := range strings.SplitSeq(list, ",") {
		words[strings.TrimSpace(phrase)] = true
	}
	return words
})

// ReadAlone reads a line of a log, which may be too long to be rated as one Output.
func ReadAlone(line string) Reading {
	r := Reading{Entry: ReadEntry(line)}
	text := plain.Head(r.Message, longestLine)
	body := strings.TrimLeft(text, " \t")
	if body == "" {
		r.Part = Sequel
		return r
	}
	s := scanLine(text)
	speaker, label := labelsOf(body)
	r.Speaker, r.Indented = speaker, s.has(indented)
	r.Thrown = isErrorClass(strings.TrimSuffix(firstWord(body), ":"))
	if r.Level != NoLevel && (label == NoLevel || label == Detail || r.Level == Debug) {
		label = r.Level
	}
	r.Part, r.GoesOn = partOf(body, s, label, r.IsOfService()), goesOn(body)
	return r
}

// labelsOf reads "gpg:", "main.c:3:1: error:", "npm error" and "[WARN]" at the start of a message.
func labelsOf(body string) (speaker string, label Level) {
	first, rest := nextWord(body)
	opening, _, _ := strings.Cut(first, ":")
	if isPlace(first) { // a.ts(3,7)
		opening, _, _ = strings.Cut(opening, "(")
	}
	isLabel := func(word string) bool { return strings.ContainsAny(word, ":]") || word == strings.ToUpper(word) }
	if level := max(levelIn(first, false), levelOf(opening)); level != NoLevel && isLabel(first) {
		return "", level
	}
	second := firstWord(rest)
	label = levelOf(strings.TrimRight(second, ":!"))
	switch {
	case opening == "note" || opening == "help":
		return "", Detail
	case strings.HasSuffix(first, ":") && (second == "note:" || second == "help:"):
		return opening, Detail
	case strings.HasSuffix(first, ":") && isLabel(second):
		return opening, label
	case strings.HasSuffix(first, ":"):
		return opening, NoLevel
	case label >= Warning && first == strings.ToLower(first):
		return first, label
	}
	return "", NoLevel
}

func partOf(body string, s lineScan, level Level, ofService bool) Part {
	first := firstWord(body)
	trouble := saysTrouble(body, s)
	isWarning := level == Warning || level == NoLevel && s.has(saysWarning) && !s.has(alarmLabel) && !ofService
	switch {
	case level == Debug, level == Info && isSkip(body), level < Warning && isPass(body):
		return Quiet
	case s.has(prompt) && first != ">", strings.HasPrefix(body, "##[group]"):
		return Prompt
	case s.traits&(scenery|1<<pointer) != 0 && level < Warning, s.has(frame), level == Detail, isCause(body):
		return Sequel
	case first == "Traceback", !ofService && s.has(alarmShouted) && s.has(alarmFirst) && namesTest(body, level):
		return Heading
	case isWarning && (trouble || level == Warning && ofService && s.has(saysReason)):
		return Caution
	case isWarning, s.has(exitsWell) && !trouble:
		return Quiet
	case ofService && level == Error && !blamesEarlier(body) && !s.has(routine):
		return Fault
	case isFooter(s, trouble || level == Error), blamesEarlier(body), level == NoLevel && isTally(body, s):
		return Footer
	case trouble, level == Error, level == NoLevel && !ofService && isComplaint(body, s):
		return Fault
	}
	return Quiet
}

// isSkip recognises a decision to leave something out, whose reason is worded like a fault.
func isSkip(body string) bool {
	first, rest := nextWord(body)
	if strings.HasSuffix(first, ":") { // the logger's name
		first, rest = nextWord(rest)
	}
	return strings.HasSuffix(body, "skipping") || first == "Skipping" || first == "Not" && strings.HasSuffix(strings.TrimRight(firstWord(rest), ",:"), "ing")
}

// isPass recognises a test or a check that has passed, whatever it is called.
func isPass(body string) bool {
	words := strings.Fields(strings.TrimLeft(body, "-# "))
	if len(words) == 0 {
		return false
	}
	switch strings.TrimSuffix(words[0], ":") {
	case "ok", "PASS", "PASSED", "✓", "✔", "√", "Subtest":
		return true
	}
	return strings.HasSuffix(body, "... ok") || strings.Contains(body, " PASSED")
}

// goesOn recognises advice, and a line that is indented after its label or its place.
func goesOn(body string) bool {
	first, rest := nextWord(body)
	if strings.HasPrefix(rest, "   ") && (first[0] == '[' && levelIn(first, false) != NoLevel || isPlace(first)) {
		return true
	}
	if levelIn(first, false) != NoLevel {
		body = strings.TrimSpace(rest)
	}
	return slices.ContainsFunc([]string{"For more ", "To see ", "See ", "Try ", "Re-run ", "Run with ", "[Help"}, func(start string) bool {
		return strings.HasPrefix(body, start)
	})
}

// isTally recognises "Found 2 errors in 1 file" and "1 failed, 8 passed".
func isTally(body string, s lineScan) bool {
	if !s.has(countsAlarms) || s.has(saysCannot) || s.has(saysReason) {
		return false
	}
	words := strings.Fields(body)
	for i := 1; i < len(words); i++ {
		if isNumeric(strings.TrimPrefix(words[i-1], "(")) && strings.HasPrefix(words[i], "error") {
			return true
		}
	}
	return s.has(saysPassed)
}

func isCause(body string) bool {
	return strings.HasPrefix(body, "Caused by") || strings.HasPrefix(body, "During handling of") ||
		strings.HasPrefix(body, "The above exception")
}

// namesTest recognises "--- FAIL: TestSum" and "ERROR: test_sum", but not any error about a test.
func namesTest(body string, level Level) bool {
	_, rest := nextWord(body)
	return level == NoLevel && strings.Contains(strings.ToLower(body), "test") || strings.HasPrefix(rest, " test_")
}

func isFooter(s lineScan, trouble bool) bool {
	const mostOwnWords = 2
	return trouble && s.has(routine) && !s.has(saysCannot) || s.has(exitsBadly) && s.own <= mostOwnWords
}

// blamesEarlier recognises "stopped because of errors" and "aborting due to 2 previous errors".
func blamesEarlier(body string) bool {
	words := strings.Fields(strings.TrimSuffix(body, "."))
	if len(words) < 3 || !strings.HasPrefix(words[len(words)-1], "error") {
		return false
	}
	before := words[len(words)-3] + " " + words[len(words)-2]
	return before == "because of" || before == "due to" || words[len(words)-2] == "previous"
}

// isComplaint recognises an error that has no word for it, by the way in which programs and compilers speak.
func isComplaint(body string, s lineScan) bool {
	objects := s.traits&(1<<saysNot|1<<saysReason) != 0 && !s.has(saysPassed) && !s.has(saysSkipped)
	_, rest := nextWord(body)
	isDiagnostic := s.has(speakerFirst) && !s.has(indented) && (s.has(placeFirst) || isPlace(firstWord(rest)) && s.has(clauses))
	gives := s.has(speakerFirst) || s.has(saysReason) && strings.Contains(body, ": ")
	return isDiagnostic || objects && gives || s.has(saysFailed) && body[0] >= 0x80
}

// saysTrouble looks for trouble in the message's own words: not in a name, a setting or "0 failed".
func saysTrouble(body string, s lineScan) bool {
	if s.has(namesException) && !s.has(saysWarning) {
		return true
	}
	var before, beforeThat string
	for at := 0; at < len(body); {
		end := at
		for end < len(body) && (isLetter(body[end]) || isDigit(body[end]) || body[end] >= 0x80 || isApostrophe(body, end)) {
			end++
		}
		if end == at {
			at++
			continue
		}
		word := strings.ToLower(body[at:end])
		goesOn := joins(body, end, +1) && byteAt(body, end+1) != ' '
		inName := joins(body, at-1, -1) || goesOn || byteAt(body, end) == '='
		denied := before == "0" || before == "no" || before == "without" || strings.HasPrefix(body[end:], ": 0")
		words := troubleWords()
		listed := words[word] || words[before+" "+word] || words[beforeThat+" "+before+" "+word]
		if listed && !inName && !denied || before == "no" && words["no "+word] || isErrno(body[at:end]) && !inName {
			return true
		}
		before, beforeThat, at = word, before, end
	}
	return s.has(countsAlarms) && !s.has(countsNone) && s.has(routine)
}

func isErrno(word string) bool {
	return word[0] == 'E' && isConstant(word) && terms.IsSystemError(word)
}
