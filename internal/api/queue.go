package api

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Local reports whether address is on this machine or its private network.
func Local(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname()) // a name is no address of any sort
	return onThisMachine(u) || ip.IsPrivate() || strings.HasSuffix(u.Hostname(), ".local")
}

func onThisMachine(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

// queue waits for one of a server's places. They are file locks, so that all
// the user's runs share them, and a process that is killed gives its place up.
func queue(ctx context.Context, address string, places int) (release func(), err error) {
	if places == 0 {
		return func() {}, nil
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	if onThisMachine(u) {
		u.Host = "localhost:" + u.Port()
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "council", "servers")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for {
		for i := range places {
			place := flock.New(filepath.Join(dir, fmt.Sprint(url.QueryEscape(u.Host), ".", i)))
			if taken, err := place.TryLock(); taken || err != nil {
				return func() { _ = place.Close() }, err // the lock ends with the process anyway
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
