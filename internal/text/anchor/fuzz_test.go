package anchor

import (
	"testing"
	"unicode/utf8"
)

func FuzzQuoteIsPlacedWhereItStandsOrNowhere(f *testing.F) {
	f.Add("East: restart nightly.\nWest: ", "restart nightly", ".\n", "East: Restart  nightly.")
	f.Add("İ e\u0301 “", "É", "” 。", "i é 'é'")
	f.Fuzz(func(t *testing.T, before, quote, after, edited string) {
		if quote == "" || !utf8.ValidString(before) || !utf8.ValidString(quote) || !utf8.ValidString(after) || !utf8.ValidString(edited) {
			return
		}
		text, span := NewText(before+quote+after), Span{len(before), len(before) + len(quote)}
		selector := text.Select(span, text.All(), ContextSize)
		selector.Counts = text.Count(selector)
		twins := text.Find(selector.Prefix+selector.Quote+selector.Suffix, text.All())
		if got, how := text.Place(selector, text.All()); len(twins) == 1 && (got != span || how != Exact) {
			t.Errorf("%+v is placed at %v (%s), not %v", selector, got, how, span)
		}
		later := NewText(edited)
		if got, how := later.Place(selector, later.All()); how != Orphaned && !utf8.ValidString(edited[got.Start:got.End]+later.Sentence(got)) {
			t.Errorf("%+v is placed within a character of %q: %v", selector, edited, got)
		}
	})
}
