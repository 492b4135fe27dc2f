package schedule

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

// launchd is a macOS launch agent.
type launchd struct{ job }

const agentPlist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>StartCalendarInterval</key>
  <array>
%s  </array>
  <key>StandardOutPath</key><string>%[5]s</string>
  <key>StandardErrorPath</key><string>%[5]s</string>
</dict>
</plist>
`

func (l launchd) plan() ([]File, error) {
	dir, err := home()
	if err != nil {
		return nil, err
	}
	var words, env, times strings.Builder
	for _, word := range l.words {
		fmt.Fprintf(&words, "    <string>%s</string>\n", html.EscapeString(word))
	}
	for _, pair := range l.env {
		fmt.Fprintf(&env, "    <key>%s</key><string>%s</string>\n", pair[0], html.EscapeString(pair[1]))
	}
	for _, moment := range l.every.moments() {
		fmt.Fprintf(&times, "    <dict>%s</dict>\n", moment)
	}
	log := html.EscapeString(filepath.Join(dir, "Library", "Logs", l.name+".log"))
	return []File{{filepath.Join(dir, "Library", "LaunchAgents", l.name+".plist"), fmt.Sprintf(agentPlist, l.name, &words, &env, &times, log)}}, nil
}

// moments lists every start: launchd has wildcards, but no steps.
func (c calendar) moments() (moments []string) {
	field := func(key string, value int) string {
		return fmt.Sprintf("<key>%s</key><integer>%d</integer>", key, value)
	}
	switch {
	case c.minutes > 0:
		for minute := 0; minute < 60; minute += c.minutes {
			moments = append(moments, field("Minute", minute))
		}
	case c.hours == 1:
		moments = append(moments, field("Minute", 0))
	case c.mondays:
		moments = append(moments, field("Weekday", 1)+field("Hour", 0)+field("Minute", 0))
	default:
		for hour := 0; hour < 24; hour += cmp.Or(c.hours, 24) {
			moments = append(moments, field("Hour", hour)+field("Minute", 0))
		}
	}
	return moments
}

func (l launchd) domain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func (l launchd) control(verb string) error {
	_, err := l.run("", "launchctl", verb, l.domain()+"/"+l.name)
	return err
}

func (l launchd) install(files []File) error {
	if err := writeFiles(files); err != nil {
		return err
	}
	_ = l.control("bootout") // fails unless an earlier one is loaded
	if _, err := l.run("", "launchctl", "bootstrap", l.domain(), files[0].Path); err != nil {
		return fmt.Errorf("%s is written, but not loaded: %w; run this again in a desktop session, or use --with cron", files[0].Path, err)
	}
	return nil
}

func (l launchd) find() ([]File, error) { return present(l.plan()) }

func (l launchd) remove(files []File) error {
	if err := l.control("bootout"); err != nil {
		l.ws.Warnf("%v", err)
	}
	return removeFiles(files...)
}

func (l launchd) note() string {
	if l.control("print") != nil {
		return "The agent is not loaded; `fieldnotes schedule install --with launchd` loads it."
	}
	return "Changes appear in ~/Library/Logs/" + l.name + ".log."
}
