package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A bell wakes a seat when its transcript is written to. Until it hangs on a
// file, or if the system has no watches left, it wakes the seat every other tick.
type bell struct {
	watcher *fsnotify.Watcher
	rang    time.Time
}

func (b *bell) hang(path string) {
	if path == "" || b.watcher != nil {
		return
	}
	if b.watcher, _ = fsnotify.NewWatcher(); b.watcher == nil {
		return
	}
	_ = b.watcher.Add(path + "-wal") // only a SQLite store has one
	if b.watcher.Add(path) != nil {
		b.close()
	}
}

// wait returns when there may be news, and soon after until at the latest.
func (b *bell) wait(ctx context.Context, until time.Time) error {
	if b.watcher == nil {
		return cmp.Or(sleep(ctx), sleep(ctx))
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(until)):
	case <-b.watcher.Errors: //nolint:errcheck // events were lost, which is news too
	case <-b.watcher.Events:
		// A CLI that writes as it streams must not keep the driver busy.
		time.Sleep(time.Until(b.rang.Add(tick / 2)))
		b.rang = time.Now()
	}
	return ctx.Err()
}

func (b *bell) close() {
	if watcher := b.watcher; watcher != nil {
		b.watcher = nil
		go func() { _ = watcher.Close() }() // on Linux this takes longer than starting the next round
	}
}
