package output

import (
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/text/terms"
)

// Field is a word of a message, or a whole name such as a path or libssl.so.1.1.
type Field struct {
	// Text is as written, and Key is what two fields must share to be the same.
	Text, Key string
	Kind      Kind
	// Slot marks a plain word that stands where a name would: after "user", or between colons.
	Slot bool

	// baseKey is Key without folders, addresses and temporary names.
	baseKey string
	// identifies marks a number that is no count: a port, a version, a status.
	identifies bool
}

// Kind is what a field is to its message.
type Kind uint8

// The kinds.
const (
	Filler  Kind = iota // the, of
	Word                // the message's own wording
	Name                // what the message is about
	Place               // the file that a compiler was reading
	Number              // a port, a size, a count
	Reason              // an error's code or class
	Unknown             // what a manual writes for any name: <path>, XXX
)

// mostFields is how many fields of a line are read.
const mostFields = 200

// namingWords are followed by a name.
const namingWords = ` arg argument attribute branch class column command constant container database ` +
	`directory field file for function group host identifier image index key keyword label library method module ` +
	`name named object option package parameter pod property relation role script service struct symbol table ` +
	`target task type unit user variable volume `

func isNaming(word string) bool { return strings.Contains(namingWords, " "+word+" ") }

// fieldReader cuts one line into fields.
type fieldReader struct {
	roleFinder
	analyzer *terms.Analyzer
	volatile []bool
	// afterPlace says that the last field was a place in the source, whose line and column may follow.
	afterPlace bool
}

// Fields cuts a line into fields. It leaves out times, process ids, line numbers and whatever else differs on every run.
func Fields(a *terms.Analyzer, line string) (fields []Field) {
	tokens := slices.DeleteFunc(a.Tokens(nil, line), func(t terms.Token) bool { return t.Shape == terms.Pair })
	r := fieldReader{roleFinder{line: line, tokens: tokens}, a, Volatile(nil, line, tokens), false}
	for from, to := 0, 0; from < len(tokens) && len(fields) < mostFields; from = to {
		for to = from + 1; to < len(tokens) && joinsName(r.gapAfter(to-1)); {
			to++
		}
		if f, counts := r.field(from, to); counts {
			fields = append(fields, f)
		}
	}
	return fields
}

// key joins the tokens that do not differ from run to run. Addresses and ports are names here.
func (r *fieldReader) key(from, to int) string {
	var keys []string
	for i := from; i < to; i++ {
		text := r.tokens[i].Text
		if !r.volatile[i] || isAddress(text) || i > 0 && isPort(r.tokens[i-1].Text, r.gapAfter(i-1), text) {
			keys = append(keys, text)
		}
	}
	return strings.Join(keys, " ")
}

// field reads the tokens from one index up to another as one field.
func (r *fieldReader) field(from, to int) (f Field, counts bool) {
	first, end, previous := r.tokens[from], r.tokens[to-1].End, ""
	before, after := r.line[:first.Start], r.line[end:]
	if from > 0 {
		previous = r.tokens[from-1].Text
	}
	f = Field{Text: r.line[len(strings.TrimRight(before, `/\._~@$-`)):end], Key: r.key(from, to)}
	role, single := r.of(from), len(f.Text) == int(first.End-first.Start)
	isNumber := single && first.Shape == terms.Number && !strings.Contains(first.Text, ".")
	isAssignedConstant := role == Wording && isConstant(f.Text) && strings.HasSuffix(before, "=")
	afterPlace := r.afterPlace
	r.afterPlace = isPlace(f.Text + after[:min(len(after), 2)])
	switch {
	case f.Key == "", single && isDuration(first.Text, after):
		return f, false
	case isNumber && (afterPlace || previous == "line" || previous == "column" || previous == "col"):
		r.afterPlace = afterPlace
		return f, false
	case isPlaceholder(before, f.Text, after):
		f.Kind = Unknown
	case single && (role == FaultName || isErrorClass(f.Text)), isAssignedConstant:
		f.Kind = Reason
	case r.afterPlace || strings.HasPrefix(after, ": line "):
		f.Kind = Place
	case isNumber:
		f.Kind, f.identifies = Number, r.identifies(from)
	case role == Value, first.Shape != terms.Letters && first.Shape != terms.Char,
		!single && strings.ContainsAny(f.Text, `/\._@$0123456789`):
		f.Kind = Name
	case single && r.analyzer.Commonness(first.Term) == terms.Function:
		f.Kind = Filler
	default:
		clause := strings.HasPrefix(after, ":") && (from == 0 || strings.ContainsAny(r.gapAfter(from-1), ":]"))
		coined := !single || first.Parts != nil || isConstant(f.Text)
		subject := afterPlace && isConstant(f.Text[:1]+"_") // main.go:3:6: Collect redeclared
		named := isNaming(previous) && !isNaming(first.Text) || strings.HasSuffix(before, " = ")
		f.Kind = Word
		f.Slot = named || r.analyzer.Commonness(first.Term) == terms.Specific && (clause || coined || subject)
	}
	if f.Kind == Name || f.Kind == Place {
		f.baseKey = r.baseKey(from, to)
	}
	return f, true
}

func (r *fieldReader) baseKey(from, to int) string {
	for i := from; i < to-1; i++ {
		if strings.ContainsAny(r.gapAfter(i), `/\`) {
			from = i + 1
		}
	}
	before := r.line[:r.tokens[from].Start]
	if strings.HasSuffix(before, "/tmp/") || strings.HasSuffix(before, "/T/") || strings.HasPrefix(r.tokens[from].Text, "tmp") {
		return ""
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(r.key(from, to)), isAddress), " ")
}

// identifies reports whether the number at i says which, and not how many.
func (r *fieldReader) identifies(i int) bool {
	if i == 0 {
		return false
	}
	previous, number := r.tokens[i-1].Text, r.tokens[i].Text
	if r.gapAfter(i-1) == ":" || previous == "port" {
		return isServicePort(number)
	}
	return previous == "http" || previous == "exit" || previous == "version"
}

func joinsName(gap string) bool { return gap != "" && strings.Trim(gap, `/\._-@~+$`) == "" }

func isAddress(text string) bool { return strings.Count(text, ".") == 3 }

func isPort(host, gap, text string) bool { return gap == ":" && isAddress(host) && isServicePort(text) }

// isServicePort leaves out the high ports that the system hands to clients.
func isServicePort(text string) bool {
	port, err := strconv.Atoi(text)
	return err == nil && port < 32768
}

func isDuration(text, after string) bool {
	unit := strings.TrimLeft(text, "0123456789.")
	if unit == "" {
		unit, _, _ = strings.Cut(strings.TrimPrefix(after, " "), " ")
	}
	units := []string{"s", "ms", "us", "ns", "sec", "secs", "seconds"}
	return isDigit(text[0]) && slices.Contains(units, strings.TrimRight(unit, ".,)"))
}

func isPlaceholder(before, text, after string) bool {
	bracketed := strings.HasSuffix(before, "<") && strings.HasPrefix(after, ">") ||
		strings.HasSuffix(before, "{") && strings.HasPrefix(after, "}")
	return bracketed || text[0] == '$' || len(text) > 2 && strings.Trim(text, "xX") == ""
}

// Base returns the last part of a path, or any other name whole.
func (f Field) Base() string { return f.Text[strings.LastIndexAny(f.Text, `/\`)+1:] }

// IsBadState recognises a constant that says that something failed, such as FAILED or STATE_ERROR. It is what
// happened, and not the name of what it happened to.
func (f Field) IsBadState() bool {
	return isConstant(f.Text) && slices.ContainsFunc(strings.Split(strings.ToLower(f.Text), "_"), func(part string) bool {
		class, listed := classes()[part]
		return listed && alarms.has(class)
	})
}

// Temporary reports whether a name was made up for one run.
func (f Field) Temporary() bool {
	return slices.ContainsFunc(strings.Fields(f.Key), func(part string) bool {
		return strings.HasPrefix(part, "tmp") || part == "temp"
	})
}
