package plan

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/preflight"
	"github.com/limbo/limbo/model/shell"
)

// preflight says which deletions stick, and what the Plan makes impossible to delete.
func (d *draft) preflight() {
	d.check(func(check *preflight.Check) {
		broken, unchecked := check.Broken()
		selfInflicted := check.SelfInflicted()
		d.orderMatters = len(selfInflicted) > 0
		found := slices.Concat(broken, selfInflicted)
		found, d.Forecast.Unchecked = check.WithWaiters(found), unchecked
		for _, finding := range check.Dependents() {
			d.orderMatters = true
			if finding.Object.Deleting() {
				found = append(found, finding)
			} else {
				d.Forecast.Dependents = append(d.Forecast.Dependents, d.blocker(finding))
			}
		}
		d.addBlockers(found)
	})
	if len(d.Forecast.Blockers)+len(d.Forecast.Dependents) > 0 {
		d.Level = max(d.Level, model.Wide)
		d.fallback = d.offerTeardown()
	}
}

// check runs some checks of the forecast. What they cannot read hides no victim, and so is no gap.
func (d *draft) check(run func(*preflight.Check)) {
	var doubts model.Doubts
	d.v.Optionally(func() {
		doubts = model.Track(d.v, func() { run(preflight.New(d.Diagnoser, d.v, d.deletions(), d.Forecast)) })
	})
	suspect := func(effect model.Effect) bool {
		o := effect.Object
		return effect.Leaves() && (len(o.Finalizers) > 0 || o.Is(model.KindNamespace) || preflight.IsMachinery(o))
	}
	if slices.ContainsFunc(d.Forecast.Effects, suspect) {
		d.noteDoubts(doubts)
	}
}

func (d *draft) noteDoubts(doubts model.Doubts) {
	for _, kind := range doubts.Assumed {
		if name := cmp.Or(kind.Kind, "some types in other namespaces"); !slices.Contains(d.unread, name) {
			d.unread = append(d.unread, name)
			d.Level = max(d.Level, model.Wide)
		}
	}
}

// addBlockers lists each object once for each thing that it sticks on.
func (d *draft) addBlockers(findings []preflight.Finding) {
	type pair struct {
		object, subject model.Ref
		class           model.Class
	}
	seen := map[pair]bool{}
	for _, finding := range findings {
		blocker := d.blocker(finding)
		if key := (pair{blocker.Object, blocker.Subject, blocker.Class}); !seen[key] {
			seen[key] = true
			d.Forecast.Blockers = append(d.Forecast.Blockers, blocker)
		}
	}
}

func (d *draft) blocker(finding preflight.Finding) model.Blocker {
	blocker := model.Blocker{Object: finding.Object.Ref()}
	if cause := finding.Cause; cause != nil {
		report := &model.Report{Now: d.v.Now(), Origin: d.v.Origin(), StuckAfter: d.StuckAfter}
		report.Members, report.Origins = d.hub.Members(), members.Origins(d.hub)
		blocker.Class, blocker.Subject, blocker.Confidence = cause.Class(), cause.Subject, cause.Confidence
		blocker.Summary = narrate.Title(cause) + ": " + narrate.Summary(report, cause)
		blocker.Fix = narrate.BlockerFix(report, cause)
	} else {
		need := finding.Need
		blocker.Class, blocker.Subject = need.Purpose.Class(), cmp.Or(need.Gate, need.On).Ref()
		blocker.Summary, blocker.Confidence = narrate.Lost(need), model.Likely
	}
	if finding.Through != nil {
		blocker.Summary, blocker.Fix = "waits for "+finding.Through.String(), nil
	}
	return blocker
}

func (d *draft) offerTeardown() *model.Offer {
	intent := model.Intent{
		Action: model.ActionTeardown, Targets: d.Intent.Targets, Arguments: d.Intent.Arguments,
		Context:           d.Intent.Context,
		IncludeDependents: len(d.Forecast.Dependents) > 0,
	}
	offer := &model.Offer{
		Text:    "Tear it down: that deletes each object before what its cleanup needs, and stops at a stage that sticks.",
		Command: d.teardownCommand(intent),
		Intent:  &intent,
	}
	if intent.IncludeDependents {
		offer.Text = "Tear it down with what needs it, if that is to go too. Each object then goes before what it needs."
	}
	return offer
}

// teardownCommand is empty for targets that no short command names.
func (d *draft) teardownCommand(intent model.Intent) string {
	const fewTargets = 10
	args := slices.Clone(intent.Arguments)
	if len(args) == 0 {
		namespace := ""
		for _, ref := range intent.Targets {
			if len(args) == fewTargets || ref.Namespace != "" && ref.Namespace != cmp.Or(namespace, ref.Namespace) {
				return ""
			}
			args, namespace = append(args, ref.TypeSlashName()), cmp.Or(namespace, ref.Namespace)
		}
		if namespace != "" {
			args = append(args, "-n", namespace)
		}
	}
	if intent.IncludeDependents {
		args = append(args, "--include-dependents")
	}
	return shell.For(d.v.Origin()).Limbo(append([]string{"teardown"}, args...)...)
}
