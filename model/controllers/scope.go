package controllers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

const (
	watchFlag = "--watch-namespace="
	// ownNamespaceFlag is that of Flux, and of the controllers that are built as its are.
	ownNamespaceFlag = "--watch-all-namespaces=false"
)

// watchSetting matches a flag that limits an operator to some namespaces. WATCH_NAMESPACE is masked, as all env is.
var watchSetting = regexp.MustCompile(`^--?watch-namespaces?=([a-z0-9-]+(?:,[a-z0-9-]+)*)$`)

// watched returns the namespaces that a workload is set to watch. Most name none, and watch all.
func (b workloadBody) watched(workload *model.Object) []string {
	var namespaces []string
	for _, c := range b.Spec.Template.Spec.Containers {
		for _, setting := range slices.Concat(c.Command, c.Args) {
			if setting == ownNamespaceFlag {
				namespaces = append(namespaces, workload.Namespace)
			} else if match := watchSetting.FindStringSubmatch(setting); match != nil && match[1] != "all" {
				namespaces = append(namespaces, strings.Split(match[1], ",")...)
			}
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// outOfScope finds that a controller is set to watch other namespaces than an object's. That is only evidence,
// since an operator can have the setting and not use it.
func outOfScope(v model.View, workload *model.Object, namespace string) []model.Evidence {
	body, _ := workloadShape.Of(v, workload)
	watched := body.watched(workload)
	if namespace == "" || len(watched) == 0 || slices.Contains(watched, namespace) {
		return nil
	}
	return []model.Evidence{evidence.WatchesOnly{Workload: workload.Ref(), Namespaces: watched}}
}
