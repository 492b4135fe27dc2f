package output

import (
	"strings"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// Volatile reports, for each token of a line, whether it would differ the next time that the same
// message is logged: times, dates, hosts, process ids, addresses and random identifiers. A Windows
// status code never does. It appends to dst.
func Volatile(dst []bool, line string, tokens []terms.Token) []bool {
	base := len(dst)
	for range tokens {
		dst = append(dst, false)
	}
	marks := dst[base:]
	for i := 0; i < len(tokens); {
		end := runEnd(line, tokens, i)
		if end == i {
			i++
			continue
		}
		if isVolatileRun(line, tokens, i, end) {
			for j := i; j < end; j++ {
				marks[j] = true
			}
			markDateWords(marks, tokens, i, end)
			markHost(marks, line, tokens, end)
		}
		i = end
	}
	return dst
}

// runEnd returns the end of the run of numbers joined by single marks, like 04:10:22.311, that
// starts at token from.
func runEnd(line string, tokens []terms.Token, from int) int {
	if !startsWithDigit(tokens[from]) && tokens[from].Shape != terms.Hex {
		return from
	}
	end := from + 1
	for ; end < len(tokens); end++ {
		last, next := tokens[end-1], tokens[end]
		joined := next.Start == last.End+1 && strings.IndexByte(":-./,+", line[last.End]) >= 0
		if !joined || (!startsWithDigit(next) && !isShortHex(next.Text) && next.Shape != terms.Hex) {
			break
		}
	}
	return end
}

func isVolatileRun(line string, tokens []terms.Token, from, end int) bool {
	first := tokens[from]
	run := line[first.Start:tokens[end-1].End]
	count := end - from
	const longestCode = 5 // ports, status codes and errno values
	switch {
	case count >= 4, count > 1 && strings.Contains(run, ":"):
		return true // an address, a UUID, a time
	case count == 3:
		return true // a date
	case first.Shape == terms.Number && strings.Contains(first.Text, "."):
		// An address, a date or a measurement, but not version 4.7.12.
		dots := strings.Count(first.Text, ".")
		return dots > 2 || strings.IndexByte(first.Text, '.') > 3 || (dots == 1 && len(first.Text) > longestCode)
	case count == 2 && len(run) == len("03-17") && run[2] == '-':
		return true
	case first.Shape == terms.Hex, first.Shape == terms.Number && len(first.Text) > longestCode:
		return true
	case first.Shape != terms.Number:
		return false
	}
	bracketed := first.Start > 0 && line[first.Start-1] == '[' && strings.HasPrefix(line[first.End:], "]")
	return bracketed || (from > 0 && isProcessLabel(tokens[from-1].Text)) || (from > 0 && isDateWord(tokens[from-1].Text) && len(first.Text) <= 4)
}

// markDateWords extends a mark over the month, weekday, zone and bare numbers beside a time.
func markDateWords(marks []bool, tokens []terms.Token, from, end int) {
	for i := from - 1; i >= 0 && isDateWord(tokens[i].Text); i-- {
		marks[i] = true
	}
	for i := end; i < len(tokens) && isDateWord(tokens[i].Text); i++ {
		marks[i] = true
	}
}

// markHost marks the host in syslog's "TIME HOST PROGRAM[PID]:", given the token after the time.
func markHost(marks []bool, line string, tokens []terms.Token, after int) {
	if after == len(tokens) {
		return
	}
	start := int(tokens[after].Start)
	host, rest, _ := strings.Cut(plain.Head(line[start:], 200), " ")
	if program, _, _ := strings.Cut(rest, " "); line[start-1] != ' ' || !strings.HasSuffix(program, "]:") {
		return
	}
	for i := after; i < len(tokens) && int(tokens[i].Start) < start+len(host); i++ {
		marks[i] = true
	}
}

func isDateWord(word string) bool {
	switch word {
	case "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
		"mon", "tue", "wed", "thu", "fri", "sat", "sun", "utc", "gmt", "am", "pm":
		return true
	}
	return false
}

func isProcessLabel(word string) bool {
	return word == "pid" || word == "ppid" || word == "tid" || word == "goroutine"
}

func startsWithDigit(t terms.Token) bool { return t.Text != "" && isDigit(t.Text[0]) }

func isShortHex(word string) bool {
	return (len(word) == 2 || len(word) == 4) && strings.Trim(word, "0123456789abcdef") == ""
}
