package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/plain"
)

// untickSteps lets the person leave steps out of the note that is made of a failure. One step needs no asking.
func (c *call) untickSteps(request *app.NewNote) error {
	r, err := failures.Get(c.ws, request.Failure)
	if err != nil {
		return err
	}
	request.Failure = r.ID // another failure may be the last by the time of the answer
	steps := r.StepsForNote()
	if len(steps) < 2 {
		return nil
	}
	fmt.Println(plain.Line(r.Title()))
	for i, step := range steps {
		fmt.Printf("  [x] %d  %s\n", i+1, plain.Line(step.Line()))
	}
	for answers := bufio.NewScanner(os.Stdin); ; {
		fmt.Print("Type the numbers of steps to leave out, or press Enter to keep all: ")
		if !answers.Scan() {
			fmt.Println()
			return errors.New("there was no answer, so no note was written")
		}
		var understood bool
		if request.LeftOut, understood = numbered(steps, answers.Text()); understood {
			return nil
		}
	}
}

func numbered(steps []failed.Step, answer string) (picked []failed.Step, understood bool) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(answer, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(steps) {
			return nil, false
		}
		picked = append(picked, steps[n-1])
	}
	return picked, true
}
