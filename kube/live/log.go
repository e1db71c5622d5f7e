package live

import (
	"context"
	"io"
	"strconv"

	"github.com/limbo/limbo/model"
)

// Log implements model.Source. It is not tried again: a log is only ever an extra.
func (s *Source) Log(ctx context.Context, want model.LogWant) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, model.LogTimeout)
	defer cancel()
	text, err := s.reads.Get().
		Prefix("api", "v1").Namespace(want.Pod.Namespace).Resource("pods").Name(want.Pod.Name).SubResource("log").
		SetHeader("Accept", "*/*").
		Param("container", want.Container).
		Param("previous", strconv.FormatBool(want.Previous)).
		Param("timestamps", "true").
		Param("tailLines", strconv.Itoa(model.LogTailLines)).
		Param("limitBytes", strconv.Itoa(model.LogMaxBytes)).
		MaxRetries(0).
		Stream(ctx)
	if err != nil {
		return "", s.explain(err)
	}
	defer text.Close()
	read, err := io.ReadAll(io.LimitReader(text, model.LogMaxBytes))
	return string(read), s.explain(err)
}
