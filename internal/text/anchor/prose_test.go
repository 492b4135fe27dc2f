package anchor

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var seed = flag.Uint64("seed", 1, "the seed of TestEditedProse")

func proseWords(t testing.TB) []string {
	data, err := os.ReadFile("testdata/opticks.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(data))
}

// trial is a text cut around a quote, so that the quote's true place is known after any edit.
type trial struct{ before, quote, after []string }

func (c trial) text() (*Text, Span) {
	before, quote := strings.Join(c.before, " ")+" ", strings.Join(c.quote, " ")
	return NewText(before + quote + " " + strings.Join(c.after, " ")), Span{len(before), len(before) + len(quote)}
}

// edited inserts, deletes or replaces a few words at most ten words from the quote, one to three
// times, and then leaves the quote, shouts it, rewrites it or deletes it with its surroundings.
func (c trial) edited(random *rand.Rand, supply []string) (_ trial, survives bool) {
	phrase := func(least, most int) []string {
		at := random.IntN(len(supply) - most)
		return supply[at : at+least+random.IntN(most-least+1)]
	}
	c = trial{slices.Clone(c.before), slices.Clone(c.quote), slices.Clone(c.after)}
	for range 1 + random.IntN(3) {
		distance, cut := random.IntN(10), random.IntN(4)
		if end := len(c.before) - distance; random.IntN(2) == 0 {
			c.before = slices.Replace(c.before, end-cut, end, phrase(0, 6)...)
		} else {
			c.after = slices.Replace(c.after, distance, distance+cut, phrase(0, 6)...)
		}
	}
	switch random.IntN(6) {
	case 0:
		c.quote[random.IntN(len(c.quote))] = "rewritten"
		return c, false
	case 1:
		return trial{c.before[:len(c.before)-random.IntN(10)], nil, c.after[random.IntN(10):]}, false
	case 2:
		c.quote = []string{strings.ToUpper(strings.Join(c.quote, "\n"))}
	}
	return c, true
}

func TestEditedProse(t *testing.T) {
	words := proseWords(t)
	const size, margin, trials = 1500, 60, 1500
	for counted, leastPercent := range map[bool]int{true: 95, false: 85} {
		random := rand.New(rand.NewPCG(*seed, 2))
		surviving, placed := 0, 0
		for range trials {
			at, length := margin+random.IntN(size-2*margin), 2+random.IntN(7)
			original := trial{words[:at], words[at : at+length], words[at+length : size]}
			text, span := original.text()
			s := text.Select(span, text.All(), ContextSize)
			if counted {
				s.Counts = text.Count(s)
			}
			changed, survives := original.edited(random, words[size:])
			text, truth := changed.text()
			span, how := text.Place(s, text.All())
			wrong := how != Orphaned && (span.Start > truth.End+1 || span.End < truth.Start-1 || (survives && span != truth))
			if wrong {
				t.Errorf("counted %t: %+v is placed (%s) at %q", counted, s, how, text.raw[max(0, span.Start-40):min(len(text.raw), span.End+40)])
			}
			if survives {
				surviving++
				if how != Orphaned {
					placed++
				}
			}
		}
		t.Logf("counted %t: placed %d of %d surviving quotes", counted, placed, surviving)
		if placed*100 < surviving*leastPercent {
			t.Errorf("counted %t: fewer than %d%% were placed", counted, leastPercent)
		}
	}
}

// BenchmarkPlace places 200 anchors in a document made of the prose's words in random order.
func BenchmarkPlace(b *testing.B) {
	words, random := proseWords(b), rand.New(rand.NewPCG(3, 4))
	document := func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		return text.String()
	}
	original := NewText(document(1 << 20))
	selectors := make([]Selector, 200)
	for i := range selectors {
		at := i * (len(original.raw) / len(selectors))
		at += strings.IndexByte(original.raw[at:], ' ') + 1
		selectors[i] = original.Select(Span{at, at + 25 + strings.IndexByte(original.raw[at+25:], ' ')}, original.All(), ContextSize)
		selectors[i].Counts = original.Count(selectors[i])
	}
	place := func(raw string, want How) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				text := NewText(raw)
				for _, s := range selectors {
					if _, how := text.Place(s, text.All()); how != want {
						b.Fatalf("%q is %s", s.Quote, how)
					}
				}
			}
		}
	}
	b.Run("substring-search", func(b *testing.B) {
		for b.Loop() {
			for _, s := range selectors {
				if !strings.Contains(original.raw, s.Quote) {
					b.Fatal("not found")
				}
			}
		}
	})
	b.Run("intact", place(original.raw, Exact))
	for _, megabytes := range []int{1, 2, 4} {
		b.Run(fmt.Sprintf("gone-%dMB", megabytes), place(document(megabytes<<20), Orphaned))
	}
}
