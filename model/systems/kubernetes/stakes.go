package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// retainSteps saves the data of some claims. It also returns a claim of which limbo cannot tell, if there is one.
func retainSteps(v model.View, claims []*model.Object) (steps []model.Step, unknown *model.Object) {
	planned := map[*model.Object]bool{}
	for _, claim := range claims {
		data := storageOf(v, claim)
		switch {
		case data.unknown:
			unknown = claim
		case data.destroyed() && !planned[data.volume]:
			planned[data.volume] = true
			steps = append(steps, model.PatchStep(data.volume, retain))
		}
	}
	return steps, unknown
}

// keepingData makes a fix of a step that lets some claims go, after the steps that save their data.
// Where limbo cannot tell what would be destroyed, the fix is only advice.
func keepingData(v model.View, claims []*model.Object, id model.FixID, last model.Step) model.Fix {
	steps, unknown := retainSteps(v, claims)
	if unknown != nil {
		return model.Advice(model.FixRetain, model.Describe, unknown.Ref())
	}
	return model.NewFix(id, append(steps, last)...)
}

// keepingMountedData does so for each claim that goes once a Pod has.
func keepingMountedData(v model.View, pod *model.Object, id model.FixID, last model.Step) model.Fix {
	claims, known := claimsGoingWith(v, pod)
	if !known {
		return model.Advice(model.FixRetain, model.Describe, pod.Ref())
	}
	return keepingData(v, claims, id, last)
}

// claimsGoingWith returns the claims that go once a Pod has, and whether those are all.
func claimsGoingWith(v model.View, pod *model.Object) (claims []*model.Object, known bool) {
	body, known := podVolumesShape.Of(v, pod)
	for _, volume := range body.Spec.Volumes {
		name := volume.claimName(pod)
		if name == "" {
			continue
		}
		claim, presence := v.Get(model.Key{Kind: kindClaim, Namespace: pod.Namespace, Name: name})
		if claim == nil {
			known = known && presence == model.Absent
			continue
		}
		if _, owned := claim.OwnedBy(pod.UID); owned || onItsWay(v, claim) {
			claims = append(claims, claim)
		}
	}
	return claims, known
}

// retainFirst saves what any end of a Pod would destroy, its kubelet's return included.
func retainFirst(v model.View, pod *model.Object) []model.Fix {
	claims, _ := claimsGoingWith(v, pod)
	steps, _ := retainSteps(v, claims)
	if len(steps) == 0 {
		return nil
	}
	fix := model.Fix{ID: model.FixRetain}
	for _, step := range steps {
		fix.Tasks = append(fix.Tasks, model.Task{Ref: step.Ref, Steps: []model.Step{step}})
	}
	return []model.Fix{fix}
}

// outOfService ends every Pod on a node, and not only the one that is overdue.
func outOfService(v model.View, node, overdue *model.Object) model.Fix {
	claims, known := claimsGoingWith(v, overdue)
	if !known {
		return model.Advice(model.FixRetain, model.Describe, overdue.Ref())
	}
	// The Plan names the gap, should these be out of sight.
	v.Optionally(func() { claims = append(claims, claimsGoingOn(v, node.Name)...) })
	return keepingData(v, claims, model.FixOutOfService, taintOutOfService(node))
}

// claimsGoingOn starts from the claims, which saves reading every Pod in the cluster for its node.
func claimsGoingOn(v model.View, node string) []*model.Object {
	ofPod := func(owner model.Owner) bool { return owner.Kind == model.KindPod.Kind }
	onNode := func(pod *model.Object) bool { return read.Pod.Assumed(v, pod).Spec.NodeName == node }
	return read.Once(v, "kubernetes.claimsGoingOn/"+node, func() []*model.Object {
		return model.Filter(read.Visible(v, kindClaim, ""), func(claim *model.Object) bool {
			going := slices.ContainsFunc(claim.Owners, ofPod) || onItsWay(v, claim)
			return going && slices.ContainsFunc(claimUsers(v, claim), onNode)
		})
	})
}

// volumesAtStake returns the volumes that are destroyed once an object has gone.
func volumesAtStake(v model.View, o *model.Object) []model.Ref {
	var claims []*model.Object
	switch {
	case o.Is(kindClaim):
		claims = append(claims, o)
	case o.Is(model.KindPod) && len(claimsIn(v, o.Namespace)) > 0:
		claims, _ = claimsGoingWith(v, o)
	case len(claimsIn(v, o.Namespace)) > 0 && !o.Has(model.FinalizerOrphan):
		claims = claimsByAncestor(v, o.Namespace)[o.UID]
	}
	steps, _ := retainSteps(v, claims)
	var volumes []model.Ref
	for _, step := range steps {
		volumes = append(volumes, step.Ref)
	}
	return volumes
}

// claimsByAncestor holds, for each object, the claims that the garbage collector would delete after it.
func claimsByAncestor(v model.View, namespace string) map[model.UID][]*model.Object {
	return read.Once(v, "kubernetes.claimsByAncestor/"+namespace, func() map[model.UID][]*model.Object {
		claims := map[model.UID][]*model.Object{}
		for _, claim := range read.Visible(v, kindClaim, namespace) {
			for _, ancestor := range soleOwners(v, claim) {
				claims[ancestor] = append(claims[ancestor], claim)
			}
		}
		return claims
	})
}

// soleOwners climbs from an object for as long as one owner alone keeps it.
func soleOwners(v model.View, o *model.Object) []model.UID {
	const deepest = 8
	var chain []model.UID
	for o != nil && len(o.Owners) == 1 && len(chain) < deepest {
		chain = append(chain, o.Owners[0].UID)
		o, _ = read.Owner(v, o, o.Owners[0])
	}
	return chain
}
