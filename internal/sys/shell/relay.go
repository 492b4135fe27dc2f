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
		if cmd.Stderr = pipe; i == 0 {
			cmd.Stdout = pipe
		}
		r.running.Go(func() { r.relay(from, to) })
	}
	return cmd.Start()
}

// finish is for when the program has ended. It returns once the output has been passed on.
func (r *relays) finish() {
	r.over.Store(true)
	r.running.Wait()
}

// relay stops when its reader has gone, which the program then learns from its own pipe, or when
// the program is over and what it left running has fallen silent.
func (r *relays) relay(from *os.File, to io.Writer) {
	defer from.Close()
	buf := make([]byte, 64<<10)
	for {
		wasOver := r.over.Load()
		_ = from.SetReadDeadline(time.Now().Add(grace / 4))
		n, err := from.Read(buf)
		if n > 0 {
			if _, err = to.Write(buf[:n]); err != nil && !readerGone(err) {
				r.unwritten.Store(&err)
			}
		}
		if err != nil && (wasOver || !os.IsTimeout(err)) {
			return
		}
	}
}
