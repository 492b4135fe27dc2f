package shell

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// relays pass a program's output on. The pipes are our own, since exec's would make Wait wait for
// every process that holds one.
type relays struct {
	running sync.WaitGroup
	over    atomic.Bool
	// streams, if any, take what is written after finish, in the order of start's writers.
	streams [2]*os.File
	// unwritten is why output could not be passed on, unless its reader had simply gone.
	unwritten atomic.Pointer[error]
}

// start starts cmd with its output and its errors going to the two writers. Given only one, both
// share a pipe, which keeps their order.
func (r *relays) start(cmd *exec.Cmd, writers ...io.Writer) error {
	for i, to := range writers {
		from, pipe, err := os.Pipe()
		if err != nil {
			return err
		}
		defer pipe.Close()
		cmd.Stderr = pipe
		if i == 0 {
			cmd.Stdout = pipe
		}
		r.running.Go(func() { r.relay(from, to, r.streams[i]) })
	}
	return cmd.Start()
}

// finish is for when the program has ended. It returns once the output has been passed on.
func (r *relays) finish() {
	r.over.Store(true)
	r.running.Wait()
}

// relay stops when its reader has gone, which the program then learns from its own pipe, or soon
// after the program is over. What the program left running may then still write to the stream.
func (r *relays) relay(from *os.File, to io.Writer, stream *os.File) {
	defer from.Close()
	buf := make([]byte, 1<<20) // one read empties the largest pipe
	var last time.Time
	for {
		if last.IsZero() && r.over.Load() {
			last = time.Now().Add(grace / 4)
		}
		_ = from.SetReadDeadline(time.Now().Add(grace / 8))
		n, err := from.Read(buf)
		if n > 0 {
			_, err = to.Write(buf[:n])
			if err != nil && !readerGone(err) {
				r.unwritten.Store(&err)
			}
		}
		if err != nil && !os.IsTimeout(err) {
			return
		}
		if !last.IsZero() && time.Now().After(last) {
			break
		}
	}
	if stream != nil {
		KeepCopying(from, stream)
	}
}

// KeepCopying leaves a process behind that copies from one file to the other until the first ends.
// Without one, a job that writes to the first would die of it once we are gone.
func KeepCopying(from, to *os.File) {
	cmd := exec.Command("cat")
	cmd.Stdin, cmd.Stdout, cmd.Dir = from, to, "/"
	_ = Detach(cmd) // where there is no cat, as on Windows, the job's writes fail
}
