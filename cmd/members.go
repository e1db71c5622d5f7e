package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/pairs"
)

// namedMembers puts --member before the config's members, which name contexts and so do not apply to a dump.
func (a *app) namedMembers(configured pairs.List) (pairs.List, error) {
	var members pairs.List
	for _, flag := range a.memberFlags {
		name, place, _ := strings.Cut(flag, "=")
		switch {
		case name == "" || place == "":
			return nil, fmt.Errorf("--member takes NAME=CONTEXT, or NAME=FILE beside --from, not %q", flag)
		case members.Has(name):
			return nil, fmt.Errorf("--member names %s twice", name)
		}
		members = append(members, pairs.Pair{Key: name, Value: place})
	}
	for _, member := range configured {
		if !a.offline() && !members.Has(member.Key) {
			members = append(members, member)
		}
	}
	return members, nil
}

func (a *app) liveMembers(hub model.Origin) []model.Member {
	var members []model.Member
	for _, named := range a.members {
		member := model.Member{Name: named.Key, Context: named.Value, Way: model.WayNamed}
		// A hub can be a member of itself.
		if member.Context == hub.Context {
			member.Context = hub.Label
		}
		members = append(members, member)
	}
	return members
}

// liveMember opens a context of the kubeconfig, or else goes through the hub's proxy.
func (a *app) liveMember(hub *live.Source, routes model.Routes, context string) (*live.Source, error) {
	isThere := func(known model.Member) bool { return known.Context == context }
	if slices.Contains(routes.Open, context) || slices.ContainsFunc(routes.Known, isThere) {
		return a.cluster(a.flagsFor(context), context)
	}
	origin := hub.Origin()
	name := strings.TrimPrefix(context, origin.Label+"/")
	for _, system := range Systems.Hubs() {
		if path := system.ProxyPath(name); path != "" {
			return hub.Borrow(path, throughProxy(origin, path, name))
		}
	}
	return nil, fmt.Errorf("limbo knows no way to member %s", name)
}

func throughProxy(hub model.Origin, path, name string) model.Origin {
	origin := hub
	origin.Context = hub.Context + "/" + name
	origin.Label = model.ProxyContext(hub, name)
	origin.Server = strings.TrimSuffix(hub.Server, "/") + path
	origin.Flags = slices.DeleteFunc(slices.Clone(hub.Flags), func(flag pairs.Pair) bool { return flag.Key == "server" })
	origin.Flags = append(origin.Flags, pairs.Pair{Key: "server", Value: origin.Server})
	return origin
}

// dumpedMembers lists those that have a file, and then those that a snapshot took along.
func (a *app) dumpedMembers() []model.Member {
	var members []model.Member
	for _, named := range a.members {
		members = append(members, model.Member{Name: named.Key, Context: named.Key, Way: model.WayNamed})
	}
	return append(members, a.dump.Members()...)
}

func (a *app) dumpedMember(context string, options dump.Options) (*dump.Source, error) {
	options.Label = context
	if a.members.Has(context) {
		return dump.Open(a.members.Get(context), options)
	}
	return a.dump.Member(options)
}

// findCopies looks on the members for what is left of an object that has gone from the hub.
func (a *app) findCopies(ctx context.Context, monitor model.Monitor, named target) ([]model.Ref, error) {
	var copies []*model.Object
	err := monitor.Read(ctx, func(v model.View) {
		copies = members.Copies(v, Systems.Hubs(), func(there model.View) *model.Object {
			o, _ := a.findOne(there, monitor.Origin(), named)
			return o
		})
	})
	return model.Refs(copies), err
}
