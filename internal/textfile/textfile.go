// Package textfile turns files that people saved into text.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func atMost(name string, in io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if err == nil && len(data) > limit {
		err = fmt.Errorf("%s is over the limit of %d KiB", name, limit>>10)
	}
	return data, err
}

// Decode reads UTF-8, or UTF-16 with a byte order mark. name is for the error.
func Decode(name string, data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	switch {
	case err != nil || !utf8.ValidString(text):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	case strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s has a NUL byte, so it is not UTF-8 text; save it as UTF-8", name)
	}
	return text, nil
}

// Read is Bytes, then Decode.
func Read(path string, stdin io.Reader, limit int) (string, error) {
	return Source{Stdin: stdin}.Text(path, limit)
}

// Lenient reads UTF-16 and UTF-32 as text, and leaves any other bytes as they are.
func Lenient(content []byte) string {
	if text, err := Decode("", content); err == nil {
		return text
	}
	if text, ok := AsText(content); ok {
		return text
	}
	return string(content)
}

// Head returns the first size bytes of a regular file, or nil for anything else.
func Head(name string, size int) []byte {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or else Go sets and clears that flag
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, min(int64(size), info.Size()))
	n, _ := io.ReadFull(file, start)
	return start[:n]
}
