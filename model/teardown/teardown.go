// Package teardown puts deletions in an order in which none loses what its cleanup needs.
package teardown

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/forecast"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/preflight"
	"github.com/limbo/limbo/model/read"
)

// Request is what is to go.
type Request struct {
	Targets []*model.Object
	// Installed is what Helm takes away in the last stage, unless it has to go sooner.
	Installed []*model.Object
	// Policy says how an object is deleted.
	Policy func(*model.Object) model.Policy
}

// Stage is a set of objects that go together.
type Stage struct {
	// Deletes are sent a DELETE, unless they have had one. Follow go by way of those, or of Helm.
	Deletes, Follow []*model.Object
	// Needed is something in a later stage that an object of this one needs.
	Needed *model.Object
	// Cleans says that an object of this stage has a cleanup.
	Cleans bool
}

// Order is a teardown.
type Order struct {
	Stages []Stage
	// ByHelm are the objects of the last stage that Helm deletes.
	ByHelm []*model.Object
	// Cycles lists the objects that need each other. With any, there are no Stages.
	Cycles [][]*model.Object
	// Outside lists the objects that were not asked for, and that are in the way or would be stranded.
	Outside []preflight.Finding
}

// planner holds a teardown that is being ordered.
type planner struct {
	*diagnose.Diagnoser
	Request
	v model.View
	// scope holds what was asked for, with the contents of its namespaces.
	scope    []*model.Object
	inScope  map[model.UID]*model.Object
	isTarget map[model.UID]bool
	byHelm   map[model.UID]bool
	// roots are sent a DELETE of their own, or go with a namespace.
	roots   []*model.Object
	effects map[model.UID]model.Effect
	check   *preflight.Check
	units   []*unit
	unitOf  map[model.UID]*unit
}

// Plan orders a teardown. The Order is empty while the View is still reading what it depends on.
func Plan(d *diagnose.Diagnoser, v model.View, request Request) Order {
	p := &planner{Diagnoser: d, Request: request, v: v}
	p.findScope()
	if len(p.scope) == 0 {
		// Of a Helm release, only its record may be left.
		return Order{}
	}
	if !p.readAhead() {
		return Order{}
	}
	p.findRoots()
	p.group()
	p.link()
	order := Order{Outside: p.outside()}
	for _, cycle := range breakCycles(p.units) {
		var roots []*model.Object
		for _, u := range cycle {
			roots = append(roots, u.root)
		}
		model.SortObjects(roots)
		order.Cycles = append(order.Cycles, roots)
	}
	if len(order.Cycles) == 0 {
		assignStages(p.units)
		order.Stages, order.ByHelm = p.stages()
	}
	return order
}

func (p *planner) findScope() {
	p.inScope, p.isTarget, p.byHelm = map[model.UID]*model.Object{}, map[model.UID]bool{}, map[model.UID]bool{}
	add := func(objects ...*model.Object) {
		for _, o := range objects {
			if p.inScope[o.UID] == nil {
				p.inScope[o.UID] = o
				p.scope = append(p.scope, o)
			}
		}
	}
	for _, o := range p.Installed {
		p.byHelm[o.UID] = true
	}
	// A CRD that is named among other things does not bring its instances: nobody may have thought of those.
	onlyCRDs := len(p.Installed) == 0 && len(model.Filter(p.Targets, read.Kinds(model.KindCRD))) == len(p.Targets)
	for _, o := range slices.Concat(p.Targets, p.Installed) {
		o = read.Original(p.v, o)
		add(o)
		p.isTarget[o.UID] = !p.byHelm[o.UID]
		switch {
		case o.Is(model.KindNamespace):
			contents, _ := p.v.List(model.Query{Namespace: o.Name})
			add(contents...)
		case onlyCRDs:
			add(p.instances(o)...)
		}
	}
}

// readAhead asks for most of what the order depends on, and reports whether that has all been read.
// It costs far less than an order, which would be thrown away with the run.
func (p *planner) readAhead() bool {
	before := p.v.Misses()
	p.v.Optionally(func() {
		sampled := map[*model.Type]bool{}
		for _, o := range model.Filter(p.scope, (*model.Object).HasCleanup) {
			links.Of(p.v, o)
			if !sampled[o.Type] {
				sampled[o.Type] = true
				p.Needs(p.v, o)
				p.Foresee(p.v, o)
			}
		}
	})
	return p.v.Misses() == before
}

func (p *planner) instances(crd *model.Object) []*model.Object {
	for _, t := range p.v.Types() {
		if t.Name() == crd.Name {
			return read.All(p.v, t.GroupKind(), "")
		}
	}
	return nil
}

// findRoots picks the objects that no other takes with it. It has to look again for those that an owner
// turns out to leave behind.
func (p *planner) findRoots() {
	left := p.scope
	for round := 0; len(left) > 0; round++ {
		among := map[model.UID]bool{}
		for _, o := range left {
			among[o.UID] = true
		}
		roots := model.Filter(left, func(o *model.Object) bool { return !p.isCarried(o, among) })
		// Owners in a circle leave no root, and a long chain of orphans is not worth a forecast for each.
		const fewRounds = 3
		if len(roots) == 0 || round == fewRounds {
			roots = left
		}
		p.roots = append(p.roots, roots...)
		p.foresee(model.Filter(p.roots, func(o *model.Object) bool { return !o.Is(model.KindNamespace) }))
		isRoot := map[model.UID]bool{}
		for _, o := range roots {
			isRoot[o.UID] = true
		}
		left = model.Filter(left, func(o *model.Object) bool { return !isRoot[o.UID] && !p.effects[o.UID].Leaves() })
	}
}

// isCarried reports whether one of some objects owns another, or is the cluster that deletes it in its own order.
func (p *planner) isCarried(o *model.Object, among map[model.UID]bool) bool {
	if slices.ContainsFunc(o.Owners, func(owner model.Owner) bool { return among[owner.UID] && owner.UID != o.UID }) {
		return true
	}
	if o.Type.BuiltIn() && !o.HasCleanup() {
		return false
	}
	cluster := p.Systems.ClusterOf(p.v, o)
	return cluster != nil && among[cluster.UID]
}

// foresee forecasts the deletion of some objects. A namespace is left out, so that it does not seem to take everything.
func (p *planner) foresee(objects []*model.Object) {
	steps := make([]model.Step, len(objects))
	for i, o := range objects {
		steps[i] = model.DeleteStep(o, p.Policy(o))
	}
	result, _ := forecast.Run(p.v, p.Diagnoser, steps)
	for _, namespace := range model.Filter(p.roots, read.Kinds(model.KindNamespace)) {
		result.Effects = append(
			result.Effects,
			model.Effect{Ref: namespace.Ref(), Object: namespace, Fate: model.FateWaiting},
		)
	}
	p.effects = make(map[model.UID]model.Effect, len(result.Effects))
	for _, effect := range result.Effects {
		// Only an earlier object counts as taking another along, so that Via never leads in a circle.
		if _, earlier := p.effects[effect.Via]; !earlier {
			effect.Via = ""
		}
		p.effects[effect.Ref.UID] = effect
	}
	p.check = preflight.New(p.Diagnoser, p.v, steps, result)
}

// outside finds what needs something of the teardown's and is no part of it, and the instances that a CRD would take.
func (p *planner) outside() []preflight.Finding {
	found := p.check.Dependents()
	for _, u := range p.units {
		for _, member := range u.members {
			if u.root.Is(model.KindCRD) && p.effects[member.UID].Via == u.root.UID && p.inScope[member.UID] == nil {
				found = append(found, preflight.Finding{Object: member, Need: model.Need{On: u.root, Purpose: model.AsDefinition}})
			}
		}
	}
	return append(found, p.gatesInTheWay()...)
}

// gatesInTheWay finds the webhooks that stay, and that would refuse a DELETE which comes after their backend's.
func (p *planner) gatesInTheWay() []preflight.Finding {
	var found []preflight.Finding
	seen := map[*model.Object]bool{}
	for _, u := range p.units {
		for _, member := range u.members {
			for _, need := range p.check.NeedsOf(member) {
				if need.Purpose != model.AsWebhookBackend || seen[need.Gate] || p.check.Leaves(need.Gate) {
					continue
				}
				backend := p.unitOf[need.On.UID]
				if backend != nil && (member.MadeByKubernetes() || member.Is(model.KindNamespace) || p.isBackend(u, need.Gate)) {
					seen[need.Gate] = true
					found = append(
						found,
						preflight.Finding{Object: need.Gate, Need: model.Need{On: need.On, Purpose: model.AsOwnBackend}},
					)
				}
			}
		}
	}
	return found
}

// isBackend reports whether a unit holds a part of a webhook's backend.
func (p *planner) isBackend(u *unit, configuration *model.Object) bool {
	return slices.ContainsFunc(p.check.NeedsOf(configuration), func(need model.Need) bool {
		return p.unitOf[need.On.UID] == u
	})
}
