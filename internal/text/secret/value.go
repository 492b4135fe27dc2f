package secret

import (
	"slices"
	"strings"
	"unicode"
)

// value is what stands after a name or a flag, without its quotes.
type value struct {
	span
	quoted bool
}

// valueAt reads a quoted string, or else a word that also ends at any of stops.
func valueAt(text string, start int, stops string) value {
	quote := quoteAt(text, start)
	if quote == "" {
		return value{span: span{start, wordEnd(text, start, stops)}}
	}
	start += len(quote)
	end := start
	for ; end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote); end++ {
		if text[end] == '\\' && quote != "'" && end+1 < len(text) && text[end+1] != '\n' {
			end++
		}
	}
	// In a shell, YAML and SQL the word goes on after the quote: 'it'\''s', 'it''s'.
	if after := end + len(quote); after < len(text) && text[end] != '\n' {
		if rest := text[after:]; isNameByte(rest[0]) && rest[0] != '.' || strings.HasPrefix(rest, `\'`) ||
			strings.HasPrefix(rest, quote) {
			end = wordEnd(text, after, stops)
		}
	}
	return value{span{start, end}, true}
}

// quoteAt returns the quote that stands at an offset, which in a JSON string has a backslash.
func quoteAt(text string, at int) string {
	for _, quote := range []string{`"""`, `"`, `'`, "`", `\"`, `\'`} {
		if strings.HasPrefix(text[at:], quote) {
			return quote
		}
	}
	return ""
}

// wordEnd leaves out the punctuation that closes whatever the word stands in.
func wordEnd(text string, start int, stops string) int {
	end := start
	for ; end < len(text) && text[end] > ' ' && strings.IndexByte(stops, text[end]) < 0; end++ {
		if strings.HasPrefix(text[end:], `\ `) {
			end++
		}
	}
	return start + len(strings.TrimRight(text[start:end], "\"'`\\,;)]}"))
}

// standIn matches a variable, a template's slot, and what another program has masked already.
var standIn = lazyPattern(`^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*\b|\$\d$|\$env:|` +
	`[{#]\{|\{\w*$|%\(|%\w+%$|%[svq]$|` +
	`<[A-Za-z%][^\d]*$|\[[A-Za-z ]*\]?$|\[secret\]|` +
	`\([A-Za-z]*$|[^\pL\d]*$|\d{1,3},?$|(?i:x{3,}$|your[_ -]))`)

// remarks are the words that programs and manuals put where a value could stand.
var remarks = strings.Fields(`
	true false yes no on off none null nil undefined empty unset set hidden masked redacted filtered sensitive
	string str text bytes int bool boolean any optional required value arg option flag argument parameter
	password passwd pass secret token key name file path stdin prompt env
	is was are has not must should cannot can't and or to for in if with from the a an via
	error failed failure invalid incorrect wrong missing expired denied unknown ok found sorry permission
	authentication unauthorized forbidden unable could command`)

func isRemark(word string) bool {
	return slices.Contains(remarks, strings.ToLower(strings.Trim(word, ".,:;!?()")))
}

// isGiven reports whether a value is the thing itself, and not a word about it.
func isGiven(value string) bool {
	const longestRemark = 16
	return !standIn().MatchString(value) && (len(value) > longestRemark || !isRemark(value))
}

// code matches what a program's source passes as a secret: a call, an index or a field.
var code = lazyPattern(`^[&*@]?[A-Za-z_][A-Za-z_.:]*[(\[<](?:$|["'\pL_.]\D*$|\))|` +
	`^(?:self|this|args|opts|options|config|cfg|conf|settings|os|` +
	`process|env|req|request|params|var|secrets|user)\.\D+$|` +
	`^(?:[a-z]+[_.])+(?:password|secret|token|key)$|^[A-Z_]*_(?:PASSWORD|PASS|SECRET|TOKEN|KEY)$`)

// location matches a path or an address, which says where a secret is and not what it is.
var location = lazyPattern(`^(?:[~.]{0,2}(?:/[a-z\d_.-]+){2,}/?$|[~.]{1,2}/|` +
	`/(?:home|Users|tmp|etc|run|var)\b|[A-Z]:\\|[a-z]+://|(?:file|env):)`)

func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// looksRandom keeps "token: not_found_in_cache" and "password=changeme" from counting.
func looksRandom(value string) bool {
	lower := strings.ToLower(value)
	return strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) &&
		!strings.ContainsAny(value[:1], "$<{[*%") && !strings.HasPrefix(lower, "xxx") && !strings.HasPrefix(lower, "your")
}
