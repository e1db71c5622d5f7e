package controllers

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// mayRunElsewhere reports whether a controller can be outside the cluster, and nothing shows that it ran inside.
func (s *search) mayRunElsewhere(v model.View) bool {
	canBeOutside := s.entry.Outside || s.agentOfAHub(v) != ""
	return canBeOutside && !s.hasLapsed(v) && !s.leftItsNamespace(v) && !s.isBeingUninstalled(v)
}

// isHosted reports whether an object has the labels of those that a platform looks after.
func (s *search) isHosted(o *model.Object) bool {
	own := s.entry.Hosted.Labels
	return len(own) > 0 && labels.SelectorFromValidatedSet(own).Matches(o.Labels)
}

// isOnItsPlatform reports whether the cluster is one whose control plane may run the controller.
func (s *search) isOnItsPlatform(v model.View) bool {
	group := s.entry.Hosted.Group
	return group != "" && slices.ContainsFunc(v.Types(), func(t *model.Type) bool { return t.Group == group })
}

// host names where all the controllers of this API server run, if that is elsewhere.
func (f Finder) host(v model.View) string {
	for _, find := range f.Hosts {
		if host := find(v); host != "" {
			return host
		}
	}
	return ""
}

// distribution matches the field managers of the servers that run a whole control plane in one process.
var distribution = regexp.MustCompile(`^(k3s|rke2|k0s|kubelite|microshift)(-supervisor)?(@|$)`)

// distributionServer names the server that added the finalizer, if it is such a one. It has no Pod.
func (s *search) distributionServer() string {
	for _, manager := range s.words.addedBy {
		if match := distribution.FindStringSubmatch(manager); match != nil {
			return "the " + match[1] + " server"
		}
	}
	return ""
}

// isStillReportedOn reports whether the type's controller has lately written an object's status.
func (s *search) isStillReportedOn(v model.View, o *model.Object) bool {
	return o.Deleting() && s.words.native && s.showsLife(v, o, o.Termination.StatusWritten)
}

// isStillWarnedOf reports whether a controller that seems missing has lately put its name to a failure, and nothing
// shows that it ran here.
func (s *search) isStillWarnedOf(v model.View, o *model.Object, controller *model.Cause, said account) bool {
	_, leftSomething := evidence.First[evidence.Vacancy](controller)
	deleting, _ := evidence.First[evidence.NamespaceDeleting](controller)
	ranHere := leftSomething || deleting.Home || s.entry.Workload != ""
	if controller.Reason != model.NoControllerFound || ranHere || len(said.failures) == 0 {
		return false
	}
	signed := slices.DeleteFunc(slices.Clone(read.Warnings(v, o)), func(warning model.Notice) bool {
		return warning.Reporter == "" || !s.signs(warning.Reporter, model.Ref{})
	})
	return s.showsLife(v, o, lastAmong(signed, said.failures))
}

// showsLife reports whether a report on an object shows that its controller still runs. One that went together with
// the object may have written for as long as it took to shut down.
func (s *search) showsLife(v model.View, o *model.Object, written time.Time) bool {
	const toShutDown, lately = time.Minute, 15 * time.Minute
	if written.Sub(o.Termination.Requested()) <= toShutDown || v.Past(written.Add(lately)) {
		return false
	}
	// A controller that held a Lease here has been uninstalled since.
	return !s.leftALease(v)
}

// isBeingUninstalled reports whether a project runs nothing here any more, has left a webhook behind, and has a
// namespace that is being deleted. A webhook alone may be left from before the controller moved out.
func (s *search) isBeingUninstalled(v model.View) bool {
	// A cloud may have taken over from a catalogued workload, which is then uninstalled too.
	mayBeHosted := s.entry.Lease != "" || s.entry.Workload != "" || s.driver != ""
	if mayBeHosted || s.runsBeyond(v, "") || !s.leftAWebhook(v) {
		return false
	}
	return slices.ContainsFunc(read.Visible(v, model.KindNamespace, ""), func(namespace *model.Object) bool {
		return namespace.Deleting() && len(s.words.in(namespace.Name)) > 0
	})
}

// agentOfAHub returns the field manager that is called an agent, if its project still runs something here.
// On a hub, such a program is on the other clusters.
func (s *search) agentOfAHub(v model.View) string {
	agent := slices.IndexFunc(s.words.addedBy, func(manager string) bool {
		return strings.HasSuffix(strings.ToLower(manager), "agent")
	})
	if s.entry.Workload != "" || agent < 0 {
		return ""
	}
	words := naming.Telling(strings.Join(s.words.terms, "-"))
	isOfProject := func(workload *model.Object) bool {
		return !workload.Deleting() && len(naming.Among(workload.Namespace+"-"+workload.Name, words)) > 0
	}
	if !slices.ContainsFunc(takeInventory(v).workloads, isOfProject) {
		return ""
	}
	return s.words.addedBy[agent]
}

// hasLapsed reports whether the controller's own Lease has run out: one that is named for the catalogue's workload,
// or for the implementation of a shared API that the field manager names.
func (s *search) hasLapsed(v model.View) bool {
	return slices.ContainsFunc(s.leases(v).ofProject, func(lease *model.Object) bool {
		ofWorkload := s.entry.Workload != "" && naming.HasWhole(lease.Name, s.entry.Workload)
		return (ofWorkload || len(naming.Among(lease.Name, s.words.strange)) > 0) && hasExpired(v, lease)
	})
}

// leftItsNamespace reports whether the implementation that the field manager names has a namespace here.
// Then this is where it ran.
func (s *search) leftItsNamespace(v model.View) bool {
	if len(s.words.strange) == 0 || s.driver != "" || !s.words.native {
		return false
	}
	return slices.ContainsFunc(s.managers, func(manager string) bool {
		return read.Lookup(v, model.KindNamespace, "", naming.Dashed(manager)+"-system") != nil
	})
}
