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

// interval is a period that a calendar can express. Timers go by the calendar, because only
// then do systemd and launchd make up for a run that was missed.
type interval time.Duration

func parseInterval(text string) (interval, error) {
	period, err := time.ParseDuration(text)
	if named, ok := map[string]time.Duration{"hourly": time.Hour, "daily": day, "1d": day, "weekly": week, "7d": week, "1w": week}[text]; ok {
		period, err = named, nil
	}
	divides := func(whole, unit time.Duration) bool { return period > 0 && period%unit == 0 && whole%period == 0 }
	if err != nil || (!divides(time.Hour, time.Minute) && !divides(day, time.Hour) && period != week) {
		return 0, fmt.Errorf("--every %q does not fit a calendar; give minutes that divide an hour (15m), hours that divide a day (6h), 1d or 7d", text)
	}
	return interval(period), nil
}

// calendar is an interval as steps. A step of 0 means "only at 0", and of 1 "every one".
type calendar struct {
	minutes, hours int
	mondays        bool
}

func (i interval) calendar() calendar {
	switch period := time.Duration(i); {
	case period < time.Hour:
		return calendar{minutes: int(period / time.Minute), hours: 1}
	case period < day:
		return calendar{hours: int(period / time.Hour)}
	default:
		return calendar{mondays: period == week}
	}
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
