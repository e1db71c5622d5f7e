package teardown

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/graph"
	"github.com/limbo/limbo/model/read"
)

// group gives each root a unit, with all that goes by way of it.
func (p *planner) group() {
	p.unitOf = map[model.UID]*unit{}
	for _, root := range p.roots {
		p.newUnit(root)
	}
	var members []model.Effect
	for _, effect := range p.effects {
		if effect.Leaves() && p.unitOf[effect.Ref.UID] == nil {
			members = append(members, effect)
		}
	}
	slices.SortFunc(members, func(a, b model.Effect) int {
		return cmp.Or(cmp.Compare(a.Begins, b.Begins), a.Ref.Key().Compare(b.Ref.Key()))
	})
	members = slices.DeleteFunc(members, func(effect model.Effect) bool { return p.join(effect.Object) == nil })
	for _, effect := range members {
		if o := effect.Object; p.outrunsItsNeeds(o) {
			p.detach(o, members)
		}
	}
	for _, effect := range members {
		if u := p.unitOf[effect.Ref.UID]; u.root != effect.Object {
			u.members = append(u.members, effect.Object)
		}
	}
}

func (p *planner) newUnit(root *model.Object) *unit {
	u := &unit{root: root, members: []*model.Object{root}, next: map[*unit]bool{}}
	p.units = append(p.units, u)
	p.unitOf[root.UID] = u
	return u
}

// join puts an object in the unit of the one that takes it along. It returns nil for one that the teardown only
// lets go on, such as the contents of another namespace that a webhook held up: that is sent nothing.
func (p *planner) join(o *model.Object) *unit {
	if via := p.effects[p.effects[o.UID].Via]; p.unitOf[o.UID] == nil && via.Leaves() {
		p.unitOf[o.UID] = p.join(via.Object)
	}
	if p.unitOf[o.UID] == nil && p.inScope[o.UID] != nil {
		return p.newUnit(o)
	}
	return p.unitOf[o.UID]
}

// outrunsItsNeeds reports whether an object would stick, since its owner takes away what it needs at the same time.
// A cluster's own order is left alone.
func (p *planner) outrunsItsNeeds(o *model.Object) bool {
	u := p.unitOf[o.UID]
	if !o.HasCleanup() || u.root == o || p.Systems.IsCluster(u.root) || u.root.Is(model.KindCRD) {
		return false
	}
	return slices.ContainsFunc(p.check.NeedsOf(o), func(need model.Need) bool {
		_, namesOwner := o.OwnedBy(need.On.UID)
		if !need.Vital() || need.On == o || need.Purpose == model.AsReference && namesOwner {
			return false
		}
		return p.unitOf[need.On.UID] == u && !p.goesBy(need.On, o)
	})
}

// goesBy reports whether one object goes by way of another.
func (p *planner) goesBy(o, ancestor *model.Object) bool {
	for uid := o.UID; uid != ""; uid = p.effects[uid].Via {
		if uid == ancestor.UID {
			return true
		}
	}
	return false
}

// detach has an object deleted by itself, ahead of its owner.
func (p *planner) detach(o *model.Object, members []model.Effect) {
	former := p.unitOf[o.UID]
	u := p.newUnit(o)
	if len(read.Dependents(p.v, o)) == 0 {
		return
	}
	for _, effect := range members {
		if p.unitOf[effect.Ref.UID] == former && p.goesBy(effect.Object, o) {
			p.unitOf[effect.Ref.UID] = u
		}
	}
}

// link orders the units by what their members need.
func (p *planner) link() {
	for _, u := range p.units {
		for _, member := range u.members {
			u.cleans = u.cleans || member.HasCleanup()
			for _, need := range p.check.NeedsOf(member) {
				p.linkNeed(u, member, need)
			}
		}
		for _, owner := range u.root.Owners {
			// An owner that orphans it would otherwise create it again.
			if earlier := p.unitOf[owner.UID]; earlier != nil && !u.root.HasCleanup() {
				earlier.before(u, false)
			}
		}
	}
	for _, u := range p.units {
		if !u.root.Is(model.KindNamespace) {
			continue
		}
		// Nothing that another unit needs may go with the namespace, so the namespace goes after them all.
		for _, other := range p.units {
			if !other.root.Is(model.KindNamespace) && !other.next[u] {
				other.before(u, other.root.Namespace == u.root.Name && other.cleans)
			}
		}
	}
}

func (p *planner) linkNeed(u *unit, member *model.Object, need model.Need) {
	later := p.unitOf[need.On.UID]
	switch {
	case later == nil || later == u:
		return
	case need.Gate != nil && !member.HasCleanup() && p.check.Leaves(need.Gate):
		// The webhook goes before its backend, and then refuses nothing.
		return
	case member.Is(model.KindNamespace) && need.On.Namespace == member.Name:
		return
	}
	// Of several owners, any may be the last to go.
	carriers := []*unit{u}
	for _, owner := range member.Owners {
		if other := p.unitOf[owner.UID]; other != nil && member != u.root {
			carriers = append(carriers, other)
		}
	}
	for _, carrier := range carriers {
		carrier.before(later, need.Vital() && !need.Guessed && len(member.Finalizers) > 0 && carrier == u)
	}
	later.wanted = true
	if u.needed == nil || need.Purpose == model.AsController {
		u.needed = need.On
	}
}

// stages lists the units in their order. What needs no DELETE of its own goes in the last stage.
func (p *planner) stages() (stages []Stage, byHelm []*model.Object) {
	explicit := p.explicit()
	last := 0
	for u := range explicit {
		last = max(last, u.stage)
		if len(p.Installed) > 0 && !p.isTarget[u.root.UID] && !p.onlyForPolicy(u) {
			last = max(last, u.stage+1)
		}
	}
	stages = make([]Stage, last+1)
	for _, u := range p.units {
		if !explicit[u] || p.onlyForPolicy(u) && p.byHelm[u.root.UID] {
			u.stage = last
		}
	}
	for _, u := range p.units {
		stage := &stages[u.stage]
		stage.Needed, stage.Cleans = cmp.Or(stage.Needed, u.needed), stage.Cleans || u.cleans
		switch {
		case explicit[u]:
			stage.Deletes = append(stage.Deletes, u.root)
		case p.byHelm[u.root.UID]:
			byHelm = append(byHelm, u.root)
			fallthrough
		default:
			stage.Follow = append(stage.Follow, u.root)
		}
		for _, member := range u.members[1:] {
			if at, awaited := p.stageOf(member, u); awaited {
				stages[at].Follow = append(stages[at].Follow, member)
			}
		}
	}
	return slices.DeleteFunc(stages, func(s Stage) bool { return len(s.Deletes)+len(s.Follow) == 0 }), byHelm
}

// stageOf returns the stage by whose end a member has gone. A volume that its claim leaves to a provisioner
// is not waited for, unless that needs something of a later stage.
func (p *planner) stageOf(member *model.Object, u *unit) (stage int, awaited bool) {
	stage = u.stage
	for _, owner := range member.Owners {
		if other := p.unitOf[owner.UID]; other != nil {
			stage = max(stage, other.stage)
		}
	}
	needsLater := func(need model.Need) bool { return need.Vital() && p.unitOf[need.On.UID] != nil }
	return stage, member.Namespace != "" || len(member.Owners) > 0 || p.inScope[member.UID] != nil ||
		slices.ContainsFunc(p.check.NeedsOf(member), needsLater)
}

// explicit returns the units that are sent a DELETE. The others are left to their namespace, or to Helm.
func (p *planner) explicit() map[*unit]bool {
	explicit := map[*unit]bool{}
	// A unit comes after all that it leads to.
	for _, component := range graph.Components(p.units, (*unit).successors) {
		u := component[0]
		leadsToExplicit := false
		for later := range u.next {
			leadsToExplicit = leadsToExplicit || explicit[later] && !later.root.Is(model.KindNamespace)
		}
		switch root := u.root; {
		case p.isTarget[root.UID]:
		case root.MadeByKubernetes():
			continue
		case p.byHelm[root.UID] || len(p.Installed) > 0:
			if !leadsToExplicit && !p.onlyForPolicy(u) && (!u.cleans || u.needed == nil) {
				continue
			}
		case !u.cleans && !u.wanted && u.needed == nil && !leadsToExplicit && !p.onlyForPolicy(u) && root.Namespace != "":
			namespace := read.Lookup(p.v, model.KindNamespace, "", root.Namespace)
			if namespace != nil && p.isTarget[namespace.UID] {
				continue
			}
		}
		explicit[u] = true
	}
	return explicit
}

// onlyForPolicy reports whether a unit that needs nothing has a policy which neither a namespace nor Helm would apply.
func (p *planner) onlyForPolicy(u *unit) bool {
	return u.needed == nil && p.Policy(u.root) != model.Background && len(read.Dependents(p.v, u.root)) > 0
}
