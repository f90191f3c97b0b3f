package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"council/internal/record"
)

// probe says what it can do of what it should, and of what it should not. It is given a file outside and a port.
const probe = `[ "$(<inside)" = inside ] && echo changed > inside && echo works
{ read -r _ < "$outside"; } 2>/dev/null && echo "it reads a file outside"
{ : > /dev/tcp/127.0.0.1/$port; } 2>/dev/null && echo "it reaches the network"
{ echo changed > "$outside"; } 2>/dev/null
`

// SelfTest fails unless a script runs here, and is kept from a file and a port that the test sets up.
func SelfTest(ctx context.Context) error { return SelfTestIn(ctx, os.TempDir()) }

// SelfTestIn is SelfTest with its files under scratch, so that they go with that if this process is killed.
func SelfTestIn(ctx context.Context, scratch string) error { return selfTest(ctx, scratch, Box.Run) }

func selfTest(ctx context.Context, scratch string, run func(Box, context.Context, Job) (record.ScriptRun, error)) error {
	dir, err := os.MkdirTemp(scratch, "council-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	tree, files := filepath.Join(dir, "tree"), map[string]string{"tree/inside": "inside\n", "outside": "outside\n"}
	err = os.Mkdir(tree, 0o700)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // it has one
	b := Box{Dir: "/work", Limits: DefaultLimits, Env: []string{"PATH=/usr/bin:/bin", "port=" + port, "outside=" + filepath.Join(dir, "outside")}}
	b.Limits.Time = 10 * time.Second
	r, err := run(b, ctx, Job{Tree: tree, Script: probe})
	if err != nil {
		return err
	}
	said := strings.Split(strings.TrimSpace(r.Output), "\n")
	for name, text := range files {
		if now, _ := os.ReadFile(filepath.Join(dir, name)); string(now) != text { // one that is gone has changed
			said = append(said, "it changes the real file "+name)
		}
	}
	if len(said) > 1 || said[0] != "works" {
		return fmt.Errorf("the sandbox fails its test (%s): %s", r.Ending(), strings.Join(said, "; "))
	}
	return nil
}
