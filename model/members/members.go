// Package members finds the way from a hub into a member, and checks that it leads to that very cluster.
package members

import (
	"path"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Reach looks for a member, and notes what came of that. The View is nil unless the member is in reach.
// While a member is still being read, the hub's own answer stands.
func Reach(v model.View, hub model.Hub, name string) (model.View, model.Member) {
	var member model.Member
	v.Meanwhile(func() {
		member = read.Once(v, "members.reach/"+name, func() model.Member { return find(v, hub, name) })
	})
	v.NoteMember(member)
	if !member.InReach() {
		return nil, member
	}
	return v.At(member.Context), member
}

func find(v model.View, hub model.Hub, name string) model.Member {
	origin := v.Origin()
	if known, found := knownAs(origin.Routes, name); found {
		known.Name = name
		return check(v, hub, known)
	}
	if member, decided := amongOpen(v, hub, name); decided {
		return member
	}
	proxied := model.ProxyContext(origin, name)
	if origin.Routes.Proxy && hub.ProxyPath(name) != "" && !isTaken(origin, proxied) {
		byProxy := model.Identity{Verdict: model.Proven, Ground: model.ByProxy}
		return check(v, hub, model.Member{Name: name, Context: proxied, Way: model.WayProxy, Identity: byProxy})
	}
	return model.Member{Name: name}
}

// knownAs lets a name with no namespace stand for a cluster in any.
func knownAs(routes model.Routes, name string) (model.Member, bool) {
	for _, spelling := range []string{name, path.Base(name)} {
		for _, known := range routes.Known {
			if known.Name == spelling {
				return known, true
			}
		}
	}
	return model.Member{}, false
}

// isTaken reports whether a context stands for some other cluster already.
func isTaken(origin model.Origin, context string) bool {
	return slices.Contains(origin.Routes.Open, context) ||
		slices.ContainsFunc(origin.Routes.Known, func(known model.Member) bool { return known.Context == context })
}

// check connects to a member. One that comes with no verdict gets one from the hub's system.
func check(v model.View, hub model.Hub, member model.Member) model.Member {
	identity := member.Identity
	member.Identity = model.Identity{}
	if member.Error != "" {
		return member
	}
	there := v.At(member.Context)
	presence, err := there.Connection()
	if err != nil {
		member.Error = err.Error()
	}
	if presence != model.Found {
		return member
	}
	before := v.Misses()
	if identity.Verdict == "" {
		identity = hub.Identify(v, there, member.Name)
	}
	if v.Misses() == before {
		member.Identity = identity
	}
	return member
}

// amongOpen looks for the member among the open contexts, and takes only proof. It is undecided only once none has it.
// Those that are named like the member come first, which usually saves asking the others.
func amongOpen(v model.View, hub model.Hub, name string) (member model.Member, decided bool) {
	for _, alike := range []bool{true, false} {
		before := v.Misses()
		for _, context := range v.Origin().Routes.Open {
			if strings.Contains(context, path.Base(name)) != alike {
				continue
			}
			found := check(v, hub, model.Member{Name: name, Context: context, Way: model.WayOpen})
			if found.Verdict == model.Proven {
				return found, true
			}
		}
		if v.Misses() > before {
			return model.Member{Name: name, Way: model.WayOpen}, true
		}
	}
	return model.Member{}, false
}

// At returns the member that a context stands for, also where no chain has led to it.
func At(v model.View, hubs []model.Hub, context string) model.Member {
	for _, member := range v.Members() {
		if member.Context == context {
			return member
		}
	}
	origin := v.Origin()
	unchecked := model.Member{Name: strings.TrimPrefix(context, origin.Label+"/"), Context: context}
	for _, known := range origin.Routes.Known {
		if known.Context == context {
			unchecked.Name, unchecked.Way = known.Name, known.Way
		}
	}
	for _, hub := range hubs {
		var has bool
		v.Optionally(func() { has = hub.HasMember(v, unchecked.Name) })
		if !has {
			continue
		}
		if _, member := Reach(v, hub, unchecked.Name); member.Context == context {
			return member
		}
	}
	unchecked.Verdict = model.Unproven
	v.NoteMember(unchecked)
	return unchecked
}

// Gaps lists what could not be read of a hub, and of the members that the user has named.
func Gaps(v model.View) []model.Gap {
	gaps := v.Gaps()
	for _, member := range v.Members() {
		whole := model.Gap{Resource: model.WholeCluster, Context: member.Context, Error: member.Error}
		switch {
		case member.Way != model.WayNamed:
		case member.Verdict == model.Disproved:
			whole.Error = "it is not member " + member.Name
			gaps = append(gaps, whole)
		case member.Error != "":
			gaps = append(gaps, whole)
		case v.At(member.Context) != v:
			gaps = append(gaps, v.At(member.Context).Gaps()...)
		}
	}
	return gaps
}

// Origins returns that of each member in reach, by its context.
func Origins(v model.View) map[string]model.Origin {
	origins := map[string]model.Origin{}
	for _, member := range v.Members() {
		if member.InReach() {
			origins[member.Context] = v.At(member.Context).Origin()
		}
	}
	return origins
}
