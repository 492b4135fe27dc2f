package failure

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/terms"
)

// Signature returns a text that two outputs share if they name the same failure, so that many outputs can be grouped
// without comparing each with each. It is made of the weightiest lines, without what differs from run to run. Names
// stay: a missing module is not the same failure as another missing module. It is "" if the lines say too little.
func (o Output) Signature() string {
	const leastShare, leastWords, leastSpecific = 0.5, 3, 2
	analyzer := terms.NewFor(32)
	var lines []string
	count, specific := 0, 0
	for _, i := range o.picks() {
		if o[i].Weight < leastShare {
			continue
		}
		var words []string
		for _, token := range lasting(analyzer, o[i].Text+" "+o.SequelAt(o[i].Index)) {
			words = append(words, token.Text)
			if token.Shape != terms.Number && analyzer.Commonness(token.Term) == terms.Specific {
				specific++
			}
		}
		lines, count = append(lines, strings.Join(words, " ")), count+len(words)
	}
	if count < leastWords || specific < leastSpecific {
		return ""
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

// lasting returns a line's words without times, addresses, folders and positions in a file.
func lasting(analyzer *terms.Analyzer, line string) (kept []terms.Token) {
	tokens := analyzer.Tokens(nil, line)
	for i, isVolatile := range terms.Volatile(nil, line, tokens) {
		token := tokens[i]
		rest := line[token.End:]
		isFolder := strings.ContainsAny(rest[:strings.IndexAny(rest+" ", " \t'\"`:,()")], `/\`)
		isPosition := token.Shape == terms.Number && i > 0 &&
			(line[token.Start-1] == ':' || tokens[i-1].Text == "line" || tokens[i-1].Text == "column")
		if !isVolatile && !isFolder && !isPosition {
			kept = append(kept, token)
		}
	}
	return kept
}
