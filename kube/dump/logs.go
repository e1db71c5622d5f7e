package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

var errLogCutShort = errors.New("it is cut short, in the middle of a log")

// withoutLogs reads a text of up to a size, less what kubectl cluster-info dump prints between its Lists.
// Each line that it drops stays as an empty one, so that errors name the right line.
func withoutLogs(text *bufio.Reader, room int64) ([]byte, error) {
	const start, end, last = "==== START logs for container ", "==== END logs for container ", "Cluster info dumped to "
	var kept bytes.Buffer
	// endOfLog is nil outside a log. Where a log lacks its last newline, this comes at the end of a line.
	var endOfLog []byte
	for atLineStart := true; ; {
		piece, err := text.ReadSlice('\n')
		line := bytes.TrimRight(piece, "\r\n")
		newline := piece[len(line):]
		switch {
		case endOfLog != nil && bytes.HasSuffix(line, endOfLog):
			piece, endOfLog = newline, nil
		case endOfLog != nil, atLineStart && bytes.HasPrefix(line, []byte(last)):
			piece = newline
		case atLineStart && bytes.HasPrefix(line, []byte(start)):
			piece, endOfLog = newline, append([]byte(end), line[len(start):]...)
		}
		kept.Write(piece)
		atLineStart = len(newline) > 0
		switch {
		case int64(kept.Len()) > room:
			return nil, errTooLarge
		case errors.Is(err, io.EOF) && endOfLog != nil:
			return kept.Bytes(), errLogCutShort
		case errors.Is(err, io.EOF):
			return kept.Bytes(), nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}
