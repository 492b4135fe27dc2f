package schedule

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// cron is one line in the user's crontab, which ends in the job's name as a comment.
type cron struct{ job }

func (c cron) plan() ([]File, error) {
	line := c.shellLine()
	if strings.Contains(line, `\%`) || strings.Contains(line, `\\`) {
		return nil, errors.New("a path has a backslash that cron would misread; rename it, or use another scheduler")
	}
	when, weekday := c.every, "*"
	if when.mondays {
		weekday = "1"
	}
	// A bare % ends the command. Some crons leave the backslash in, so it stands outside the quotes.
	line = strings.ReplaceAll(line, "%", `'\%'`)
	return []File{{"crontab", fmt.Sprintf("%s %s * * %s %s # %s\n", spell(when.minutes, "0", "*"), spell(when.hours, "0", "*"), weekday, line, c.name)}}, nil
}

// read divides the crontab. One that cannot be read must never pass for an empty one, which
// would then replace it.
func (c cron) read() (ours, others string, err error) {
	table, err := c.run("", "crontab", "-l")
	if err != nil {
		if cause := strings.ToLower(err.Error()); !strings.Contains(cause, "no crontab") && !strings.Contains(cause, "no such file") {
			return "", "", fmt.Errorf("%w; the crontab is unchanged: check that cron is installed and that you may use it, or choose another --with", err)
		}
		return "", "", nil
	}
	for line := range strings.Lines(table) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		if strings.HasSuffix(line, " # "+c.name+"\n") {
			ours += line
		} else {
			others += line
		}
	}
	return ours, others, nil
}

func (c cron) replace(line string) error {
	ours, others, err := c.read()
	if err != nil || ours == line {
		return err
	}
	if _, err := c.run(others+line, "crontab", "-"); err != nil {
		return fmt.Errorf("%w; --print shows the line to add with `crontab -e`", err)
	}
	return nil
}

func (c cron) install(files []File) error { return c.replace(files[0].Content) }

func (c cron) remove([]File) error { return c.replace("") }

func (c cron) find() ([]File, error) {
	if program, _ := exec.LookPath("crontab"); program == "" {
		return nil, nil
	}
	ours, _, err := c.read()
	if ours == "" {
		return nil, err
	}
	return []File{{"crontab", ours}}, nil
}

func (c cron) note() string {
	return "cron mails the changes to you. A run that falls while the machine is off is lost."
}
