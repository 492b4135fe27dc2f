// Package patch is the checks file and its rules: which signs show that a local edit is in a
// code tree, what they say of a given tree, and how to derive them from a diff.
//
// # The verdict
//
// A target is full if it has every "contains" and no "not_contains", absent if it has no "contains", and
// otherwise partial. Upstream holds when there are upstream rules and all are met. The first row that fits
// decides.
//
//	a target is gone, upstream holds            UPSTREAMED
//	a target is gone                            UNKNOWN, target_gone
//	any partial, or some full and some absent   UNKNOWN, partial
//	all full, upstream holds too                UNKNOWN, conflict
//	all full                                    OK
//	all absent, upstream holds                  UPSTREAMED
//	all absent                                  MISSING
//
// Two things take an OK back. A sign within an unresolved merge conflict makes its target partial. And
// signs that match whole lines are held against the kept diff, so that upstream's own copy of a short line,
// somewhere else in the file, does not pass for the patch.
//
// # Derived signs
//
// They hold every added line, with only as much context as is needed. Each is tried against every mix of
// kept and lost changes, so losing any one change is never OK. A deletion's sign is the pair of lines that
// it brings together, so an edit to one of those raises a false alarm. Where indentation carries meaning,
// it is part of the signs. In a minified line, the signs are only the edited parts.
//
// # Applying
//
// A diff is merged with the text that it was made on. Without that text it is applied as patch(1) would: at
// any distance, and with up to two lines of context ignored at each end. It is refused if it then fits in
// several places.
package patch
