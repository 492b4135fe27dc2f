package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Wiring is how one agent is connected to us, as seen from the working folder.
type Wiring struct {
	Agent string `json:"agent"`
	// Installed says that the agent's program is on PATH.
	Installed bool `json:"installed"`
	// Wired says that its settings have entries of ours. File is the one with the hooks.
	Wired bool   `json:"wired"`
	File  string `json:"file,omitempty"`
	// Program is what the entries start, or the first such that is missing.
	Program       string `json:"program,omitempty"`
	ProgramExists bool   `json:"program_exists"`
	// LastHook is when a hook of the agent's last fired for the store, if one ever did.
	LastHook *time.Time `json:"last_hook"`
	// Problem says what is wrong, and what to do.
	Problem string `json:"problem,omitempty"`
}

// Diagnosis is the doctor's, with how each agent is wired.
type Diagnosis struct {
	app.Diagnosis
	Agents []Wiring `json:"agents"`
}

// Doctor is app.Doctor, and counts an agent's broken wiring among what needs the operator.
func Doctor(ctx context.Context, ws *workspace.Workspace) (Diagnosis, error) {
	found, err := app.Doctor(ctx, ws)
	d := Diagnosis{found, Wirings(ws)}
	for _, w := range d.Agents {
		if w.Problem != "" {
			d.Concern("trouble with " + w.Agent)
		}
	}
	return d, err
}

// Wirings returns the agents that are installed or wired. It starts none of them.
func Wirings(ws *workspace.Workspace) []Wiring {
	found := []Wiring{}
	for _, a := range agents {
		if w := a.wiring(ws); w.Installed || w.Wired || w.Problem != "" {
			found = append(found, w)
		}
	}
	return found
}

func (a Dialect) wiring(ws *workspace.Workspace) Wiring {
	w := Wiring{Agent: a.name, Installed: canStart(a.name)}
	for _, place := range a.places(ws.WorkDir) {
		installed, err := setup.Inspect(setup.Request{Events: a.events()}, a.settings(place))
		if err != nil && w.Installed {
			w.Problem = err.Error()
			return w
		}
		if err != nil || !installed.Hooked {
			continue
		}
		w.Wired, w.File, w.LastHook = true, installed.File, a.lastHook(ws, installed.Flags)
		for _, w.Program = range installed.Programs {
			w.ProgramExists = canStart(w.Program)
			if !w.ProgramExists {
				break
			}
		}
		again := fmt.Sprintf("run `fieldnotes setup %s` in %s", a.name, place.Base)
		if place.User {
			again = fmt.Sprintf("run `fieldnotes setup %s --user`", a.name)
		}
		if w.Program != "" && !w.ProgramExists {
			w.Problem = fmt.Sprintf("its settings start %s, which is not there; %s", w.Program, again)
		} else if !installed.Complete {
			w.Problem = "the server or some hooks are missing or out of date; " + again
		}
		break
	}
	return w
}

// places returns where settings that concern a folder may be, the nearest first.
func (a Dialect) places(dir string) (places []setup.Place) {
	home, _ := os.UserHomeDir()
	for _, base := range slices.Compact([]string{dir, cmp.Or(git.WorkTree(dir), dir)}) {
		if !a.userOnly && base != "" && base != home {
			places = append(places, setup.Place{Base: base})
		}
	}
	if home != "" {
		places = append(places, setup.Place{Base: home, User: true})
	}
	return places
}

func canStart(program string) bool {
	if strings.HasPrefix(program, "~") {
		program = workspace.Expand(program, "")
	}
	_, err := exec.LookPath(program)
	return err == nil
}

// stamp is the file whose time is that of the agent's last hook for a store, or "". It is in the
// cache folder, because a hook also fires where the store is read-only or switched off.
func (a Dialect) stamp(store string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte(safefile.Real(store)))
	return filepath.Join(cache, "fieldnotes", "hooks", fmt.Sprintf("%s-%.12x", a.name, sum))
}

// NoteHook records that a hook has fired. It reports nothing: without the stamp, the doctor only knows less.
func (a Dialect) NoteHook(ws *workspace.Workspace) {
	if stamp := a.stamp(ws.Dir); stamp != "" && ws.Exists() && os.Chtimes(stamp, time.Time{}, ws.Now()) != nil {
		_, _ = safefile.Claim(stamp, nil, 0o700)
	}
}

// lastHook looks at the store that the hooks' flags name, or else at the open one.
func (a Dialect) lastHook(ws *workspace.Workspace, flags []string) *time.Time {
	store := ws.Dir
	if at := slices.Index(flags, "--store"); at >= 0 && at+1 < len(flags) {
		store = ws.Abs(flags[at+1])
	}
	info, err := os.Stat(a.stamp(store))
	if err != nil {
		return nil
	}
	return new(info.ModTime().Truncate(time.Second))
}
