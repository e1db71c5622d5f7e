// Package merge makes one Report of those of several contexts.
package merge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
)

// Part is one context's latest Report, which is nil until it has one.
type Part struct {
	Context string
	Report  *model.Report
}

// Reports merges the parts. What a hub has found on a member that is open too appears once, as the member sees it.
func Reports(origin model.Origin, parts []Part) *model.Report {
	merged := &model.Report{
		Version:   model.ReportVersion,
		Origin:    origin,
		Clusters:  []model.Cluster{},
		Deletions: []*model.Deletion{},
		Queues:    []model.Queue{},
		Facts:     []model.Fact{},
		Orphans:   []model.Orphan{},
		Loosened:  []*model.Cause{},
		Gaps:      []model.Gap{},
		Origins:   map[string]model.Origin{},
		ByHandle:  map[model.Handle]*model.Deletion{},
		Status:    model.Status{Settled: true},
	}
	var causes []*model.Cause
	for _, part := range parts {
		addStatus(merged, part)
		if part.Report != nil && part.Report.Status.Err == nil {
			add(merged, part.Report)
			causes = append(causes, part.Report.Causes...)
		}
	}
	merged.Deletions = slices.AppendSeq(merged.Deletions, maps.Values(merged.ByHandle))
	slices.SortFunc(merged.Deletions, func(a, b *model.Deletion) int { return compareRefs(a.Ref, b.Ref) })
	merged.Causes = joinCauses(causes, merged.ByHandle)
	merged.Clusters = distinct(merged.Clusters, func(c model.Cluster) model.Ref { return c.Ref })
	merged.Queues = distinct(merged.Queues, func(q model.Queue) model.Ref { return q.Cluster })
	merged.Facts = distinct(merged.Facts, func(f model.Fact) model.Fact { return f })
	merged.Gaps = distinct(merged.Gaps, func(g model.Gap) [2]string { return [2]string{g.Context, g.Resource} })
	return merged
}

func compareRefs(a, b model.Ref) int {
	if a.Context != b.Context {
		return cmp.Compare(a.Context, b.Context)
	}
	return cmp.Or(a.Key().Compare(b.Key()), cmp.Compare(a.UID, b.UID))
}

func addStatus(merged *model.Report, part Part) {
	context := model.ContextStatus{Name: part.Context}
	if part.Report != nil {
		context.Status = part.Report.Status
	}
	status := &merged.Status
	status.Contexts = append(status.Contexts, context)
	status.Settled = status.Settled && (context.Settled || context.Err != nil)
	status.Loaded += context.Loaded
	status.Total += context.Total
	if context.Err != nil {
		// It goes first, so that it stands for what a hub says of the same context.
		whole := model.Gap{Resource: model.WholeCluster, Context: part.Context, Error: context.Err.Error()}
		merged.Gaps = slices.Insert(merged.Gaps, 0, whole)
	}
}

func add(merged, r *model.Report) {
	if r.Now.After(merged.Now) {
		merged.Now = r.Now
	}
	merged.StuckAfter = r.StuckAfter
	merged.Types = append(merged.Types, r.Types...)
	for context, origin := range r.Origins {
		if _, known := merged.Origins[context]; !known {
			merged.Origins[context] = origin
		}
	}
	merged.Origins[r.Origin.Label] = r.Origin
	for _, d := range r.Deletions {
		if merged.ByHandle[d.Ref.Handle()] == nil || d.Ref.Context == r.Origin.Label {
			merged.ByHandle[d.Ref.Handle()] = d
		}
	}
	merged.Clusters = append(merged.Clusters, r.Clusters...)
	merged.Queues = append(merged.Queues, r.Queues...)
	merged.Facts = append(merged.Facts, r.Facts...)
	merged.Orphans = append(merged.Orphans, r.Orphans...)
	merged.Loosened = append(merged.Loosened, r.Loosened...)
	merged.Gaps = append(merged.Gaps, r.Gaps...)
	merged.Members = append(merged.Members, r.Members...)
	merged.Finished = append(merged.Finished, r.Finished...)
}

// joinCauses makes one of those that share an ID. It holds all that any of them does.
func joinCauses(causes []*model.Cause, deletions map[model.Handle]*model.Deletion) []*model.Cause {
	byID := map[string][]*model.Cause{}
	for _, cause := range causes {
		byID[cause.ID] = append(byID[cause.ID], cause)
	}
	joined := make([]*model.Cause, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		joined = append(joined, join(byID[id], deletions))
	}
	return joined
}

func isOwn(cause *model.Cause) bool { return cause.Scope.Context == cause.Context }

func join(same []*model.Cause, deletions map[model.Handle]*model.Deletion) *model.Cause {
	if len(same) == 1 && isOwn(same[0]) {
		return same[0]
	}
	joined := *same[max(slices.IndexFunc(same, isOwn), 0)]
	var held, direct []*model.Deletion
	for _, cause := range same {
		held = slices.AppendSeq(held, cause.Held.All())
		direct = append(direct, cause.Direct...)
	}
	joined.Held = model.Held{}.With(asMerged(held, deletions)...)
	joined.Direct = asMerged(direct, deletions)
	return &joined
}

func asMerged(some []*model.Deletion, all map[model.Handle]*model.Deletion) []*model.Deletion {
	merged := make([]*model.Deletion, len(some))
	for i, d := range some {
		merged[i] = all[d.Ref.Handle()]
	}
	return distinct(merged, func(d *model.Deletion) *model.Deletion { return d })
}

// distinct keeps the first of the items that share a key.
func distinct[T any, Key comparable](items []T, keyOf func(T) Key) []T {
	seen := make(map[Key]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[keyOf(item)]
		seen[keyOf(item)] = true
		return repeated
	})
}
