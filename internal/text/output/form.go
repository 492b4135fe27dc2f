package output

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// Form returns what stays of a line from one run and one machine to the next, as folded words: no
// logger's prefix, times, ids, addresses, folders, line numbers or counts. Names, ports and codes stay, since a
// missing module is not the same failure as another missing module. It may change between releases.
func Form(line string) string {
	form, _ := Forms(terms.NewFor(32), ReadEntry(line).Message)
	return form
}

// Forms returns a message's Form, and its wording: the same without any name.
func Forms(a *terms.Analyzer, message string) (form, wording string) {
	var lasting, own []string
	for i, f := range Fields(a, plain.Head(message, longestLine)) {
		if word := f.lasting(); word != "" {
			lasting = append(lasting, word)
		}
		class, listed := classes()[f.Key]
		tells := listed && class <= saysMust
		if f.Kind == Reason || f.Kind == Filler || f.Kind == Word && (!f.Slot || i == 0 || tells) {
			own = append(own, f.Key)
		}
	}
	return strings.Join(lasting, " "), strings.Join(own, " ")
}

// lasting returns the field's part in its line's Form.
func (f Field) lasting() string {
	switch {
	case f.Kind == Number && !f.identifies:
		return ""
	case f.Kind == Name || f.Kind == Place:
		return f.baseKey
	}
	return f.Key
}

// Shows reports whether a line with that line's Form is among those that name the failure.
func (o *Output) Shows(line string) bool {
	form := Form(line)
	return slices.ContainsFunc(o.ErrorsOrEnd(), func(shown string) bool { return Form(shown) == form })
}

// Signature is the Form of a whole failure, by which many outputs can be grouped without comparing
// each with each. It is "" if the failure's lines say too little.
func (o *Output) Signature() string {
	const leastWords, leastSpecific = 3, 2
	analyzer := terms.NewFor(32)
	var forms []string
	for _, i := range picks(o.Lines) {
		if line := o.Lines[i]; line.Weight >= mainWeight {
			form, _ := Forms(analyzer, ReadEntry(line.Text).Message+" "+o.SequelAt(line.Index))
			forms = append(forms, form)
		}
	}
	slices.Sort(forms)
	signature := strings.Join(slices.Compact(forms), "\n")
	tokens, specific := analyzer.Tokens(nil, signature), 0
	for _, token := range tokens {
		if token.Shape != terms.Number && analyzer.Commonness(token.Term) == terms.Specific {
			specific++
		}
	}
	if len(tokens) < leastWords || specific < leastSpecific {
		return ""
	}
	return signature
}
