package search

import (
	"slices"
	"strconv"
	"strings"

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
var namingWords = strings.Fields(`arg argument attribute branch class column command constant container database
	directory field file for function group host identifier image index key keyword label library method module name named
	object option package parameter pod property relation role script service struct symbol table target task type
	unit user variable volume`)

// fieldsOf leaves out times, process ids, line numbers and whatever else differs on every run.
func fieldsOf(a *terms.Analyzer, line string) (fields []field) {
	tokens := slices.DeleteFunc(a.Tokens(nil, line), func(t terms.Token) bool { return t.Shape == terms.Pair })
	volatile := terms.Volatile(nil, line, tokens)
	roles := roleFinder{line: line, tokens: tokens}
	inPlace := false
	for from, to := 0, 0; from < len(tokens) && len(fields) < mostFields; from = to {
		for to = from + 1; to < len(tokens) && joinsName(roles.gapAfter(to-1)); {
			to++
		}
		first, before, after := tokens[from], line[:tokens[from].Start], line[tokens[to-1].End:]
		f := field{text: line[len(strings.TrimRight(before, `/\._~@$-`)):tokens[to-1].End]}
		var keys []string
		for i := from; i < to; i++ {
			if !volatile[i] || isAddress(tokens[i].Text) || i > 0 && isPort(tokens[i-1].Text, roles.gapAfter(i-1), tokens[i].Text) {
				keys = append(keys, tokens[i].Text)
			}
		}
		f.key = strings.Join(keys, " ")
		previous := ""
		if from > 0 {
			previous = tokens[from-1].Text
		}
		role, single := roles.of(from), to == from+1 && len(f.text) == int(first.End-first.Start)
		isNumber := single && first.Shape == terms.Number && !strings.Contains(first.Text, ".")
		wasPlace := inPlace
		inPlace = isPlace(f.text + after[:min(len(after), 2)])
		switch {
		case f.key == "", isDuration(first.Text, after) && single:
			continue
		case isNumber && (wasPlace || previous == "line" || previous == "column" || previous == "col"):
			inPlace = wasPlace
			continue
		case isPlaceholder(before, f.text, after):
			f.kind = unknown
		case single && (role == faultName || isErrorClass(f.text)), role == wording && isConstant(f.text) && strings.HasSuffix(before, "="):
			f.kind = reason
		case inPlace || strings.HasPrefix(after, ": line "):
			f.kind = place
		case isNumber:
			f.kind = number
		case role == value || first.Shape != terms.Letters && first.Shape != terms.Char:
			f.kind = name
		case !single && strings.ContainsAny(f.text, `/\._@$0123456789`):
			f.kind = name
		case single && a.Commonness(first.Term) == terms.Function:
			f.kind = filler
		default:
			f.kind = word
			clause := strings.HasPrefix(after, ":") && (from == 0 || strings.ContainsAny(roles.gapAfter(from-1), ":]"))
			coined := !single || first.Parts != nil || isConstant(f.text)
			subject := wasPlace && isConstant(f.text[:1]+"_") // main.go:3:6: Collect redeclared
			named := slices.Contains(namingWords, previous) && !slices.Contains(namingWords, first.Text)
			f.slot = named || strings.HasSuffix(before, " = ") || a.Commonness(first.Term) == terms.Specific && (clause || coined || subject)
		}
		fields = append(fields, f)
	}
	return fields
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
	return isDigit(text[0]) && slices.Contains([]string{"s", "ms", "us", "ns", "sec", "secs", "seconds"}, strings.TrimRight(unit, ".,)"))
}

func isPlaceholder(before, text, after string) bool {
	bracketed := strings.HasSuffix(before, "<") && strings.HasPrefix(after, ">") ||
		strings.HasSuffix(before, "{") && strings.HasPrefix(after, "}")
	return bracketed || text[0] == '$' || len(text) > 2 && strings.Trim(text, "xX") == ""
}

func isErrorClass(text string) bool {
	return len(text) > len("Error") && text != "Exception" && (strings.HasSuffix(text, "Error") || strings.HasSuffix(text, "Exception"))
}

// base returns the last part of a path, or any other name whole.
func (f field) base() string { return f.text[strings.LastIndexAny(f.text, `/\`)+1:] }

// temporary reports whether a name was made up for one run.
func (f field) temporary() bool {
	return slices.ContainsFunc(strings.Fields(f.key), func(part string) bool {
		return strings.HasPrefix(part, "tmp") || part == "temp"
	})
}
