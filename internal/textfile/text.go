package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// AsText returns a file's content, decoded if it is UTF-16 or UTF-32. It returns false for binary content.
func AsText(content []byte) (string, bool) {
	if wide := WideEncoding(content); wide != nil {
		// A text that only poses as UTF-16, by its first two bytes, would decode to nonsense with no line ends.
		text, err := wide.NewDecoder().Bytes(content)
		poses := bytes.Contains(content, []byte("\n")) && !bytes.Contains(text, []byte("\n")) && bytes.Count(content, []byte{0}) < 2
		if err == nil && !poses && !isBinary(text) {
			return string(text), true
		}
	}
	if isBinary(content) {
		return "", false
	}
	return string(content), true
}

// WideEncoding knows UTF-16 and UTF-32 by a byte order mark, and UTF-16 also by the NUL beside each ASCII letter.
func WideEncoding(content []byte) encoding.Encoding {
	var nuls [2]int
	for i, b := range content {
		if b == 0 {
			nuls[i%2]++
		}
	}
	opens := func(mark string) bool { return bytes.HasPrefix(content, []byte(mark)) }
	mostly := func(side int) bool { return nuls[side] > max(2, len(content)/4, 8*nuls[1-side]) }
	switch {
	case opens("\xff\xfe\x00\x00"), opens("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case opens("\xff\xfe"), opens("\xfe\xff"), mostly(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostly(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// isBinary reports whether control characters break up the content all through. One of them never makes it binary,
// and a run of one counts once, so that padding does not either. A script is text whatever it carries.
func isBinary(content []byte) bool {
	controls, breaks, letters, last := 0, 0, 0, ' '
	for _, r := range string(content) {
		switch {
		case r < '\a' || r > '\r' && r < ' ' && r != '\x1b':
			if controls++; r != last {
				breaks++
			}
		case r != utf8.RuneError:
			letters++
		}
		last = r
	}
	return controls > 1 && breaks*30 > letters && !bytes.HasPrefix(content, []byte("#!/"))
}
