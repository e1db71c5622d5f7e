package dump

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

var errLogCutShort = errors.New("it is cut short, in the middle of a log")

// withoutLogs reads a text of up to a size, less what kubectl cluster-info dump prints between its Lists.
// Each line that it drops stays as an empty one, so that errors name the right line.
func withoutLogs(text *bufio.Reader, room int64) ([]byte, error) {
	const start, end, last = "==== START logs for container ", "==== END logs for container ", "Cluster info dumped to "
	// One growing buffer would copy a large text many times before it is refused.
	var kept [][]byte
	var size int64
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
		if n := len(kept); n == 0 || len(kept[n-1])+len(piece) > cap(kept[n-1]) {
			kept = append(kept, make([]byte, 0, min(size+headBytes, 4<<20)))
		}
		kept[len(kept)-1] = append(kept[len(kept)-1], piece...)
		size += int64(len(piece))
		atLineStart = len(newline) > 0
		switch {
		case size > room:
			return nil, errTooLarge
		case errors.Is(err, io.EOF) && endOfLog != nil:
			return slices.Concat(kept...), errLogCutShort
		case errors.Is(err, io.EOF):
			return slices.Concat(kept...), nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}
