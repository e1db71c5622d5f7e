package engine

import (
	"context"
	"strings"
	"sync"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/logs"
)

// Logs implements model.Monitor. It reads them side by side, so that one timeout bounds them all.
func (e *Engine) Logs(ctx context.Context, request model.LogRequest) ([]model.Log, error) {
	if e.Origin().Offline {
		return nil, model.ErrNoLogs
	}
	var found []model.Log
	if err := e.Read(ctx, func(v model.View) { found = e.planner.Logs(v, request.Object) }); err != nil {
		return nil, err
	}
	ctx, cancel := e.whileOpen(ctx)
	defer cancel()
	var reads sync.WaitGroup
	for i := range found {
		reads.Go(func() {
			log := &found[i]
			var text string
			text, log.Err = e.log(ctx, log.LogWant)
			if entries := logs.Parse(text); request.AllLines || log.Dedicated {
				log.Lines = entries.All()
			} else {
				log.Lines, log.Troubles = entries.About(log.About), entries.Troubles()
				if log.Previous {
					log.Troubles = append(log.Troubles, entries.PartingWords()...)
				}
				log.Unnamed = entries.Unnamed(log.Since)
				if strings.Count(text, "\n") >= model.LogTailLines && len(entries) > 0 {
					log.Cut = entries[0].Time
				}
			}
		})
	}
	reads.Wait()
	return found, nil
}

func (e *Engine) log(ctx context.Context, want model.LogWant) (string, error) {
	source, err := e.sources.at(want.Pod.Context)
	if err != nil {
		return "", err
	}
	return source.Log(ctx, want)
}
