// Package herdr is a client for the socket API of Herdr, the terminal
// multiplexer for agents, from version 0.8. It uses only methods and fields
// that mean the same in 0.8 and 0.9.
package herdr

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

// MaxRequest is the longest request line that Herdr reads.
const MaxRequest = 1 << 20

// ErrUnreachable is in the chain of every error where Herdr did not answer.
var ErrUnreachable = errors.New("no answer from Herdr")

// An Error is Herdr's refusal of a request.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return "herdr: " + e.Message + " (" + e.Code + ")" }

// HasCode reports whether err is a refusal with one of the codes.
func HasCode(err error, codes ...string) bool {
	var e *Error
	return errors.As(err, &e) && slices.Contains(codes, e.Code)
}

// A Client talks to the Herdr server at Socket.
type Client struct {
	Socket string

	quickest atomic.Int64 // that connecting has been, in nanoseconds
}

// FromEnv returns the client for the Herdr that this process runs in.
func FromEnv() (*Client, error) {
	socket := os.Getenv("HERDR_SOCKET_PATH")
	if os.Getenv("HERDR_ENV") != "1" || socket == "" {
		return nil, errors.New("not inside Herdr (HERDR_ENV=1 and HERDR_SOCKET_PATH are not both set)")
	}
	return &Client{Socket: socket}, nil
}

type params map[string]any

func encode(method string, p params) ([]byte, error) {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false) // six bytes for each < > & would waste the request limit
	err := enc.Encode(params{"id": "1", "method": method, "params": p})
	return line.Bytes(), err
}

// call makes one request on its own connection, as Herdr requires.
func call[T any](ctx context.Context, c *Client, method string, p params) (T, error) {
	var reply struct {
		Result T
		Error  *Error
	}
	request, err := encode(method, p)
	if err != nil {
		return reply.Result, err
	}
	if len(request) > MaxRequest {
		return reply.Result, fmt.Errorf("herdr: a request of %d bytes is over the limit of %d", len(request), MaxRequest)
	}
	line, err := c.exchange(ctx, request)
	if ctx.Err() != nil {
		return reply.Result, ctx.Err()
	}
	if err != nil {
		return reply.Result, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		return reply.Result, fmt.Errorf("herdr: %s: %w", method, err)
	}
	switch {
	case reply.Error == nil:
		return reply.Result, nil
	case reply.Error.Code == "server_unavailable":
		return reply.Result, fmt.Errorf("%w: %w", ErrUnreachable, reply.Error)
	}
	return reply.Result, reply.Error
}

func (c *Client) exchange(ctx context.Context, request []byte) ([]byte, error) {
	// The server sets no deadline of its own; a scrolling read can take 15 s.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return bufio.NewReader(conn).ReadBytes('\n')
}

// dial returns a connection that Herdr has probably not yet read from. If Herdr
// finds no request on its first read, it sleeps for 100 ms before the next. That
// happens when this thread loses the processor on connecting, and then it is
// quicker to hang up, with nothing sent, and connect again.
func (c *Client) dial(ctx context.Context) (net.Conn, error) {
	var began time.Time
	dialer := net.Dialer{Control: func(string, string, syscall.RawConn) error { began = time.Now(); return nil }}
	deadline, _ := ctx.Deadline()
	for tries := 1; ; tries++ {
		conn, err := dialer.DialContext(ctx, "unix", c.Socket)
		if err != nil {
			return nil, err
		}
		_ = conn.SetWriteDeadline(deadline) // fails only on a closed connection
		took := int64(time.Since(began))
		if best := c.quickest.Load(); best == 0 || took < best {
			c.quickest.Store(took)
		}
		if took <= max(int64(60*time.Microsecond), 4*c.quickest.Load()) || tries == 12 {
			return conn, nil
		}
		_ = conn.Close()
		time.Sleep(100 * time.Microsecond)
	}
}

func (c *Client) do(ctx context.Context, method string, p params) error {
	_, err := call[struct{}](ctx, c, method, p)
	return err
}

// Version returns the server's version.
func (c *Client) Version(ctx context.Context) (string, error) {
	r, err := call[struct{ Version string }](ctx, c, "ping", params{})
	return r.Version, err
}

// Notify shows a notification, if the user has them turned on. urgent picks the
// sound for a request over the one for finished work.
func (c *Client) Notify(ctx context.Context, title, body string, urgent bool) error {
	sound := "done"
	if urgent {
		sound = "request"
	}
	return c.do(ctx, "notification.show", params{"title": title, "body": body, "sound": sound})
}
