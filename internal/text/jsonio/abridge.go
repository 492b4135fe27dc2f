package jsonio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

// Abridge reads JSON of any length, and keeps of each string at most its first and last keep bytes.
// It cuts between lines where it can. JSON within a string stays whole too, if the cut lies in one of
// its own strings. What is left may have limit bytes.
func Abridge(input io.Reader, keep, limit int) ([]byte, error) {
	var out []byte
	var text *plain.EndsBuffer // nil outside a string
	size, backslashes := 0, 0
	for reader := bufio.NewReaderSize(input, 64<<10); len(out) <= limit; {
		piece, err := reader.ReadSlice('"')
		piece, quoted := bytes.CutSuffix(piece, []byte(`"`))
		if rest := bytes.TrimRight(piece, `\`); len(rest) > 0 {
			backslashes = len(piece) - len(rest)
		} else {
			backslashes += len(piece)
		}
		if text == nil {
			out = append(out, piece...)
		} else {
			size += len(piece)
			_, _ = text.Write(piece) // never fails
		}
		switch {
		case errors.Is(err, io.EOF):
			return out, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		case !quoted:
			continue
		case text == nil:
			out, text, size = append(out, '"'), &plain.EndsBuffer{Head: keep, Tail: keep}, 0
		case backslashes%2 == 1:
			size++
			_, _ = text.Write([]byte(`"`)) // never fails
		default:
			out, text = append(appendEnds(out, []byte(text.String()), keep, size), '"'), nil
		}
		backslashes = 0
	}
	return nil, fmt.Errorf("it is larger than %d MiB even without the middle of its long texts", limit>>20)
}

// appendEnds adds a string that had size bytes. If kept has fewer, they are missing at gap.
func appendEnds(out, kept []byte, gap, size int) []byte {
	if len(kept) == size {
		return append(out, kept...)
	}
	head, tail := kept[:gap], kept[gap:]
	for _, canCut := range []func([]byte, int) bool{startsNewline, splitsNothing} {
		end, start := len(head)-1, 1
		for end > 0 && !canCut(head, end) {
			end--
		}
		for start < len(tail) && !canCut(tail, start) {
			start++
		}
		if end > 0 && start < len(tail) {
			return append(append(out, head[:end]...), tail[start:]...)
		}
	}
	return out
}

// startsEscapes is true of the first of some backslashes. No escape is open there, at any depth.
func startsEscapes(text []byte, at int) bool { return text[at] == '\\' && text[at-1] != '\\' }

func startsNewline(text []byte, at int) bool {
	return startsEscapes(text, at) && bytes.HasPrefix(bytes.TrimLeft(text[at:], `\`), []byte("n"))
}

func splitsNothing(text []byte, at int) bool {
	const reach = len(`\u0000`) - 1
	isClear := at >= reach && !bytes.Contains(text[at-reach:at], []byte(`\`))
	return startsEscapes(text, at) || isClear && utf8.RuneStart(text[at])
}
