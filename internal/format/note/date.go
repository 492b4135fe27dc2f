package note

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

const dateLayout = time.DateOnly

// IsDate reports whether text is a real day written YYYY-MM-DD.
func IsDate(text string) bool {
	_, err := time.Parse(dateLayout, text)
	return err == nil
}

// SortDate returns date if it is a real day, else "", which sorts before every day.
func SortDate(date string) string {
	if IsDate(date) {
		return date
	}
	return ""
}

// ParseDate returns the day that text names as YYYY-MM-DD, dropping any time of day. It does
// not guess between day and month.
func ParseDate(text string) (string, error) {
	if IsDate(text) {
		return text, nil
	}
	parts := dateParts(text)
	read := func(layouts ...string) string {
		for _, layout := range layouts {
			count := min(strings.Count(layout, " ")+1, len(parts))
			if day, err := time.Parse(layout, strings.Join(parts[:count], " ")); err == nil {
				return day.Format(dateLayout)
			}
		}
		return ""
	}
	if day := read("2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2006 January 2"); day != "" {
		return day, nil
	}
	dayFirst, monthFirst := read("2 1 2006"), read("1 2 2006")
	switch {
	case dayFirst == "" && monthFirst == "":
		return "", fmt.Errorf("%q is not a date; write YYYY-MM-DD", text)
	case dayFirst == "":
		return monthFirst, nil
	case monthFirst == "" || monthFirst == dayFirst:
		return dayFirst, nil
	}
	return "", fmt.Errorf("%q is ambiguous; write %s or %s", text, dayFirst, monthFirst)
}

var weekdays = []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// dateParts returns the numbers and month names in text, without weekdays, "T" or "rd".
func dateParts(text string) []string {
	var parts []string
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) && (r > unicode.MaxASCII || !unicode.IsLetter(r)) }) {
		if letter := strings.IndexFunc(field, unicode.IsLetter); letter > 0 {
			field = field[:letter]
		}
		if len(field) < 3 || !slices.Contains(weekdays, strings.ToLower(field[:3])) {
			parts = append(parts, field)
		}
	}
	return parts
}
