package remote_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/remote"
)

func TestEachObjectOnAMemberHasOneFate(t *testing.T) {
	on := func(cluster string, fate model.Fate, apiVersion, kind, namespace, name string) model.RemoteEffect {
		ref := model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
		return model.RemoteEffect{Cluster: cluster, Fate: fate, Ref: ref}
	}
	effects := remote.Settle([]model.RemoteEffect{
		on("a", model.FateDeleted, "v1", "Namespace", "", "db"),
		on("a", model.FateDeleted, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "topics.example.com"),
		on("a", model.FateKept, "v1", "ConfigMap", "db", "state"),
		on("b", model.FateKept, "v1", "ConfigMap", "db", "state"),
		on("a", model.FateKept, "example.com/v1", "Topic", "web", "clicks"),
		on("a", model.FateKept, "v1", "Service", "web", "twice"),
		on("a", model.FateDeleted, "v1", "Service", "web", "twice"),
	}, func(cluster string) []model.RemoteEffect {
		return []model.RemoteEffect{
			on(cluster, model.FateKept, "v1", "Secret", "db", "inside"),
			on(cluster, model.FateKept, "v1", "Secret", "web", "outside"),
		}
	})
	modeltest.Same(t, modeltest.Fates(&model.Plan{Forecast: model.Forecast{Remote: effects}}),
		"deleted Namespace db on a",
		"deleted CustomResourceDefinition topics.example.com on a",
		"deleted ConfigMap db/state on a",
		"kept ConfigMap db/state on b",
		"deleted Topic web/clicks on a",
		"deleted Service web/twice on a",
		"deleted Secret db/inside on a",
	)
}
