package cli

import (
	"cmp"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress draws a bar on a terminal once an import has shown itself to be a long one.
type progress struct {
	// doing is the bar's label, if it is not an import.
	doing   string
	started time.Time
	bar     *progressbar.ProgressBar
}

func (p *progress) update(done, total int) {
	const patience = 300 * time.Millisecond
	switch {
	case done >= total:
		p.clear()
	case p.started.IsZero():
		p.started = time.Now()
	case p.bar != nil:
		_ = p.bar.Set(done) // a bar that cannot be drawn is no loss
	case time.Since(p.started) > patience && isTerminal(os.Stderr):
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(cmp.Or(p.doing, "Indexing")),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionThrottle(80*time.Millisecond))
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	*p = progress{doing: p.doing}
}
