package textfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Source is where the paths that a user gives lead.
type Source struct {
	Dir   string    // where a relative path starts
	Stdin io.Reader // what the path "-" reads; nil if there is none
}

// Path returns where path leads. It is not cleaned: after a symbolic link, ".." is not the parent in the name.
func (s Source) Path(path string) string {
	if path == "" || s.Dir == "" || filepath.IsAbs(path) {
		return path
	}
	return s.Dir + string(filepath.Separator) + path
}

// Bytes reads the file at path, and refuses one over limit. Errors name it as it was given.
func (s Source) Bytes(path string, limit int) (data []byte, err error) {
	if path == "-" {
		if s.Stdin == nil {
			return nil, errors.New("there is no standard input to read")
		}
		return atMost("standard input", s.Stdin, limit)
	}
	f, err := os.Open(s.Path(path))
	if err == nil {
		defer f.Close()
		data, err = atMost(path, f, limit)
	}
	if at := new(fs.PathError); errors.As(err, &at) {
		at.Path = path
	}
	return data, err
}

// Text is Bytes, then Decode.
func (s Source) Text(path string, limit int) (string, error) {
	data, err := s.Bytes(path, limit)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// Until returns a reader of in that gives up when ctx ends, as a read of a terminal or pipe does not.
func Until(ctx context.Context, in io.Reader) io.Reader {
	if in == nil {
		return nil
	}
	return readerFunc(func(p []byte) (int, error) {
		var n int
		done := make(chan error, 1)
		go func() {
			var err error
			n, err = in.Read(p)
			done <- err
		}()
		select {
		case err := <-done:
			return n, err
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
