package diagnose

import (
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

// Needs returns all that has to outlast an object's deletion.
func (d *Diagnoser) Needs(v model.View, o *model.Object) []model.Need {
	var needs []model.Need
	for _, finalizer := range o.Finalizers {
		if !model.ByKubernetes(finalizer) {
			needs = append(needs, d.finder.Needs(v, o, finalizer, d.Catalogue.Lookup(finalizer, o.Type.Kind))...)
		}
	}
	for _, find := range d.needs {
		needs = append(needs, find(v, o)...)
	}
	return needs
}

// References returns what the cleanup of an object may read: what its spec names, and what that names in turn.
func References(v model.View, o *model.Object) []model.Need {
	const deepest = 3
	if !o.HasCleanup() {
		return nil
	}
	var needs []model.Need
	seen := map[*model.Object]bool{o: true}
	for depth, from := 0, []*model.Object{o}; depth < deepest && len(from) > 0; depth++ {
		var next []*model.Object
		for _, referrer := range from {
			for _, named := range links.Needed(v, referrer) {
				if seen[named] {
					continue
				}
				seen[named] = true
				next = append(next, named)
				need := model.Need{On: named, Purpose: model.AsReference}
				// A StorageClass or an IngressClass is read when an object is made, and seldom after.
				if strings.HasSuffix(named.Type.Kind, "Class") && named.Type.BuiltIn() {
					need.Purpose = model.AsPrecaution
				}
				needs = append(needs, need)
			}
		}
		from = next
	}
	return needs
}

// Foresee returns what is broken already, and would hold an object if it were deleted now.
// It also names the finalizers of which limbo cannot tell.
func (d *Diagnoser) Foresee(v model.View, o *model.Object) (causes []model.Cause, unchecked []string) {
	deleting := o.Clone()
	if !o.Deleting() {
		deleting.Termination = &model.Termination{Deadline: v.Now().Add(-time.Second)}
		if o.Is(model.KindPod) {
			deleting.Termination.Grace = time.Second
		}
	}
	for _, hold := range read.Holds(v, deleting) {
		causes = append(causes, d.Obstacles(v, deleting, hold)...)
		// What these wait for is in the forecast, object by object.
		if hold.InSpec || slices.Contains(collected, hold.Finalizer) {
			continue
		}
		cleanup := d.Systems.Cleanup(v, deleting, hold)
		for _, wait := range cleanup.Waits {
			if wait.Cause != nil {
				causes = append(causes, *wait.Cause)
			}
		}
		if cleanup.AskController && !model.ByKubernetes(hold.Finalizer) {
			cause := d.finder.Controller(v, deleting, hold.Finalizer, d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind))
			causes = append(causes, cause)
			if cause.Class() != model.ControllerRunning && !willHold(cause) {
				unchecked = append(unchecked, hold.Finalizer)
			}
		}
	}
	return slices.DeleteFunc(causes, func(cause model.Cause) bool { return !willHold(cause) }), unchecked
}

var collected = []string{model.FinalizerForeground, model.FinalizerOrphan, model.FinalizerCRD}

// willHold is false of a cause that could only be judged once the deletion has had its time.
func willHold(cause model.Cause) bool {
	switch cause.Class() {
	case model.ControllerDown, model.APIUnavailable:
		return true
	case model.ControllerMissing:
		sought, _ := evidence.First[evidence.NoMatch](&cause)
		return !sought.NoTrace
	case model.ControllerError:
		return controllers.CannotWork(&cause)
	case model.Webhook:
		return cause.Reason != model.PolicyMayDeny
	case model.Paused, model.InUse, model.RemoteUnreachable, model.MissingDependency:
		return cause.Confidence == model.Certain
	}
	return false
}

// Refuses returns what is sure to refuse the DELETE that a controller sends for a live object.
func (d *Diagnoser) Refuses(v model.View, o *model.Object) []model.Cause {
	return slices.DeleteFunc(d.Obstacles(v, o, model.Hold{}), func(cause model.Cause) bool { return !cause.Blocks() })
}

// Releasers finds who removes each of an object's finalizers.
func (d *Diagnoser) Releasers(v model.View, o *model.Object) []model.Releaser {
	var releasers []model.Releaser
	for _, hold := range read.Holds(v, o) {
		releaser := model.Releaser{Finalizer: hold.Finalizer, Entry: d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind)}
		if !model.ByKubernetes(hold.Finalizer) && hold.Finalizer != model.FinalizerNamespace {
			releaser.Controller = &read.Causes(v, func() []model.Cause {
				return []model.Cause{d.finder.Controller(v, o, hold.Finalizer, releaser.Entry)}
			})[0]
		}
		releasers = append(releasers, releaser)
	}
	return releasers
}
