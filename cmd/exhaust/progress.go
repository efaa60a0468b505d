package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/exhaust/exhaust/enumerate"
)

const (
	barDelay   = time.Second
	barRefresh = 200 * time.Millisecond
)

// A bar shows progress on stderr, if that is a terminal and nothing has been
// printed there for barDelay.
type bar struct {
	mu      sync.Mutex
	latest  enumerate.Progress
	quiet   time.Time // nothing is drawn before this
	shown   *progressbar.ProgressBar
	total   int64 // of the bar that is shown
	stopped bool
}

func startBar() *bar {
	b := &bar{latest: enumerate.Progress{Task: "working"}, quiet: time.Now().Add(barDelay)}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		go func() {
			for b.draw() {
				time.Sleep(barRefresh)
			}
		}()
	}
	return b
}

func (b *bar) report(p enumerate.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.latest = p
}

// draw shows the latest report, and says whether to go on drawing.
func (b *bar) draw() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopped || time.Now().Before(b.quiet) {
		return !b.stopped
	}
	total, done := b.latest.Total, min(b.latest.Done, b.latest.Total-1)
	if total <= 0 {
		total, done = -1, 0 // a spinner
	}
	if total != b.total {
		b.erase()
	}
	if b.shown == nil {
		b.total = total
		b.shown = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	b.shown.Describe(b.latest.Task)
	_ = b.shown.Set64(done) // a bar that cannot be drawn is no reason to stop the work
	return true
}

func (b *bar) erase() {
	if b.shown != nil {
		_ = b.shown.Clear()
		b.shown = nil
	}
}

func (b *bar) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.stopped = true
}

// above returns a writer to file that keeps the bar out of the way.
func (b *bar) above(file *os.File) io.Writer {
	if !term.IsTerminal(int(file.Fd())) {
		return file
	}
	return barWriter{b, file}
}

type barWriter struct {
	bar  *bar
	file *os.File
}

func (w barWriter) Write(p []byte) (int, error) {
	w.bar.mu.Lock()
	defer w.bar.mu.Unlock()
	w.bar.erase()
	w.bar.quiet = time.Now().Add(barDelay)
	return w.file.Write(p)
}
