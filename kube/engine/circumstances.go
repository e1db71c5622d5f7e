package engine

import (
	"context"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

const (
	// circumstancesTimeout keeps what is only for the record from holding up a write.
	circumstancesTimeout = 3 * time.Second
	mostRecordedCauses   = 20
)

// circumstances finds out who is about to send a Plan, and why. It leaves out what it cannot learn in time.
func (e *Engine) circumstances(ctx context.Context, p *model.Plan) model.Circumstances {
	var found model.Circumstances
	if e.Origin().Offline {
		return found
	}
	ctx, cancel := context.WithTimeout(ctx, circumstancesTimeout)
	defer cancel()
	if source, err := e.sources.at(p.Origin.Label); err == nil {
		found.User, _ = source.User(ctx)
	}

	targets := slices.DeleteFunc(slices.Clone(p.Intent.Targets), model.Ref.IsRelease)
	if len(targets) == 0 {
		return found
	}
	leftovers := p.Intent.Action == model.ActionFix || p.Intent.Action == model.ActionSweep
	report, err := e.Report(ctx, model.Focus{Objects: targets, Leftovers: leftovers})
	if err != nil {
		return found
	}
	for _, cause := range report.Fixable() {
		chosen := slices.ContainsFunc(p.Intent.Fixes, func(fix model.FixChoice) bool { return fix.Cause == cause.ID })
		if (chosen || len(p.Intent.Fixes) == 0) && len(found.Causes) < mostRecordedCauses {
			found.Causes = append(found.Causes, narrate.Recorded(report, cause))
		}
	}
	return found
}
