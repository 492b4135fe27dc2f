package terms

import (
	"strings"
	"testing"
)

// describe lists a text's terms, with volatile ones in brackets.
func describe(text string) string {
	a := New()
	var out []string
	for line := range Lines(text) {
		if line.Raw {
			continue
		}
		tokens := a.Tokens(nil, line.Text)
		for i := range tokens {
			term := a.Term(tokens[i].Term)
			for _, part := range tokens[i].Parts {
				term += "+" + a.Term(part)
			}
			out = append(out, term)
		}
	}
	return strings.Join(out, " ")
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Connections REFUSED":                               "connect refus",
		"Учётные записи, Straße, naïve, й":                  "учетн запис strass naiv й",
		"parseHTTPReply URLs v4.7.12 E0308":                 "parsehttprepli+pars+http+repli url v4.7.12+4.7.12 e0308",
		"证书过期ok":                                            "证 证书 书 书过 过 过期 期 ok",
		"\x1b[1;31mred\x1b[0m ^[[32mgreen [0m [30m] [35ms]": "red green 30m 35ms+ms",
		`{"msg":"one\ntwo\u001b[0m caf\u00e9"}`:             "msg one two cafe",
		`open "C:\new\table": no`:                           "open c new tabl no",
		`{"path":"C:\\new"}`:                                "path c new",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

// FTS5 splits at other ASCII characters, which would make its counts differ from ours.
func FuzzTermsAreSingleTokens(f *testing.F) {
	for _, seed := range []string{"a.b 1.2 ½ ℃ ㍿ \u037a", `"\ud83d\ude00\u0041\\"`, "x\xff\u0301 ก\u0e31", strings.Repeat("é", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		describe(text)
		a := New()
		for line := range Lines(text) {
			a.Tokens(nil, line.Text)
		}
		for id := range a.Len() {
			term := a.Term(ID(id))
			if term == "" || strings.ContainsFunc(term, func(r rune) bool { return r < 0x80 && r != '.' && !isDigit(byte(r)) && (r < 'a' || r > 'z') }) {
				t.Fatalf("%q gave the term %q", text, term)
			}
		}
	})
}

func TestFocusLosesNoMatch(t *testing.T) {
	for word := range strings.FieldsSeq("Dying dying skies using used going flies cries idly ugly happy hoping hopped ability ties aging eyes ели уши очереди") {
		a := New()
		want := a.Intern(Stem(Fold(word)))
		if a.Focus(); a.Sift(nil, word)[0].Term != want {
			t.Errorf("%s no longer matches %s", word, Stem(word))
		}
	}
}
