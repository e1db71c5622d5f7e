package controllers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/record"
	"github.com/limbo/limbo/model/rights"
)

const (
	watchFlag = "--watch-namespace="
	// ownNamespaceFlag is that of Flux, and of the controllers that are built as its are.
	ownNamespaceFlag = "--watch-all-namespaces=false"
)

// watchSetting matches a flag that limits an operator to some namespaces.
var watchSetting = regexp.MustCompile(`(?:^| )--?watch-namespaces?[= ](\S*)`)

// providerSetting matches that of a Cluster API provider. Elsewhere the flag mostly says where an operator runs.
var providerSetting = regexp.MustCompile(`(?:^| )--namespace[= ](\S*)`)

// variable is an entry of a container's env.
type variable struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	ValueFrom struct {
		FieldRef struct {
			FieldPath string `json:"fieldPath"`
		} `json:"fieldRef"`
	} `json:"valueFrom"`
}

// templateAnnotations holds the one in which OLM tells an operator the namespaces of its OperatorGroup.
type templateAnnotations struct {
	TargetNamespaces string `json:"olm.targetNamespaces,omitempty"`
}

// valueOf is empty for a variable that comes from anywhere else. The Operator SDK fills in the Pod's own namespace,
// and some operators that have kept that watch all.
func (b workloadBody) valueOf(env variable) string {
	if env.ValueFrom.FieldRef.FieldPath == "metadata.annotations['olm.targetNamespaces']" {
		return b.Spec.Template.Metadata.Annotations.TargetNamespaces
	}
	return env.Value
}

// scopeSettings returns the values of the flags and variables that say which namespaces a workload watches.
func (b workloadBody) scopeSettings(workload *model.Object) []string {
	var settings []string
	containers := b.Spec.Template.Spec.Containers
	for _, c := range containers {
		line := strings.Join(slices.Concat(c.Command, c.Args), " ")
		matches := watchSetting.FindAllStringSubmatch(line, -1)
		if workload.Labels.Has("cluster.x-k8s.io/provider") {
			matches = append(matches, providerSetting.FindAllStringSubmatch(line, -1)...)
		}
		for _, match := range matches {
			settings = append(settings, match[1])
		}
		if slices.Contains(strings.Fields(line), ownNamespaceFlag) {
			settings = append(settings, workload.Namespace)
		}
		isSidecar := len(containers) > 1 && !roleWords.In(c.Name)
		for _, env := range c.Env {
			if record.IsScopeVariable(env.Name) && !isSidecar {
				settings = append(settings, b.valueOf(env))
			}
		}
	}
	return settings
}

// watched returns the namespaces that a workload is set to watch. Most name none, and watch all.
func (b workloadBody) watched(workload *model.Object) []string {
	var namespaces []string
	for _, setting := range b.scopeSettings(workload) {
		listed := record.NamespacesIn(setting)
		if listed == nil {
			return nil
		}
		namespaces = append(namespaces, listed...)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// outOfScope finds that a controller is set to watch other namespaces than an object's. An operator can have the
// setting and not use it, which shows when somebody has written the object's status since its deletion.
func outOfScope(v model.View, workload, o *model.Object) []model.Evidence {
	body, _ := workloadShape.Of(v, workload)
	watched := body.watched(workload)
	wasSeen := o.Deleting() && o.Termination.StatusIsNewer()
	if o.Namespace == "" || len(watched) == 0 || slices.Contains(watched, o.Namespace) || wasSeen {
		return nil
	}
	return []model.Evidence{evidence.WatchesOnly{Workload: workload.Ref(), Namespaces: watched}}
}

// ofItsNamespace turns the verdict on a controller that watches other namespaces into that on its one copy which
// watches an object's.
func (s *search) ofItsNamespace(v model.View, o *model.Object, found verdict) verdict {
	if len(outOfScope(v, found.workload, o)) == 0 {
		return found
	}
	images := workloadShape.Assumed(v, found.workload).images()
	copies := model.Filter(takeInventory(v).workloads, func(other *model.Object) bool {
		isBeside := other.Namespace == o.Namespace && !s.words.isSideline(other.Name) && !s.isOperand(other)
		if other.Name != found.workload.Name && !isBeside {
			return false
		}
		body := workloadShape.Assumed(v, other)
		return slices.Equal(body.images(), images) && slices.Contains(body.watched(other), o.Namespace)
	})
	if len(copies) != 1 {
		return found
	}
	watcher := candidate{workload: copies[0]}
	watcher.add(strong, evidence.WatchesItsNamespace, o.Namespace)
	cause, known := watcher.cause(v)
	if !known {
		return found
	}
	allowed := rights.Over(v, s.held, o.Namespace)
	if lost, isLost := lostAccess(v, watcher, s.held, allowed); isLost && cause.Reason == model.PodsReady {
		cause = lost
	}
	return s.withWhatItLacks(v, verdict{cause: cause, workload: watcher.workload}, allowed)
}

// WatchesElsewhere reports whether a cause is a controller that runs, and is not set to watch the object's namespace.
func WatchesElsewhere(cause *model.Cause) bool {
	_, isLimited := evidence.First[evidence.WatchesOnly](cause)
	return isLimited && cause.Reason == model.PodsReady
}
