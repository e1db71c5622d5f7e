package controllers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/pairs"
)

// authorship is whether a finalizer's controller has written a Warning.
type authorship int

const (
	anothers authorship = iota
	perhapsItsOwn
	itsOwn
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
	// ofFinalizing matches the reasons that no bystander gives, and an operator does that has a bystander's name.
	ofFinalizing = regexp.MustCompile(`(?i)clean|finaliz`)
	// failedRemoval matches a message in which something could not be removed, and not one that only has such a word.
	failedRemoval = regexp.MustCompile(`(?i)garbage collection|` +
		`\b(fail\w*|error|unable|cannot|could not) (\w+ ){0,2}(delet|remov|clean|finaliz|detach|destroy|GC\b)`)
	auditReasons = naming.NewSet("AuditViolation DryrunViolation WarningAdmission")
)

// authorOf tells the controller's Warnings from those of all else that reports on an object.
// controller is its workload, if that is known.
func (s *search) authorOf(v model.View, warning model.Notice, o *model.Object, controller model.Ref) authorship {
	reporter, ofKind := warning.Reporter, strings.ToLower(s.held.Kind)+"-controller"
	switch {
	case s.finalizer == model.FinalizerInTreeVolume && reporter == "persistentvolume-controller":
		return itsOwn
	case bystanders[reporter] && !ofFinalizing.MatchString(warning.Reason), isAudit(warning):
		return anothers
	case !mayOwn(reporter, o, s.finalizer), isOfAnotherProject(v, warning, o, s.finalizer):
		return anothers
	case reporter == "service-controller" && o.Has(loadBalancerCleanup) && s.finalizer != loadBalancerCleanup:
		return anothers
	case !s.isOnSharedType(), s.signs(reporter, controller), aboutDeletion.MatchString(warning.Reason):
		return itsOwn
	case reporter == ofKind, controller.Name == "" && endsInWhole(reporter, ofKind), soundsLikeACleanup(warning):
		return perhapsItsOwn
	case len(s.words.terms) == 0 && s.entry.Owner == "" && controller.Name == "":
		// Nothing is known that its name could be held against.
		return perhapsItsOwn
	default:
		return anothers
	}
}

// loadBalancerCleanup is added by the cloud's service-controller before it does anything else for a Service.
const loadBalancerCleanup = "service.kubernetes.io/load-balancer-cleanup"

// soundsLikeACleanup is true of a Warning that something could not be removed, or is in the way of that.
func soundsLikeACleanup(warning model.Notice) bool {
	return failedRemoval.MatchString(warning.Message) || standsInTheWay(warning.Message)
}

// isOnSharedType reports whether the finalizer is on a type of Kubernetes' own, which many controllers report on.
func (s *search) isOnSharedType() bool {
	return s.held.BuiltIn() || s.held.Group == "gateway.networking.k8s.io"
}

// signs reports whether the controller may call itself so. A finalizer that is named for the kind goes with that name.
func (s *search) signs(reporter string, controller model.Ref) bool {
	kind := strings.ToLower(s.held.Kind)
	domain, part, _ := strings.Cut(s.finalizer, "/")
	switch {
	case reporter == kind+"-controller":
		return domain == kind+".kubernetes.io"
	case reporter == kind:
		return domain != kind+".kubernetes.io" && slices.Contains(strings.Split(domain, "."), kind)
	case reporter == "", strings.HasPrefix(reporter, domain), endsInWhole(controller.Name, reporter):
		return true
	case slices.Contains(s.words.addedBy, reporter), slices.Contains(naming.Labels(s.finalizer), reporter):
		return true
	case roleSuffix.ReplaceAllString(reporter, "") == part:
		return true
	}
	// A guard cleans nothing, so what else its project reports is of other work.
	isProjectsWord := func(term string) bool { return term != kind }
	return !s.entry.Guard && slices.ContainsFunc(s.words.telling(reporter), isProjectsWord)
}

// isAudit is true of what a policy engine has only noted. One that has refused a deletion says so.
func isAudit(warning model.Notice) bool {
	if warning.Reason == "PolicyViolation" {
		return strings.HasSuffix(warning.Reporter, "-scan") || !aboutDeletion.MatchString(warning.Message)
	}
	return auditReasons[warning.Reason]
}

// mayOwn is false for an Event's reporter that added no finalizer, or only another one, or is named for another's.
func mayOwn(reporter string, o *model.Object, finalizer string) bool {
	isNamedFor := func(other string) bool {
		project := naming.Project(other)
		return project != "" && !fieldWords[project] && naming.HasWhole(reporter, project)
	}
	isItsManager := slices.Contains(o.Managers.All(finalizer), reporter)
	if !isItsManager && !isNamedFor(finalizer) && slices.ContainsFunc(o.Finalizers, isNamedFor) {
		return false
	}
	addedOne := slices.ContainsFunc(o.Managers, func(added pairs.Pair) bool { return added.Value == reporter })
	return !addedOne || isItsManager
}

// isOfAnotherProject reports whether an Event is from a project that only watches the object.
func isOfAnotherProject(v model.View, warning model.Notice, o *model.Object, finalizer string) bool {
	words := naming.Telling(warning.Reporter)
	if len(words) == 0 || fieldWords[words[0]] || aboutDeletion.MatchString(warning.Reason) {
		return false
	}
	own := slices.Concat([]string{finalizer, o.Type.Group, naming.Dashed(o.Type.Kind)}, o.Managers.All(finalizer))
	return servedProjects(v)[words[0]] && !naming.Has(strings.Join(own, "-"), words[0])
}

// ofWorkloads are the types of condition that Kubernetes writes, and that can speak of deleting.
var ofWorkloads = naming.NewSet("PodScheduled ReplicaFailure FailureTarget Failed")

// isKubernetesOwn is true of a condition that Kubernetes writes, and not the finalizer's controller.
func isKubernetesOwn(o *model.Object, condition model.Condition) bool {
	// DisruptionTarget and the like say why a Pod was deleted.
	if o.Is(model.KindNamespace) || o.Is(model.KindPod) && strings.HasSuffix(condition.Type, "Target") {
		return true
	}
	return o.Type.BuiltIn() && (ofWorkloads[condition.Type] || !aboutDeletion.MatchString(condition.String()))
}

// isAnothersCondition is true of one that another project has put its domain before, or that the type's own controller
// writes while it holds the object too.
func (s *search) isAnothersCondition(o *model.Object, condition model.Condition) bool {
	if domain, _, isQualified := strings.Cut(condition.Type, "/"); isQualified && s.isOnSharedType() {
		return naming.Project(domain) != naming.Project(s.finalizer)
	}
	isTheTypesOwn := func(other string) bool { return !s.held.BuiltIn() && strings.Contains(other, s.held.Group) }
	// Crossplane and other frameworks serve types of any group, with finalizers that the catalogue knows.
	isGuest := !s.words.native && s.entry.Owner == "" && slices.ContainsFunc(o.Finalizers, isTheTypesOwn)
	return isGuest && len(s.words.telling(condition.String())) == 0
}
