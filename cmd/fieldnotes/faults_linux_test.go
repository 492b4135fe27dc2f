package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// fullDisk runs a command with the home folder copied to a file system that is then filled up to
// all but some bytes, and copies the folder back afterwards.
const fullDisk = `set -e; here=$PWD
cp -a "$HOME" "$HOME.copy"
mount -t tmpfs -o size=4m none "$HOME" && cp -a "$HOME.copy/." "$HOME" && cd "$here"
cat /dev/zero >"$HOME/ballast" 2>/dev/null || truncate -s -%d "$HOME/ballast"
"$@" && code=0 || code=$?
cd / && rm -r "$HOME.copy" "$HOME/ballast" && cp -a "$HOME" "$HOME.copy" && umount "$HOME"
rm -r "$HOME" && mv "$HOME.copy" "$HOME"
exit $code`

func (u *user) onFullDisk() { u.onDiskWithRoom(0) }

func (u *user) onDiskWithRoom(bytes int) {
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", u.home).Run() != nil {
		u.Skip("this needs a mount namespace of its own")
	}
	u.under(fmt.Sprintf(fullDisk, bytes), "unshare", "-rm")
}

func TestFaultFullDiskRefusesAWriteAndLosesNothing(t *testing.T) {
	for _, kind := range writeKinds {
		t.Run(kind.name, func(t *testing.T) {
			u := newUser(t).atWork()
			result[struct{}](u, "", kind.command(u, "earlier")...)
			u.onFullDisk()
			u.refuses(kind, "no space left")
			u.proves(kind, "earlier")
		})
	}
}

func TestFaultFullDiskStillAnswersASearch(t *testing.T) {
	u := newUser(t).atWork()
	u.write("notes/new.md", "zebra\n"+strings.Repeat(filler, 20))
	u.env = append(u.env, "TMPDIR="+u.home)
	u.onFullDisk()
	if out := u.run("", "search", "zebra"); out.code != 0 || !strings.Contains(out.stdout, "new.md") {
		t.Errorf("%+v", out)
	}
}
