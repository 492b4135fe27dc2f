// Package search answers any text, from three words to a pasted log, with ranked documents.
//
// A paste is mostly noise, and its one telling line is seldom the first. So a search finds the lines that
// name the failure, and then takes four steps. Their constants are in model.go.
//
// # Candidates
//
// Posting lists are read rarest first, until a budget is spent. A document's row id carries its length
// class, so BM25 is approximated without reading a row. For a short query, the vocabulary is scanned for
// words that contain its words or, failing that, are one slip away. A one-line query is also looked for as
// written, and such a hit is never cut for one that lacks it.
//
// # Features
//
// Each candidate is compared with the query line by line. Each feature runs from 0 to 1.
//
//   - Same failure: a line that names the query's failure also names the note's.
//   - Same line: any line of the query is a line of the note.
//   - Quotation covered: the query has all of the failure that the note quotes.
//   - Failure covered: the note has the words of the query's failure, anywhere (BM25F).
//   - Lines covered: the same for any line. A short line that is fully covered beats a long one with a few
//     hits.
//   - Title covered: how much of the title the query has.
//   - Overlap: the weight that one query line and one note line share.
//
// A note's line is compared whole, and also by what it quotes: a message in backticks or quotes, a table's
// first cells, or an error code that stands alone. A note's length is not held against a line, so a
// thorough note loses nothing.
//
// # Model
//
// The score is the weighted sum of the features, with a bonus for a query that occurs as written. On equal
// evidence, notes come before other kinds of record, and live notes before retired ones.
//
// # Confidence
//
// The closest lines are aligned word by word. Each word is wording, a name (a path, a port, a quoted value)
// or a reason (an error's code or class). Any of these rules out confidence:
//
//   - The lines differ in their wording or their reason. For a line that ends in a colon, the next counts
//     too.
//   - They differ in a name that the note uses outside its quotation.
//   - They share only routine words, or only the system's text for an error.
//   - The shared line came along in pasted output, and does not name the failure in both texts.
//   - The hit rests on a guess at a typo.
//
// Otherwise a logistic model gives the odds that the hit is right. It weighs how much of each failure the
// other text has, how many telling words the lines share, and the lead over the best note on another
// failure.
package search
