package secret

import (
	"net/url"
	"slices"
	"strings"
)

// Known holds the values of secrets, which are then found whatever stands around them. Its methods
// also apply the rules, so the zero Known finds secrets by their shape alone.
type Known struct{ values []knownValue }

type knownValue struct{ text, what string }

// shortestKnown keeps a password such as "test" from being masked in every other line.
const shortestKnown = 7

// WithEnvironment adds the variables, given as NAME=VALUE, whose names say that they are secret.
func (k Known) WithEnvironment(variables []string) Known {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		k = k.withVariable(name, value, "the value of $"+name, false)
	}
	return k
}

// WithDotenv adds the values of a .env file: those with a secret's name, and any that looks generated.
func (k Known) WithDotenv(file, text string) Known {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimLeft(line, "# \t"), "=")
		name, value = strings.TrimSpace(strings.TrimPrefix(name, "export ")), strings.TrimSpace(value)
		if strings.Contains(name, " ") {
			continue
		}
		if quoteAt(value, 0) != "" {
			v := valueAt(value, 0, "")
			value = value[v.start:v.end]
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		k = k.withVariable(name, strings.TrimSpace(value), "the value of "+name+" in "+file, true)
	}
	return k
}

func (k Known) withVariable(name, value, what string, isPrivate bool) Known {
	if len(value) < shortestKnown {
		return k
	}
	if strings.Contains(value, "://") {
		return k.withFinds(value, what)
	}
	name = strings.ToLower(name)
	if name == "pwd" || name == "oldpwd" || strings.HasSuffix(name, "id") { // ids are there to be quoted
		return k
	}
	class, generated := classOf(name), len(value) >= shortestAfterKeyword && isGenerated(value)
	isSecret := class == credential && isDistinct(value) || class != ordinary && generated ||
		isPrivate && generated && !strings.ContainsAny(value, ":. ") && measure(value).isScrambled()
	if !isSecret || !isGiven(value) || location().MatchString(value) {
		return k
	}
	return k.with(value, what)
}

// WithThoseIn adds the secrets that text holds, so that they are found in a quotation that lacks their names.
func (k Known) WithThoseIn(text string) Known { return k.withFinds(text, passwordOrToken) }

func (k Known) withFinds(text, what string) Known {
	for _, f := range Find(text) {
		for line := range strings.Lines(text[f.start:f.end]) {
			line = strings.TrimSpace(line)
			if len(line) >= shortestKnown && isDistinct(line) {
				k = k.with(line, what)
			}
		}
	}
	return k
}

// isDistinct reports whether a value is unlikely to stand in a text for another reason, as the
// password "postgres" or "shop_test" would.
func isDistinct(value string) bool {
	const longestName = 20
	t := measure(value)
	return len(value) > longestName || t.letters > 0 && t.digits > 0 || t.upper > 1 && t.lower > 1 ||
		strings.ContainsAny(value, " !#$%&*+?@^")
}

func (k Known) with(value, what string) Known {
	decoded, _ := url.PathUnescape(value) // "" if it is not escaped
	for _, text := range []string{value, url.QueryEscape(value), decoded} {
		isNew := !slices.ContainsFunc(k.values, func(v knownValue) bool { return v.text == text })
		if isNew && len(text) >= shortestKnown {
			k.values = append(slices.Clip(k.values), knownValue{text, what})
		}
	}
	return k
}

// WithValues adds values that are known to be secret.
func (k Known) WithValues(values []string) Known {
	for _, value := range values {
		k = k.with(value, passwordOrToken)
	}
	return k
}

// Values returns what WithValues takes.
func (k Known) Values() (values []string) {
	for _, v := range k.values {
		values = append(values, v.text)
	}
	return values
}

// IsEmpty reports whether k knows no value.
func (k Known) IsEmpty() bool { return len(k.values) == 0 }

func (k Known) findValues(text string) (found []Finding) {
	for _, v := range k.values {
		for _, at := range slices.Concat(v.starts(text), v.ends(text)) {
			found = append(found, Finding{What: v.what, grade: certain, span: at})
		}
	}
	return found
}

// shortestPart is how much of a value must be left beside the "…" of a cut.
const shortestPart = 6

// starts finds the value, also across line breaks, and its start before a cut.
func (v knownValue) starts(text string) (found []span) {
	const lead, shortestWithinWord = 3, 12
	for from := 0; ; {
		next := strings.Index(text[from:], v.text[:lead])
		if next < 0 {
			return found
		}
		start := from + next
		end, matched := start, 0
		for ; end < len(text) && matched < len(v.text); end++ {
			if text[end] == v.text[matched] {
				matched++
			} else if text[end] != '\n' && text[end] != '\r' {
				break
			}
		}
		inWord := start > 0 && isAlphanumeric(text[start-1]) || end < len(text) && isAlphanumeric(text[end])
		isWhole := matched == len(v.text) && (matched >= shortestWithinWord || !inWord)
		from = start + 1
		if isWhole || matched >= shortestPart && strings.HasPrefix(text[end:], "…") {
			found, from = append(found, span{start, end}), end
		}
	}
}

// ends finds the value's end after a cut.
func (v knownValue) ends(text string) (found []span) {
	for from := 0; ; {
		cut := strings.Index(text[from:], "…")
		if cut < 0 {
			return found
		}
		from += cut + len("…")
		for size := len(v.text) - 1; size >= shortestPart; size-- {
			if strings.HasPrefix(text[from:], v.text[len(v.text)-size:]) {
				found = append(found, span{from, from + size})
				break
			}
		}
	}
}
