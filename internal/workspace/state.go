package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/trust"
	"fieldnotes/internal/text/jsonio"
)

// StateFile holds the AI switch.
const StateFile = "state.json"

// AI reports whether agents may use the store. It reads the switch anew on every call, so that
// running servers follow it.
func (ws *Workspace) AI() (bool, error) {
	path := ws.Path(StateFile)
	var state struct {
		AI *bool `json:"ai"`
	}
	data, err := safefile.Read(path)
	if err == nil {
		err = jsonio.Decode(data, &state)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return false, fault.Cannot("read the AI switch in "+path, err, "mend or delete the file")
	case state.AI != nil && !*state.AI:
		return false, nil
	}
	return ws.settingsAllowAI() || state.AI != nil && ws.switchIsOwn() == nil, nil
}

func (ws *Workspace) settingsAllowAI() bool { return ws.Settings.ai == nil || *ws.Settings.ai }

// switchIsOwn says why the switch may be a stranger's, who must not overrule "ai": false.
func (ws *Workspace) switchIsOwn() error {
	const what = `the settings have "ai": false, and `
	switch {
	case ws.stateIsTracked:
		return fmt.Errorf(what+"a switch that git tracks cannot overrule that; run `git rm --cached %s`", ws.Path(StateFile))
	case !ws.trusted():
		return trust.Refusal{Project: ws.project(), What: what + "this project's switch cannot overrule that"}
	}
	return nil
}

// SetAI lets agents use the store, or stops them. The state file keeps its other keys.
func (ws *Workspace) SetAI(ctx context.Context, on bool) error {
	if err := ws.switchIsOwn(); err != nil && on && !ws.settingsAllowAI() {
		return err
	}
	return ws.Write(ctx, func(files *exporter.Files) error {
		return files.Update(StateFile, func(old []byte) ([]byte, error) { return withAI(old, on) })
	})
}

func withAI(old []byte, on bool) ([]byte, error) {
	var state map[string]json.RawMessage
	if old != nil {
		if err := jsonio.Decode(old, &state); err != nil {
			return nil, fmt.Errorf("%w; mend or delete the file", err)
		}
	}
	if state == nil {
		state = map[string]json.RawMessage{}
	}
	state["ai"] = json.RawMessage(strconv.FormatBool(on))
	return jsonio.MarshalIndent(state, "")
}
