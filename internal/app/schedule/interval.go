package schedule

import (
	"fmt"
	"strconv"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// calendar is a period as steps. A step of 0 means "only at 0", and of 1 "every one". Timers go by
// the calendar, because only then do systemd and launchd make up for a run that was missed.
type calendar struct {
	minutes, hours int
	mondays        bool
}

func parseInterval(text string) (calendar, error) {
	period, err := time.ParseDuration(text)
	if named, ok := map[string]time.Duration{"hourly": time.Hour, "daily": day, "1d": day, "weekly": week, "7d": week, "1w": week}[text]; ok {
		period, err = named, nil
	}
	divides := func(whole, unit time.Duration) bool { return period > 0 && period%unit == 0 && whole%period == 0 }
	switch {
	case err != nil:
	case period == day || period == week:
		return calendar{mondays: period == week}, nil
	case divides(day, time.Hour):
		return calendar{hours: int(period / time.Hour)}, nil
	case divides(time.Hour, time.Minute):
		return calendar{minutes: int(period / time.Minute), hours: 1}, nil
	}
	const next = "give minutes that divide an hour (15m), hours that divide a day (6h), 1d or 7d"
	return calendar{}, fmt.Errorf("--every %q does not fit a calendar; %s", text, next)
}

// spell writes a step for cron or systemd, which differ in what a step starts from.
func spell(step int, zero, from string) string {
	switch step {
	case 0:
		return zero
	case 1:
		return "*"
	}
	return from + "/" + strconv.Itoa(step)
}
