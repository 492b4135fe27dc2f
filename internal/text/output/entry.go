package output

import (
	"path"
	"strings"
	"unicode"

	"fieldnotes/internal/text/colour"
)

// Entry is a line of a log: the message, and what loggers have put before it.
type Entry struct {
	// Message is what the program said, with its indentation.
	Message string
	// Source is the container or the program that the prefix names, if any.
	Source string
	Level  Level
	// Stamped says that the line has a time.
	Stamped bool

	// ofJob says that the level or the source is a CI service's.
	ofJob bool
}

// IsOfService tells a service's line from a job's. A CI service gives those a time too.
func (e Entry) IsOfService() bool {
	return e.Stamped && !e.ofJob && (e.Source != "" || e.Level != NoLevel)
}

// Said is the message after the name of its source, as the program would print it on a terminal.
func (e Entry) Said() string {
	message := strings.TrimSpace(e.Message)
	if e.Source == "" || strings.HasPrefix(message, e.Source) {
		return message
	}
	return e.Source + ": " + message
}

// OfOtherPrograms reports whether two lines have syslog's "program[pid]:", with different programs.
func OfOtherPrograms(a, b string) bool {
	programOf := func(line string) string {
		source := ReadEntry(line).Source
		if source == "" || !strings.Contains(line, " "+source+"[") {
			return ""
		}
		// A program may be logged with its folder, its version or the part of it that speaks: sshd-session.
		words := strings.FieldsFunc(strings.TrimPrefix(source, path.Dir(source)+"/"), func(r rune) bool { return !unicode.IsLetter(r) })
		return strings.Join(words[:min(len(words), 1)], "")
	}
	one, other := programOf(a), programOf(b)
	return one != "" && other != "" && !strings.EqualFold(one, other)
}

// Level is how grave a logger says that a line is.
type Level uint8

// The levels.
const (
	NoLevel Level = iota
	Debug
	Info
	// Detail says more about the line before it.
	Detail
	Warning
	Error
)

func levelOf(word string) Level {
	switch strings.ToLower(word) {
	case "trace", "debug", "dbg", "verbose", "fine":
		return Debug
	case "info", "inf", "information", "notice", "log":
		return Info
	case "detail", "hint", "statement", "context":
		return Detail
	case "warn", "warning", "wrn":
		return Warning
	case "error", "err", "severe", "fatal", "ftl", "panic", "crit", "critical", "alert", "emerg", "emergency":
		return Error
	}
	return NoLevel
}

func levelOfLetter(letter byte) Level {
	return [...]Level{NoLevel, Debug, Debug, Info, Warning, Error, Error}[strings.IndexByte("VDIWEF", letter)+1]
}

// ReadEntry reads one line, whatever wrote it: syslog and the journal, a logging library, JSON, logfmt,
// Compose, Kubernetes or a CI service. A line that it makes nothing of is all Message.
func ReadEntry(line string) Entry {
	e := Entry{Message: strings.TrimRight(colour.StripAll(line), " \t\r\n")}
	// One logger may wrap the line of another.
	const mostLayers = 5
	for range mostLayers {
		if !e.readCarrier() && !e.readJSON() && !e.readLogfmt() && !e.readRequest() && !e.readHead() {
			break
		}
	}
	return e
}

// readCarrier takes off what a tool puts before each line of the program that it runs.
func (e *Entry) readCarrier() bool {
	first, rest, _ := strings.Cut(e.Message, " ")
	if first == "" {
		return false
	}
	afterBar, hasBar := strings.CutPrefix(strings.TrimLeft(rest, " "), "|")
	label, afterLabel, _ := strings.Cut(e.Message, "]")
	columns := strings.SplitN(e.Message, "\t", 3)
	second, afterSecond, _ := strings.Cut(rest, " ")
	switch {
	case hasBar && isLetter(first[0]) && e.Source == "": // web-1  | …
		e.Source, e.Message = first, strings.TrimPrefix(afterBar, " ")
	case strings.HasPrefix(first, "[pod/"):
		e.Source, e.Message = strings.Trim(first[strings.LastIndexByte(first, '/')+1:], "]"), rest
	case (first == "stdout" || first == "stderr") && (second == "F" || second == "P"): // a container runtime
		e.Message = afterSecond
	case strings.HasPrefix(label, "##[") && levelOf(label[3:]) != NoLevel:
		e.Level, e.Message, e.ofJob = levelOf(label[3:]), afterLabel, true
	case first[0] == '#' && isNumeric(first[1:]) && isNumeric(second) && strings.Contains(second, "."): // a step of a build
		e.Message = afterSecond
	case isRunnersTime(first) && levelOf(firstWord(rest)) == NoLevel: // a bare level is a service's own
		e.Message, e.Stamped = rest, true
	case len(columns) == 3 && !e.Stamped && isLetter(first[0]) && hasClock(firstWord(columns[2])): // job, step, time
		e.Source, e.Message, e.ofJob = columns[0], columns[2], true
	default:
		return false
	}
	return true
}

// isRunnersTime recognises the fine time that a CI service or a container runtime puts before a line. All that
// follows it is the program's, numbers and indentation too.
func isRunnersTime(word string) bool {
	_, fraction, _ := strings.Cut(word, ".")
	return hasClock(word) && len(fraction) > len("123456Z") && strings.HasSuffix(fraction, "Z") && isNumeric(fraction[:len(fraction)-1])
}

// readRequest reads a web server's record of a request, whose status is its level.
func (e *Entry) readRequest() bool {
	_, request, _ := strings.Cut(e.Message, `] "`)
	request, rest, _ := strings.Cut(request, `" `)
	words, status := strings.Fields(request), firstWord(rest)
	if len(words) != 3 || !strings.HasPrefix(words[2], "HTTP/") || len(status) != 3 || !isNumeric(status) {
		return false
	}
	path, _, _ := strings.Cut(words[1], "?")
	e.Message, e.Stamped, e.Level = words[0]+" "+path+": status "+status, true, Debug
	if status[0] == '5' {
		e.Level = Error
	}
	return true
}

// readHead takes off a time, and the date, numbers, level, threads and host that stand with it.
func (e *Entry) readHead() bool {
	// A word of no known kind, such as a host, is part of the head if a time or a level soon follows.
	const mostWords, mostUnknown = 14, 3
	whole, rest := e.Message, e.Message
	timed, levelled, numbered, unknown := false, false, false, 0
	for n := 0; n < mostWords && rest != ""; n++ {
		word, after := nextWord(rest)
		level, inHead := levelIn(word, timed), timed && unknown == 0
		switch {
		case isTime(word) && !levelled && (n == 0 || numbered && (!timed || unknown <= 1)):
			timed, unknown, e.Stamped = true, 0, true
		case n == 0 && len(word) == len("E0317") && isNumeric(word[1:]) && hasClock(firstWord(after)):
			e.Level, numbered = levelOfLetter(word[0]), true
		case level != NoLevel && !levelled && timed && (inHead || word == strings.ToUpper(word) && len(word) > 1):
			e.Level, levelled, unknown = level, true, 0
		case isDatePart(word):
			numbered = numbered || unknown == 0
		case inHead && word[0] == '[' && strings.HasSuffix(word, "]"):
		case timed && !levelled && unknown <= 1 && isProgram(word, unknown == 1):
			e.Source, _, _ = strings.Cut(strings.TrimSuffix(word, ":"), "[")
			e.Message = strings.TrimPrefix(after, " ")
			return true
		default:
			unknown++
		}
		if timed && unknown == 0 {
			e.Message = strings.TrimPrefix(after, " ")
		}
		endsHead := unknown > 0 && (!numbered && !timed || levelled || strings.HasSuffix(word, ":"))
		if endsHead || unknown > mostUnknown || strings.HasPrefix(after, " \t") || isIndented(after) && timed && !levelled {
			break
		}
		rest = after
	}
	if levelled && !isFrameText(e.Message) {
		e.Message = strings.TrimLeft(e.Message, " ")
	}
	return e.Message != whole
}

// isIndented tells the indentation of a line that was given a time from the padding between columns.
func isIndented(afterHead string) bool {
	next := firstWord(afterHead)
	return strings.HasPrefix(afterHead, "  ") && !isDatePart(next) && levelIn(next, true) == NoLevel
}

func isFrameText(message string) bool { return firstWord(message) == "at" }

// nextWord returns the first word, or the first text in brackets, and what follows it.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '[' && text[0] == '[':
			depth++
		case c == ']':
			depth--
		case (c == ' ' || c == '\t') && depth <= 0, c == '|' && i > 0 && isTime(text[:i]):
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func firstWord(text string) string {
	word, _ := nextWord(text)
	return word
}

// levelIn reads ERROR, [error], [core:error], <warn> and, after a time, Android's E.
func levelIn(word string, afterTime bool) Level {
	if len(word) == 1 && afterTime {
		return levelOfLetter(word[0])
	}
	word = strings.Trim(word, "[]<>:|, ")
	return levelOf(word[strings.LastIndexByte(word, ':')+1:])
}

// isTime recognises a word with a time of day, seconds since 1970, or the kernel's seconds since boot.
func isTime(word string) bool {
	inner := strings.Trim(word, "[] ")
	seconds, fraction, _ := strings.Cut(inner, ".")
	isEpoch := len(seconds) == 10 && seconds[0] == '1'
	isUptime := len(fraction) == 6 && word[0] == '['
	return hasClock(word) || isNumeric(inner) && (isEpoch || isUptime)
}

// hasClock finds 4:10:22, but not the line and column in main.c:4:10:.
func hasClock(word string) bool {
	for i := 1; i+4 < len(word); i++ {
		minutes := word[i] == ':' && isDigit(word[i-1]) && isDigit(word[i+1]) && isDigit(word[i+2])
		if minutes && word[i+3] == ':' && isDigit(word[i+4]) {
			return true
		}
	}
	return false
}

// isDatePart recognises what stands beside a time: a date, a zone, a process's number, a dash.
func isDatePart(word string) bool {
	isZone := len(word) >= 3 && len(word) <= 4 && strings.HasSuffix(word, "T") && word == strings.ToUpper(word) && !isVerb(word)
	isFigures := strings.Trim(word, "+") != "" && strings.Trim(word, "0123456789-+/.,:#*|") == ""
	return isFigures || isZone || isDateWord(strings.ToLower(strings.TrimSuffix(word, ",")))
}

func isVerb(word string) bool {
	return word == "GET" || word == "PUT" || word == "POST" || word == "NOT"
}

// isProgram recognises syslog's "sshd[12]:" and, after a host, "kernel:".
func isProgram(word string, afterHost bool) bool {
	return strings.HasSuffix(word, ":") && (afterHost || strings.HasSuffix(word, "]:")) && levelIn(word, false) == NoLevel
}

func isNumeric(word string) bool { return word != "" && strings.Trim(word, "0123456789.") == "" }
