// Package note is the Markdown note format: it reads every dialect and writes one.
//
// A file may describe many faults, and each is then a section that is found by itself. The headings tell
// where one ends:
//
//   - Symptom, Cause, Fix and their like are parts of one fault. They may be headings, labels ("**Fix:**")
//     or callouts.
//   - A heading is a part only if all its words say so. "How to fix it" is a part, and "How to fix DNS"
//     names a fault.
//   - A note with a symptom, fix, date or summary of its own stays whole, with up to seven other headings.
//     It is cut all the same if its headings have parts of their own, or its title promises many faults. A
//     patch is never cut.
//   - Headings such as Timeline, Links and "Step 2" do not make a file one of many faults.
//   - A category's heading goes with its first question. Text above the first fault is found under the
//     title.
//   - A symptom and a fix that repeat with no heading between them are separate faults.
//
// A fault's fix is the first of these that it has: a part with one of the usual names (Fix, Workaround,
// Solution), a part with another name for it (Mitigation), a heading that starts with such a name, or a
// tip.
package note
