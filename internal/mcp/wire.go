package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is the SDK's transport over the standard streams, except that a line which is no message does not end it.
func stdio() sdk.Transport {
	messages, accepted := io.Pipe()
	go func() { accepted.CloseWithError(filterMessages(os.Stdin, accepted, os.Stdout)) }()
	return &sdk.IOTransport{Reader: messages, Writer: os.Stdout}
}

// filterMessages copies each line that is a JSON-RPC message to accepted, and answers any other on host.
// An answer is a single write, which a file does not interleave with the SDK's.
func filterMessages(in io.Reader, accepted, host io.Writer) error {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}` + "\n"
	for lines := bufio.NewReaderSize(in, sdk.DefaultMaxLineLength); ; {
		line, ended := lines.ReadSlice('\n')
		tooLong := false
		for errors.Is(ended, bufio.ErrBufferFull) { // the rest of it is dropped as it comes
			line, tooLong = nil, true
			_, ended = lines.ReadSlice('\n')
		}
		line = bytes.TrimSpace(line)
		_, invalid := jsonrpc.DecodeMessage(line)
		var err error
		switch {
		case tooLong:
			_, err = fmt.Fprintf(host, refusal, jsonrpc.CodeInvalidRequest, "the line is too long")
		case len(line) == 0:
		case !json.Valid(line):
			_, err = fmt.Fprintf(host, refusal, jsonrpc.CodeParseError, "the line is not JSON")
		case invalid != nil:
			_, err = fmt.Fprintf(host, refusal, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC message")
		default:
			_, err = accepted.Write(append(line, '\n'))
		}
		if err := cmp.Or(err, ended); err != nil {
			return err
		}
	}
}
