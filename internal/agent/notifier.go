package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A writeNotifier wakes a seat when its transcript is written to. Until it watches a
// file, or if the system has no watches left, it wakes the seat every other tick.
type writeNotifier struct {
	watcher  *fsnotify.Watcher
	lastWake time.Time
}

func (n *writeNotifier) watch(path string) {
	if path == "" || n.watcher != nil {
		return
	}
	n.watcher, _ = fsnotify.NewWatcher()
	if n.watcher == nil {
		return
	}
	_ = n.watcher.Add(path + "-wal") // only a SQLite store has one
	if n.watcher.Add(path) != nil {
		n.close()
	}
}

// wait returns when there may be news, and soon after until at the latest.
func (n *writeNotifier) wait(ctx context.Context, until time.Time) error {
	if n.watcher == nil {
		return cmp.Or(sleep(ctx), sleep(ctx))
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(until)):
	case <-n.watcher.Errors: //nolint:errcheck // events were lost, which is news too
	case <-n.watcher.Events:
		// A CLI that writes as it streams must not keep the driver busy.
		time.Sleep(time.Until(n.lastWake.Add(tick / 2)))
		n.lastWake = time.Now()
	}
	return ctx.Err()
}

func (n *writeNotifier) close() {
	if watcher := n.watcher; watcher != nil {
		n.watcher = nil
		go func() { _ = watcher.Close() }() // on Linux this takes longer than starting the next round
	}
}
