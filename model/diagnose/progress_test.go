package diagnose_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

func deletingThing(i int, age time.Duration, finalizer string, owners ...*model.Object) *model.Object {
	o := thing(i)
	o.Finalizers = []string{finalizer}
	o.Termination = &model.Termination{Deadline: now.Add(-age)}
	for _, owner := range owners {
		o.Owners = append(o.Owners, model.Owner{Ref: owner.Ref(), Blocks: true})
	}
	return o
}

func TestADeletionThatAWatchSeesShrinkIsNotStuck(t *testing.T) {
	owner := deletingThing(0, time.Hour, model.FinalizerForeground)
	left := deletingThing(1, time.Hour, "a.io/a", owner)
	recreated := deletingThing(2, time.Second, "a.io/a", owner)
	recreated.Created = now.Add(-time.Minute)
	for _, test := range []struct {
		name string
		gone *model.Object
		ago  time.Duration
		want model.State
	}{
		{"a sibling went a minute ago", deletingThing(2, time.Hour, "a.io/a", owner), time.Minute, model.Deleting},
		{"the last one went long ago", deletingThing(2, time.Hour, "a.io/a", owner), 6 * time.Minute, model.Stuck},
		{"another controller is at work", deletingThing(2, time.Hour, "b.io/b", owner), time.Minute, model.Stuck},
		{"what went had been created again", recreated, time.Second, model.Stuck},
		{"something unrelated went", deletingThing(2, time.Hour, "a.io/a"), time.Minute, model.Stuck},
	} {
		t.Run(test.name, func(t *testing.T) {
			ix := indexOf(put(owner, left, test.gone))
			ix.Remove(test.gone, now.Add(-test.ago))
			report := diagnoser.Report(viewOf(ix), model.Focus{})
			for _, o := range []*model.Object{owner, left} {
				if got := report.ByHandle[o.Handle()].State; got != test.want {
					t.Errorf("%s is %s, want %s", o, got, test.want)
				}
			}
		})
	}
}

func TestProgressIsReadFromTheObjectsOwnTimes(t *testing.T) {
	operator := func(replicas int) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: ops/kiln-operator},
			spec: {replicas: %[1]d}, status: {readyReplicas: %[1]d, availableReplicas: %[1]d}}`, replicas)
	}
	kiln := func(changed string) string {
		return `{apiVersion: kiln.io/v1, kind: Kiln,
			metadata: {name: a/k, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln-operator},
			status: {conditions: [{type: Drained, status: "True", lastTransitionTime: ` + changed + `}]}}`
	}
	namespace := func(counted time.Duration) string {
		return `{apiVersion: v1, kind: Namespace, spec: {finalizers: [kubernetes]}, metadata: {name: a, deleted: 1h,
			managedFields: [{subresource: status, time: "` + modeltest.Now.Add(-counted).Format(time.RFC3339) + `"}]}}`
	}
	for _, test := range []struct {
		name      string
		manifests []string
		want      model.State
	}{
		{"a condition has just changed", []string{operator(1), kiln("1m")}, model.Deleting},
		{"no condition has changed for long", []string{operator(1), kiln("6m")}, model.Stuck},
		{"a condition lies in the future", []string{operator(1), kiln("-1h")}, model.Stuck},
		{"its controller has stopped since", []string{operator(0), kiln("1m")}, model.Stuck},
		{"its namespace is still shrinking", []string{operator(1), kiln("1h"), namespace(time.Minute)}, model.Deleting},
		{"its namespace has stopped shrinking", []string{operator(1), kiln("1h"), namespace(time.Hour)}, model.Stuck},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, d := range modeltest.New(t, diagnoser.Systems, test.manifests...).Report().Deletions {
				if d.State != test.want {
					t.Errorf("%s is %s, want %s", d.Ref, d.State, test.want)
				}
			}
		})
	}
}
