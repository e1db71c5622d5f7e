package ocm

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/read"
)

// intoMember follows a deleting work to its AppliedManifestWork, or to the agent that has not deleted that.
func intoMember(v model.View, work *model.Object, onHub model.Cause) []model.Wait {
	if onHub.Reason == model.AgentAccessMissing {
		return model.Because(onHub)
	}
	return members.Follow(v, hub{}, work.Namespace, onHub, func(there model.View, member model.Member) []model.Wait {
		applied := recordOf(v, there, work)
		if applied != nil && applied.Deleting() {
			waits := []model.Wait{{On: applied, Link: model.Link{Relation: model.AppliedForIt}}}
			if onHub.Reason == model.AgentOffline {
				waits = append(waits, model.Because(onHub)...)
			}
			return waits
		}
		switch agent := workAgent(there, work, applied); {
		case agent.Class() == model.ControllerDown || agent.Reason == model.ControllerStarting:
			if member.Verdict != model.Proven {
				agent.Confidence = model.Likely
			}
			return model.Because(agent)
		case agent.Reason == model.PodsReady:
			onHub.Evidence = append(slices.Clip(onHub.Evidence), evidence.AgentRuns{Workload: agent.Subject})
			return model.Because(members.WithDoor(onHub, member))
		}
		return nil
	})
}

// recordOf returns the agent's record of a work. Of several, from two hubs, only this hub's hash can pick one.
func recordOf(v, member model.View, work *model.Object) *model.Object {
	byWork := read.Once(member, "ocm.records", func() map[string][]*model.Object {
		records := map[string][]*model.Object{}
		for _, applied := range read.All(member, kindAppliedWork, "") {
			_, name, _ := strings.Cut(applied.Name, "-")
			records[name] = append(records[name], applied)
		}
		return records
	})
	records := byWork[work.Name]
	if len(records) > 1 {
		records = model.Filter(records, func(o *model.Object) bool { return strings.HasPrefix(o.Name, hubHash(v)) })
	}
	if len(records) != 1 {
		return nil
	}
	return records[0]
}

// workAgent says how a member's agent is doing, as it would for the record's own finalizer. The record may be nil.
func workAgent(member model.View, work, applied *model.Object) model.Cause {
	if stopped := singletonAgent(member); len(stopped) > 0 {
		return stopped[0]
	}
	i := slices.IndexFunc(finalizers, func(entry model.FinalizerEntry) bool {
		return slices.Contains(entry.Names, appliedWorkCleanup)
	})
	var finder controllers.Finder
	if applied == nil {
		// There is no object there whose type the agent's rights could be checked against.
		if !finder.Stopped(member, work, appliedWorkCleanup, finalizers[i]) {
			return model.Cause{}
		}
		return finder.Controller(member, work, appliedWorkCleanup, finalizers[i])
	}
	due := applied.Clone()
	due.Termination = work.Termination
	return finder.Controller(member, due, appliedWorkCleanup, finalizers[i])
}
