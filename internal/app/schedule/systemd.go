package schedule

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fieldnotes/internal/text/plain"
)

// systemd is a user timer and its service.
type systemd struct{ job }

const serviceUnit = `[Unit]
Description=Check the patches of a fieldnotes store

[Service]
Type=oneshot
%sExecStart=%s
`

const timerUnit = `[Unit]
Description=Check the patches of a fieldnotes store on a timer

[Timer]
OnCalendar=%s
Persistent=true

[Install]
WantedBy=timers.target
`

func (s systemd) plan() ([]File, error) {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		own, err := home()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(own, ".config")
	}
	var words []string
	if strings.ContainsAny(s.words[0], `"'\$`) {
		words = []string{"/usr/bin/env"} // systemd takes these in an argument, but not in a program's name
	}
	for _, word := range s.words {
		words = append(words, unitWord(strings.ReplaceAll(word, "$", "$$")))
	}
	var env strings.Builder
	for _, pair := range s.env {
		env.WriteString("Environment=" + unitWord(pair[0]+"="+pair[1]) + "\n")
	}
	c := s.every
	when := fmt.Sprintf("*-*-* %s:%s:00", spell(c.hours, "00", "00"), spell(c.minutes, "00", "00"))
	if c.mondays {
		when = "Mon " + when
	}
	base := filepath.Join(dir, "systemd", "user", s.name)
	return []File{
		{base + ".service", fmt.Sprintf(serviceUnit, env.String(), strings.Join(words, " "))},
		{base + ".timer", fmt.Sprintf(timerUnit, when)},
	}, nil
}

func unitWord(word string) string {
	if plain.ShellWord(word) == word {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
}

func (s systemd) control(words ...string) error {
	_, err := s.run("", append([]string{"systemctl", "--user"}, words...)...)
	return err
}

func (s systemd) timer() string { return s.name + ".timer" }

func (s systemd) install(files []File) error {
	if err := writeFiles(files); err != nil {
		return err
	}
	err := s.control("daemon-reload")
	if err == nil {
		err = s.control("enable", "--now", s.timer())
	}
	if err != nil {
		return fmt.Errorf("the units are in %s, but the timer is not running: %w; run this again in a login session, or use --with cron", filepath.Dir(files[0].Path), err)
	}
	return nil
}

func (s systemd) find() ([]File, error) { return present(s.plan()) }

func (s systemd) remove(files []File) error {
	stopped := s.control("disable", "--now", s.timer())
	if err := removeFiles(files...); err != nil {
		return err
	}
	if stopped == nil {
		stopped = s.control("daemon-reload")
	}
	if stopped != nil {
		s.ws.Warnf("the units are removed, but %v", stopped)
	}
	return nil
}

func (s systemd) note() string {
	if s.control("is-active", "--quiet", s.timer()) != nil {
		return "The timer is not running; `systemctl --user enable --now " + s.timer() + "` starts it."
	}
	return "Changes appear in `journalctl --user -u " + s.name + "`. To run while you are logged out, it needs `loginctl enable-linger`."
}
