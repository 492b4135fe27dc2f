// Package anchor finds a quoted passage again after the text around it has been edited. When in
// doubt it finds nothing: a wrong place is worse than none.
//
// A selector holds the quote and 32 characters on each side, never an offset; a passage with a perfect twin
// gets as many more as tell it apart. A match needs the quote's word boundaries, as a reader sees them, and some of
// that context; a long quote is its own context. When one of several lookalikes has gone, the selector does not
// move to another, nor to a list item with another label.
//
// A selector of ours also records how often its parts occurred, a digest of its sentence, and how alike its
// likest repeat was. One without those, such as umtool's, is judged by its context alone, and so more strictly.
// Nothing can tell a sentence that was moved from one that was deleted and written again.
package anchor
