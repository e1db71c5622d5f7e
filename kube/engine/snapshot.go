package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/record"
)

// Snapshot records a namespace, or all of them, and the members that were read. Of each object it keeps its
// record and the fields that some rule decodes, so that it holds nothing that diagnosis has not seen.
func (e *Engine) Snapshot(ctx context.Context, namespace string) (*model.Snapshot, error) {
	var snapshot *model.Snapshot
	var failure error
	err := e.ask(ctx, func(v *index.View) {
		report := e.diagnose(v, model.Focus{Namespace: namespace})
		readBodies(v)
		for context := range report.Origins {
			readBodies(v.Of(context))
		}
		if v.Settled() {
			snapshot, failure = snapshotWithMembers(v, report)
			snapshot.Extent = namespace
		}
	})
	return snapshot, errors.Join(err, failure)
}

func readBodies(v *index.View) {
	for _, o := range v.Index().Objects("") {
		if read.Shaped(o) {
			v.Raw(o)
		}
	}
}

func snapshotWithMembers(v *index.View, report *model.Report) (*model.Snapshot, error) {
	snapshot, err := snapshotOf(v, report)
	for _, member := range report.Members {
		taken := model.MemberSnapshot{Member: member}
		if err == nil && member.InReach() && v.Of(member.Context) != v {
			taken.Snapshot, err = snapshotOf(v.Of(member.Context), report)
		}
		if member.Way != "" {
			snapshot.Members = append(snapshot.Members, taken)
		}
	}
	return snapshot, err
}

func snapshotOf(v *index.View, report *model.Report) (*model.Snapshot, error) {
	objects := v.Index().Objects("")
	discovery := v.Index().Discovery()
	snapshot := &model.Snapshot{
		Kind: model.SnapshotKind, Version: model.SnapshotVersion, Now: v.Now().UTC(), Namespace: v.Origin().Namespace,
		Types: discovery.Types, Undiscovered: discovery.Failed, Scopes: []model.ReadScope{},
		Facets: v.Origin().Recorded(), MinorVersion: discovery.MinorVersion,
		Warnings: []model.Notice{}, Items: []json.RawMessage{},
	}
	for scope, err := range v.Index().Scopes() {
		t, _ := v.Type(scope.Kind)
		recorded := model.ReadScope{
			Resource:  t.Name(),
			Namespace: scope.Namespace,
			Name:      scope.Name,
			Forbidden: errors.Is(err, model.ErrForbidden),
		}
		if err != nil {
			recorded.Error = err.Error()
		}
		snapshot.Scopes = append(snapshot.Scopes, recorded)
	}
	slices.SortFunc(snapshot.Scopes, func(a, b model.ReadScope) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	for _, deletion := range report.Deletions {
		if deletion.State != model.Queued && v.Of(deletion.Object.Context()) == v {
			snapshot.Warnings = append(snapshot.Warnings, read.Warnings(v, deletion.Object)...)
		}
	}
	for _, cause := range report.Causes {
		if cause.Reason == model.NoReadyPod && v.Of(cause.Subject.Context) == v {
			snapshot.Warnings = append(snapshot.Warnings, warningsOfWorkload(v, cause)...)
		}
	}
	model.SortObjects(objects)
	for _, o := range objects {
		item, err := record.Join(append(read.Recorded(v, o), record.Skeleton(o)))
		if err != nil {
			return snapshot, err
		}
		snapshot.Items = append(snapshot.Items, item)
	}
	return snapshot, nil
}

// warningsOfWorkload returns those of a workload that has no ready Pod, and those of the Pods that say why.
func warningsOfWorkload(v *index.View, cause *model.Cause) []model.Notice {
	refs := []model.Ref{cause.Subject}
	for _, piece := range cause.Evidence {
		if trouble, found := piece.(evidence.Trouble); found && trouble.Of.Kind == model.KindPod.Kind {
			refs = append(refs, trouble.Of)
		}
	}
	var warnings []model.Notice
	for _, ref := range refs {
		if o, _ := v.Get(ref.Key()); o != nil {
			warnings = append(warnings, read.Warnings(v, o)...)
		}
	}
	return warnings
}
