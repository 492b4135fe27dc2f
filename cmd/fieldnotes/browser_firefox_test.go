//go:build browser

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// firefox is driven through Marionette, its built-in WebDriver: JSON messages on a socket, each after its length.
type firefox struct {
	conn    net.Conn
	replies *bufio.Reader
}

// With port 0, Firefox picks one and writes it into the profile. Offline, it reaches nothing but loopback.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("services.settings.server", "data:,");
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("focusmanager.testmode", true);
`

func (u *user) startFirefox() *firefox {
	u.Helper()
	profile := u.TempDir()
	u.must(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o644))
	cmd := exec.Command(cmp.Or(os.Getenv("FIREFOX"), "firefox-esr"),
		"--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}
	u.must(cmd.Start())
	f := &firefox{}
	u.Cleanup(func() {
		// Asked to quit, it ends its other processes too, which would go on writing in the profile.
		if f.conn == nil || f.call("Marionette:Quit", struct{}{}, nil) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(2 * time.Minute); f.conn == nil; time.Sleep(50 * time.Millisecond) {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		if time.Now().After(deadline) {
			u.Fatalf("Firefox does not listen: %v", err)
		}
	}
	f.replies = bufio.NewReader(f.conn)
	u.must(f.conn.SetDeadline(time.Now().Add(4 * time.Minute)))
	u.must(f.read(new(json.RawMessage))) // its greeting
	u.must(f.call("WebDriver:NewSession", struct{}{}, nil))
	return f
}

func (f *firefox) read(message any) error {
	var size int64
	if _, err := fmt.Fscanf(f.replies, "%d:", &size); err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(f.replies, size))
	return cmp.Or(err, json.Unmarshal(data, message))
}

func (f *firefox) call(command string, arguments, value any) error {
	data, err := json.Marshal([]any{0, 1, command, arguments})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(data), data); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.read(&[]any{nil, nil, &failure, &struct{ Value any }{value}}); err != nil || failure.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
}

func (f *firefox) execute(script string, value any) error {
	return f.call("WebDriver:ExecuteScript", map[string]string{"script": script}, value)
}

func (f *firefox) open(url string) error {
	return f.call("WebDriver:Navigate", map[string]string{"url": url}, nil)
}

func (f *firefox) run(script string) error { return f.execute(script, nil) }

func (f *firefox) text(expression string) (text string, err error) {
	err = f.execute("return "+expression, &text)
	return text, err
}

func (f *firefox) click(selector string) error {
	var element map[string]string
	err := f.call("WebDriver:FindElement", map[string]string{"using": "css selector", "value": selector}, &element)
	for _, id := range element {
		err = f.call("WebDriver:ElementClick", map[string]string{"id": id}, nil)
	}
	return err
}

func (f *firefox) press(keys string) error {
	type action struct {
		Type  string `json:"type"`
		Value string `json:"value"`
	}
	keyboard := struct {
		Type    string   `json:"type"`
		ID      string   `json:"id"`
		Actions []action `json:"actions"`
	}{Type: "key", ID: "keyboard"}
	codes := strings.NewReplacer(kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.ArrowDown, "\ue015")
	for _, key := range codes.Replace(keys) {
		keyboard.Actions = append(keyboard.Actions, action{"keyDown", string(key)}, action{"keyUp", string(key)})
	}
	return f.call("WebDriver:PerformActions", map[string][]any{"actions": {keyboard}}, nil)
}

func (f *firefox) insert(text string) error {
	return f.run(fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}
