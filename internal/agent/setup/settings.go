package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

// format edits one kind of settings file as text, so that every other byte stays.
type format interface {
	decode(text string) (tree, error)
	// serversKey is the top-level key that holds the MCP servers.
	serversKey() string
	// blank is a file with no settings.
	blank() string
	addServer(text string, s server) (string, error)
	addHook(text string, h hook) (string, error)
	// remove takes out what is unwanted, and whatever that leaves empty.
	remove(text string, what unwanted) (string, error)
}

// unwanted is what of ours has to leave a file.
type unwanted struct {
	server bool
	hook   func(command string) bool
}

// settings is one of an agent's files, and what of ours belongs in it.
type settings struct {
	path   string
	format format
	hooks  []hook
	server *server

	// data is nil if there is no such file.
	data []byte
	tree tree
	// ownServer says that the file's server is as an earlier setup wrote it.
	ownServer bool
}

func (s *settings) load() (err error) {
	if s.data, err = readIfThere(s.path); err != nil {
		return err
	}
	if s.tree, err = s.format.decode(textfile.Read(s.data)); err != nil {
		return fmt.Errorf("%s does not parse: %w; nothing was changed. Mend it and run this again", s.path, err)
	}
	return nil
}

func (s settings) serverIn(t tree) any { return t.at(s.format.serversKey(), serverName) }

// holds reports whether the file's server is, in every key, what setup writes for this one.
func (s settings) holds(entry server) bool {
	text, _ := s.format.addServer("", entry)
	written, _ := s.format.decode(text)
	return reflect.DeepEqual(s.serverIn(written), s.serverIn(s.tree))
}

// serverCameWith reports whether the file's server was written together with one of these hooks.
func (s settings) serverCameWith(hooks []string, agent string, runner Runner) bool {
	var entry server
	data, _ := json.Marshal(s.serverIn(s.tree))
	if s.server == nil || json.Unmarshal(data, &entry) != nil || len(entry.Args) == 0 {
		return false
	}
	return s.holds(entry) && slices.ContainsFunc(hooks, func(command string) bool {
		command = strings.TrimSuffix(command, neverFails)
		return command == entry.hookCommand(agent, runner) || command == entry.hookCommand(agent, posixShell)
	})
}

// add puts in what is not there yet, and replaces what an earlier setup wrote for another program
// or store. A server that the user has written or tuned stays.
func (s settings) add(text string) (_ string, err error) {
	stale := func(command string) bool {
		return len(s.hooks) > 0 && isOurHook(command) && command != s.hooks[0].command
	}
	if text, err = s.format.remove(text, unwanted{s.ownServer && !s.holds(*s.server), stale}); err != nil {
		return "", err
	}
	present, err := s.format.decode(text)
	if err == nil && s.server != nil && s.serverIn(present) == nil {
		text, err = s.format.addServer(text, *s.server)
	}
	for _, h := range s.hooks {
		if err == nil && len(ourHooksIn(present.at("hooks", h.event))) == 0 {
			text, err = s.format.addHook(text, h)
		}
	}
	if added, _ := s.format.decode(text); err == nil && !s.isComplete(added) {
		err = errors.New("it is laid out in a way in which our entries would not be read")
	}
	return text, err
}

func (s settings) isComplete(t tree) bool {
	lacks := func(h hook) bool { return len(ourHooksIn(t.at("hooks", h.event))) == 0 }
	return (s.server == nil || s.serverIn(t) != nil) && !slices.ContainsFunc(s.hooks, lacks)
}

func (s settings) strip(text string) (string, error) {
	ours := func(command string) bool { return len(s.hooks) > 0 && isOurHook(command) }
	return s.format.remove(text, unwanted{s.server != nil, ours})
}

// edited reads the result of an edit back, and refuses it unless all that is not ours is the same.
func (s settings) edited(data []byte, edit func(string) (string, error)) ([]byte, error) {
	return textfile.Edit(data, func(text string) (string, error) {
		text, err := edit(text)
		if err != nil {
			return "", err
		}
		if after, err := s.format.decode(text); err != nil || !after.sameButForOurs(s.tree, s.format.serversKey()) {
			return "", errors.New("it is laid out in a way that cannot be edited without changing other settings")
		}
		return text, nil
	})
}

// installation plans the file. fresh says that setup has not been run here.
func (s settings) installation(fresh bool) (file File, err error) {
	file = File{Path: s.path, before: s.data}
	if file.Content, err = s.add(""); err != nil {
		return file, err
	}
	file.after, err = s.edited(s.data, s.add)
	if err != nil || !fresh {
		return file, err
	}
	stripped, err := s.edited(file.after, s.strip)
	file.backup = backupOf(s.path, stripped)
	if s.data != nil && (len(stripped) == 0 || !bytes.Equal(stripped, s.data)) {
		file.backup.original = s.data
	}
	return file, err
}

func (s settings) removal() (file File, err error) {
	file = File{Path: s.path, before: s.data, after: s.data}
	stripped, err := s.edited(s.data, s.strip)
	if err != nil || bytes.Equal(stripped, s.data) {
		return file, err
	}
	if left, _ := s.format.decode(textfile.Read(stripped)); len(left.ourHooks()) > 0 || (s.server != nil && s.serverIn(left) != nil) {
		return file, errors.New("our entries are written in a way that cannot be taken out safely")
	}
	file.after, file.backup = stripped, backupOf(s.path, stripped)
	_, notLink := os.Readlink(s.path)
	if original, err := safefile.Read(file.backup.path); err == nil {
		file.after = original
	} else if len(stripped) == 0 && notLink != nil {
		file.after = nil
	} else if len(stripped) == 0 {
		file.after = []byte(s.format.blank())
	}
	return file, nil
}

// remarks tells the user of a server entry that was left as it is, although it is not what we would write.
func (s settings) remarks() []string {
	entry := s.serverIn(s.tree)
	if s.server == nil || s.ownServer || entry == nil {
		return nil
	}
	if commandOf(entry) == s.server.Command && fmt.Sprint(asObject(entry)["args"]) == fmt.Sprint(s.server.Args) {
		return nil
	}
	return []string{fmt.Sprintf("%s already has a fieldnotes server, which was kept. If it is out of date, make it run: %s %s", s.path, s.server.Command, strings.Join(s.server.Args, " "))}
}

// withLineEnds gives new lines the line ends of the text that they go into.
func withLineEnds(lines, text string) string {
	return strings.ReplaceAll(lines, "\n", textfile.LineEnd(text))
}

// appendLines adds lines at the end, on a line of their own.
func appendLines(text, lines string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines = "\n" + lines
	}
	return text + withLineEnds(lines, text)
}
