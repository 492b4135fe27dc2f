package output

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/terms"
)

// Form returns what stays of a line from one run and one machine to the next, as folded words: no
// times, ids, addresses, folders, line numbers or counts. Names, ports and codes stay, since a missing
// module is not the same failure as another missing module. It may change between releases.
func Form(line string) string { return formOf(Fields(terms.NewFor(32), line)) }

func formOf(fields []Field) string {
	var words []string
	for _, f := range fields {
		if word := f.lasting(); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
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
	analyzer := terms.NewFor(64)
	form := formOf(Fields(analyzer, line))
	return slices.ContainsFunc(o.ErrorsOrEnd(), func(shown string) bool { return formOf(Fields(analyzer, shown)) == form })
}

// Signature is the Form of a whole failure, by which many outputs can be grouped without comparing
// each with each. It is "" if the failure's lines say too little.
func (o *Output) Signature() string {
	const leastWords, leastSpecific = 3, 2
	analyzer := terms.NewFor(32)
	var forms []string
	for _, i := range picks(o.Lines) {
		if line := o.Lines[i]; line.Weight >= mainWeight {
			forms = append(forms, formOf(Fields(analyzer, line.Text+" "+o.SequelAt(line.Index))))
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
