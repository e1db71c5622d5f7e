package controllers

import (
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

type leaseBody struct {
	Spec struct {
		HolderIdentity       string    `json:"holderIdentity,omitempty"`
		LeaseDurationSeconds int       `json:"leaseDurationSeconds,omitempty"`
		RenewTime            time.Time `json:"renewTime,omitzero"`
	} `json:"spec"`
}

// due is when the Lease's duration runs out.
func (b leaseBody) due() time.Time {
	return b.Spec.RenewTime.Add(time.Duration(b.Spec.LeaseDurationSeconds) * time.Second)
}

// holder is the name of the Pod or the host, without the ID that client-go's users add to it.
func (b leaseBody) holder() string {
	name, _, _ := strings.Cut(b.Spec.HolderIdentity, "_")
	return name
}

var leaseShape = read.Declare[leaseBody](read.Kinds(model.KindLease))

// leaseSlack covers a change of leader, and the holder's own clock.
const leaseSlack = 30 * time.Second

// handover is how long a standby gets to take a Lease that has been released.
const handover = 15 * time.Second

// LeaseCause says whether a Lease's holder runs, and reports whether the Lease shows that.
func LeaseCause(v model.View, lease *model.Object) (model.Cause, bool) {
	body := leaseShape.Assumed(v, lease)
	spec := body.Spec
	if spec.RenewTime.IsZero() {
		return model.Cause{}, false
	}
	expired := v.Past(body.due().Add(leaseSlack))
	// A holder that stops in good order gives the Lease up in this way.
	released := spec.HolderIdentity == "" && spec.LeaseDurationSeconds == 1
	// In a dump no standby can be seen to take over.
	changingLeader := released && !v.Partial() && !v.Past(spec.RenewTime.Add(handover))
	if expired || released && !changingLeader {
		witness := evidence.Lease{Lease: lease.Ref(), Renewed: spec.RenewTime, JustReleased: !expired}
		return model.Cause{
			Reason:     model.LeaseExpired,
			Subject:    lease.Ref(),
			Confidence: model.Certain,
			Evidence:   []model.Evidence{witness},
			Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, lease.Ref())},
		}, true
	}
	return model.Cause{
		Reason:     model.LeaseRenewed,
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Lease{Lease: lease.Ref(), JustReleased: released}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, lease.Ref())},
	}, true
}

func hasExpired(v model.View, lease *model.Object) bool {
	cause, _ := LeaseCause(v, lease)
	return cause.Reason == model.LeaseExpired
}

// MovedLease returns the Lease that has taken an expired one's place in another namespace, or nil. One that was there
// before, or is beside the old holder's workload, is another installation's. The control plane does not move.
func MovedLease(v model.View, lease *model.Object) *model.Object {
	if !v.Origin().Has(model.FacetRights) || lease.Namespace == metav1.NamespaceSystem || !hasExpired(v, lease) {
		return nil
	}
	stopped := leaseShape.Assumed(v, lease).Spec.RenewTime
	for _, other := range read.Visible(v, model.KindLease, "") {
		isLater := !other.Created.Before(stopped.Add(-handover))
		if other.Name != lease.Name || !isLater || len(holders(v, []*model.Object{lease})) > 0 {
			continue
		}
		if cause, _ := LeaseCause(v, other); cause.Reason == model.LeaseRenewed {
			return other
		}
	}
	return nil
}

// leases are those that tell of one controller.
type leases struct {
	// own are those that it may hold, and catalogued says that the one among them is known to be its own.
	own        []*model.Object
	catalogued bool
	// ofProject have any word of its project.
	ofProject []*model.Object
}

func (s *search) leases(v model.View) leases {
	return read.Kept(v, "controllers.leases "+s.clues, func() leases {
		all := takeInventory(v).leases
		own, catalogued := s.ownLeases(v, all)
		return leases{own, catalogued, s.projectLeases(all)}
	})
}

// ownLeases gives the catalogue's first, and alone.
func (s *search) ownLeases(v model.View, all []*model.Object) (found []*model.Object, catalogued bool) {
	if s.entry.Lease == "" {
		return model.Filter(all, s.mayHold), false
	}
	found = model.Filter(all, func(lease *model.Object) bool { return lease.Name == s.entry.Lease })
	usual := model.Filter(found, func(lease *model.Object) bool { return lease.Namespace == s.entry.Namespace })
	if len(usual) > 0 && len(found) > 1 {
		if moved := MovedLease(v, usual[0]); moved != nil {
			return []*model.Object{moved}, false
		}
	}
	if len(usual) > 0 {
		return usual, true
	}
	return found, len(found) == 1
}

// mayHold reports whether a Lease is named for a field manager, or for the finalizer's domain.
func (s *search) mayHold(lease *model.Object) bool {
	if slices.ContainsFunc(s.managers, func(manager string) bool { return naming.HasWhole(lease.Name, manager) }) {
		// A project's CSI driver has Leases of its own.
		isOfDriver := s.driver != "" || naming.HasWhole(strings.Join(s.managers, "-"), "csi")
		return isOfDriver || !naming.HasWhole(lease.Name, "csi")
	}
	domain, _, _ := strings.Cut(s.finalizer, "/")
	// Kubebuilder names a Lease with one more label before the project's domain.
	_, leaseDomain, _ := strings.Cut(lease.Name, ".")
	return strings.Contains(domain, ".") && (lease.Name == domain || leaseDomain == domain)
}

func (s *search) projectLeases(all []*model.Object) []*model.Object {
	terms := slices.DeleteFunc(slices.Clone(s.words.terms), func(term string) bool { return fieldWords[term] })
	return model.Filter(all, func(lease *model.Object) bool {
		return lease.Name == s.entry.Lease || s.mayHold(lease) || len(naming.Among(lease.Name, terms)) > 0
	})
}

// hintsAt reports whether a Lease has two words of the finalizer, or spells out a term's initials. That names
// nobody, but is reason enough not to call a controller missing while somebody outside the cluster renews it.
func (s *search) hintsAt(lease *model.Object) bool {
	initials := naming.Initials(lease.Name)
	ofFinalizer := naming.Words(s.finalizer)
	shared := slices.DeleteFunc(naming.Words(lease.Name), func(word string) bool {
		return !slices.Contains(ofFinalizer, word)
	})
	isTelling := func(word string) bool { return !naming.Generic(word) && !fieldWords[word] }
	return len(shared) > 1 && slices.ContainsFunc(shared, isTelling) ||
		len(initials) > 2 && slices.Contains(s.words.terms, initials)
}

// holders pairs workloads with the Leases that their Pods hold. A holder's identity starts with the name
// of its Pod, and so with that of any workload whose name is the start of its own: the longest is meant.
func holders(v model.View, leases []*model.Object) map[*model.Object]*model.Object {
	leaseOf := map[*model.Object]*model.Object{}
	for _, lease := range leases {
		identity := leaseShape.Assumed(v, lease).Spec.HolderIdentity
		var holder *model.Object
		for _, workload := range takeInventory(v).workloads {
			inReach := workload.Namespace == lease.Namespace || lease.Namespace == metav1.NamespaceSystem
			longer := holder == nil || len(workload.Name) > len(holder.Name)
			if inReach && longer && isOfPodOf(identity, workload) {
				holder = workload
			}
		}
		if holder != nil {
			leaseOf[holder] = lease
		}
	}
	return leaseOf
}

// leadsElsewhere reports whether a workload renews a Lease of the catalogue's name in a namespace of its own.
func (s *search) leadsElsewhere(v model.View, workload *model.Object) bool {
	lease := read.Lookup(v, model.KindLease, workload.Namespace, s.entry.Lease)
	return lease != nil && holders(v, []*model.Object{lease})[workload] != nil && !hasExpired(v, lease)
}

// leaseBeside returns a Lease that a workload holds in its own namespace, whatever that is called, or nil.
func leaseBeside(v model.View, workload *model.Object) *model.Object {
	beside := model.Filter(takeInventory(v).leases, func(lease *model.Object) bool {
		return lease.Namespace == workload.Namespace
	})
	return holders(v, beside)[workload]
}

// plainWord matches the start of a name that is no hash and no ordinal. Kubernetes leaves the vowels out of those.
var plainWord = regexp.MustCompile(`^[a-z]*[aeiou][a-z]*-`)

// isOfPodOf reports whether a holder's identity starts with the name of one of a workload's Pods.
func isOfPodOf(identity string, workload *model.Object) bool {
	rest, found := strings.CutPrefix(identity, workload.Name+"-")
	return found && !plainWord.MatchString(rest)
}

// byLease reports whether one Lease shows how the controller is doing.
func (s *search) byLease(v model.View) (model.Cause, bool) {
	leases := s.leases(v)
	if len(leases.own) != 1 {
		return model.Cause{}, false
	}
	cause, known := LeaseCause(v, leases.own[0])
	if !known {
		return model.Cause{}, false
	}
	if late, isLate := lateLease(v, leases.own[0]); isLate && cause.Reason == model.LeaseRenewed {
		return unseen(late).cause, true
	}
	if leases.catalogued {
		return withStaticPod(v, cause, s.entry), true
	}
	for holder := range holders(v, leases.own) {
		if s.words.isStrangeTo(holder.Namespace + "-" + holder.Name) {
			return model.Cause{}, false
		}
	}
	cause.Confidence = model.Likely
	// An uninstalled operator leaves its Lease behind, so a stale one alone does not show that it exists.
	return cause, cause.Reason == model.LeaseRenewed || !takeInventory(v).complete
}

// leaderless finds that a workload's Pods have held Leases, and renew none of them. That is only evidence, since
// leader election may have been turned off.
func (s *search) leaderless(v model.View, workload *model.Object) []model.Evidence {
	isHeld := func(lease *model.Object) bool {
		return lease.Namespace == workload.Namespace && holders(v, []*model.Object{lease})[workload] != nil
	}
	isLive := func(lease *model.Object) bool { return isHeld(lease) && !hasExpired(v, lease) }
	own := model.Filter(s.leases(v).ofProject, isHeld)
	if len(own) == 0 || slices.ContainsFunc(own, isLive) || slices.ContainsFunc(takeInventory(v).leases, isLive) {
		return nil
	}
	return []model.Evidence{evidence.NoLeader{Lease: own[0].Ref()}}
}

// lateLease finds a Lease that is past its duration, and whose holder is named as a Pod and is of no workload here.
// That holder has probably gone, unless it runs elsewhere and its clock is slow.
func lateLease(v model.View, lease *model.Object) (evidence.LateLease, bool) {
	body := leaseShape.Assumed(v, lease)
	pod := body.holder()
	if !ofDeployment.MatchString(pod) || !takeInventory(v).complete || len(holders(v, []*model.Object{lease})) > 0 {
		return evidence.LateLease{}, false
	}
	return evidence.LateLease{Lease: lease.Ref(), Holder: pod}, v.Past(body.due())
}

// preferLease gives the catalogue's Lease the last word: Pods can be ready and idle, and the leader
// can run elsewhere.
func preferLease(byWorkload, byLease model.Cause) model.Cause {
	lease, _ := evidence.First[evidence.Lease](&byLease)
	switch {
	case lease.JustReleased:
		// A ready Pod is about to take over.
		return byWorkload
	case byLease.Confidence != model.Certain || byLease.Class() == byWorkload.Class():
		return byWorkload
	case byWorkload.Class() == model.ControllerDown:
		byWorkload.Confidence = model.Likely
		byWorkload.Evidence = append(byWorkload.Evidence, byLease.Evidence...)
		return byWorkload
	default:
		if ready, found := evidence.First[evidence.ReadyPods](&byWorkload); found {
			byLease.Evidence = append(byLease.Evidence, ready)
		}
		return byLease
	}
}
