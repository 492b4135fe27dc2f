package search

import (
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/text/failure"
	"fieldnotes/internal/text/terms"
)

// field is a word of a message, or a whole name such as a path or libssl.so.1.1.
type field struct {
	// text is as written, and key is what two fields must share to be the same.
	text, key string
	kind      fieldKind
	// slot marks a plain word that stands where a name would: after "user", or between colons.
	slot bool
}

type fieldKind uint8

const (
	filler  fieldKind = iota // the, of
	word                     // the message's own wording
	name                     // what the message is about
	place                    // the file that a compiler was reading
	number                   // a port, a size, a count
	reason                   // an error's code or class
	unknown                  // what a manual writes for any name: <path>, XXX
)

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

// fieldsOf leaves out times, process ids, line numbers and whatever else differs on every run.
func fieldsOf(a *terms.Analyzer, line string) (fields []field) {
	tokens := slices.DeleteFunc(a.Tokens(nil, line), func(t terms.Token) bool { return t.Shape == terms.Pair })
	r := fieldReader{roleFinder{line: line, tokens: tokens}, a, terms.Volatile(nil, line, tokens), false}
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
func (r *fieldReader) field(from, to int) (f field, counts bool) {
	first, end, previous := r.tokens[from], r.tokens[to-1].End, ""
	before, after := r.line[:first.Start], r.line[end:]
	if from > 0 {
		previous = r.tokens[from-1].Text
	}
	f = field{text: r.line[len(strings.TrimRight(before, `/\._~@$-`)):end], key: r.key(from, to)}
	role, single := r.of(from), len(f.text) == int(first.End-first.Start)
	isNumber := single && first.Shape == terms.Number && !strings.Contains(first.Text, ".")
	isAssignedConstant := role == wording && isConstant(f.text) && strings.HasSuffix(before, "=")
	afterPlace := r.afterPlace
	r.afterPlace = isPlace(f.text + after[:min(len(after), 2)])
	switch {
	case f.key == "", single && isDuration(first.Text, after):
		return f, false
	case isNumber && (afterPlace || previous == "line" || previous == "column" || previous == "col"):
		r.afterPlace = afterPlace
		return f, false
	case isPlaceholder(before, f.text, after):
		f.kind = unknown
	case single && (role == faultName || failure.IsErrorClass(f.text)), isAssignedConstant:
		f.kind = reason
	case r.afterPlace || strings.HasPrefix(after, ": line "):
		f.kind = place
	case isNumber:
		f.kind = number
	case role == value, first.Shape != terms.Letters && first.Shape != terms.Char,
		!single && strings.ContainsAny(f.text, `/\._@$0123456789`):
		f.kind = name
	case single && r.analyzer.Commonness(first.Term) == terms.Function:
		f.kind = filler
	default:
		clause := strings.HasPrefix(after, ":") && (from == 0 || strings.ContainsAny(r.gapAfter(from-1), ":]"))
		coined := !single || first.Parts != nil || isConstant(f.text)
		subject := afterPlace && isConstant(f.text[:1]+"_") // main.go:3:6: Collect redeclared
		named := isNaming(previous) && !isNaming(first.Text) || strings.HasSuffix(before, " = ")
		f.kind = word
		f.slot = named || r.analyzer.Commonness(first.Term) == terms.Specific && (clause || coined || subject)
	}
	return f, true
}

func joinsName(gap string) bool { return gap != "" && strings.Trim(gap, `/\._-@~+$`) == "" }

func isAddress(text string) bool { return strings.Count(text, ".") == 3 }

// isPort leaves out the high ports that the system hands to clients.
func isPort(host, gap, text string) bool {
	port, err := strconv.Atoi(text)
	return err == nil && port < 32768 && gap == ":" && isAddress(host)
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

// base returns the last part of a path, or any other name whole.
func (f field) base() string { return f.text[strings.LastIndexAny(f.text, `/\`)+1:] }

// temporary reports whether a name was made up for one run.
func (f field) temporary() bool {
	return slices.ContainsFunc(strings.Fields(f.key), func(part string) bool {
		return strings.HasPrefix(part, "tmp") || part == "temp"
	})
}
