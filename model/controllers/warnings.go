package controllers

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/drain"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var (
	// bystanders are the parts of Kubernetes that report on an object, and hold no finalizer on it.
	bystanders = naming.NewSet(`kubelet default-scheduler persistentvolume-controller garbage-collector-controller
		node-controller taint-controller taint-eviction-controller attachdetach-controller volume_expand
		ephemeral_volume deployment-controller replicaset-controller replication-controller statefulset-controller
		daemonset-controller cronjob-controller horizontal-pod-autoscaler endpoint-controller
		endpoint-slice-controller endpoint-slice-mirroring-controller kube-proxy cluster-autoscaler
		ipallocator-repair-controller portallocator-repair-controller cidrAllocator cloud-node-controller
		cloud-node-lifecycle-controller selinux_warning device-taint-eviction-controller ` + model.ReporterSelf)
	announcement = regexp.MustCompile(`(?i)(^(start\w* (to )?)?|\b(is|are|will be|being) )` +
		`(delet|remov|finaliz|terminat|destroy)(e|ed|ing)?\b`)
	// obstacle has the colon too, with which Go wraps an error.
	obstacle = regexp.MustCompile(`(?i)\b(no|not|but|wait\w*|stuck|timed out|refus\w+|reject\w+|` +
		`must|should|until|before|after|first|only|still)\b|: `)
)

// failuresInEvents returns the Warnings since an object's deletion that its finalizer's controller may have written.
func failuresInEvents(v model.View, o *model.Object, finalizer string) []model.Evidence {
	var failures []model.Evidence
	for _, warning := range read.Warnings(v, o) {
		if warning.Last.Before(o.Termination.Requested()) || onlyAnnounces(warning) || isOfEndedDrain(v, warning, o) {
			continue
		}
		if mayOwn(warning.Reporter, o, finalizer) && !isOfAnotherProject(v, warning, o, finalizer) {
			failures = append(failures, evidence.Event{Reason: warning.Reason, Message: warning.Message})
		}
	}
	return failures
}

var ofCreation = regexp.MustCompile(`(?i)creat(e|ing|ion)`)

// mayBeOfCleanup is false of a Warning about a creation that was under way when the object was deleted.
func mayBeOfCleanup(failure model.Evidence) bool {
	warning, isEvent := failure.(evidence.Event)
	text := evidence.Said(warning)
	return !isEvent || !ofCreation.MatchString(warning.Reason) || aboutDeletion.MatchString(text)
}

// haveStopped reports whether some failures are all Warnings that have not come again. A retry backs off to 17 minutes.
func haveStopped(v model.View, o *model.Object, failures []model.Evidence) bool {
	const longestBackOff = 20 * time.Minute
	stopped := map[evidence.Event]bool{}
	for _, warning := range slices.Backward(read.Warnings(v, o)) {
		stopped[evidence.Event{Reason: warning.Reason, Message: warning.Message}] = v.Past(warning.Last.Add(longestBackOff))
	}
	return !slices.ContainsFunc(failures, func(failure model.Evidence) bool {
		warning, _ := failure.(evidence.Event)
		return !stopped[warning]
	})
}

// mayOwn is false for an Event's reporter that added no finalizer, or only another one, or is named for another's.
func mayOwn(reporter string, o *model.Object, finalizer string) bool {
	isNamedFor := func(other string) bool {
		project := naming.Project(other)
		return project != "" && !fieldWords[project] && naming.HasWhole(reporter, project)
	}
	isItsManager := slices.Contains(o.Managers.All(finalizer), reporter)
	if bystanders[reporter] || !isItsManager && !isNamedFor(finalizer) && slices.ContainsFunc(o.Finalizers, isNamedFor) {
		return false
	}
	addedOne := slices.ContainsFunc(o.Managers, func(added pairs.Pair) bool { return added.Value == reporter })
	return !addedOne || isItsManager
}

// onlyAnnounces is true of a Warning that says no more than that the deletion is under way.
func onlyAnnounces(warning model.Notice) bool {
	text := warning.Reason + " " + warning.Message
	announces := announcement.MatchString(warning.Message) && !symptom.IsError(text) && !obstacle.MatchString(text)
	return announces || symptom.SaysUnderWay(text)
}

// isOfEndedDrain is true of a Warning about a Node's drain once no Pod is left to evict. Every drain has those.
func isOfEndedDrain(v model.View, warning model.Notice, o *model.Object) bool {
	mayBe := o.Is(model.KindNode) && symptom.SpeaksOfDrain(warning.Reason) && v.Origin().Has(model.FacetReferences)
	return mayBe && !v.Partial() && drain.HasEnded(v, o.Name)
}

// isOfAnotherProject reports whether an Event is from a project that only watches the object, as a policy engine does.
func isOfAnotherProject(v model.View, warning model.Notice, o *model.Object, finalizer string) bool {
	if warning.Reason == "PolicyViolation" && !aboutDeletion.MatchString(warning.Message) {
		return true
	}
	words := naming.Telling(warning.Reporter)
	if len(words) == 0 || fieldWords[words[0]] || aboutDeletion.MatchString(warning.Reason) {
		return false
	}
	own := slices.Concat([]string{finalizer, o.Type.Group, naming.Dashed(o.Type.Kind)}, o.Managers.All(finalizer))
	return servedProjects(v)[words[0]] && !naming.Has(strings.Join(own, "-"), words[0])
}
