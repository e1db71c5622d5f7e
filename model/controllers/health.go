package controllers

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

type workloadBody struct {
	Spec struct {
		Replicas       *int                  `json:"replicas,omitempty"`
		Selector       *metav1.LabelSelector `json:"selector,omitempty"`
		Paused         bool                  `json:"paused,omitempty"`
		UpdateStrategy struct {
			Type string `json:"type,omitempty"`
		} `json:"updateStrategy,omitzero"`
		Template struct {
			Metadata struct {
				Labels      map[string]string   `json:"labels,omitempty"`
				Annotations templateAnnotations `json:"annotations,omitzero"`
			} `json:"metadata,omitzero"`
			Spec struct {
				Account    string      `json:"serviceAccountName,omitempty"`
				Containers []container `json:"containers,omitempty"`
			} `json:"spec,omitzero"`
		} `json:"template,omitzero"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64            `json:"observedGeneration,omitempty"`
		ReadyReplicas      int              `json:"readyReplicas,omitempty"`
		NumberReady        int              `json:"numberReady,omitempty"`
		Conditions         model.Conditions `json:"conditions,omitempty"`
	} `json:"status"`
}

type container struct {
	Name    string     `json:"name"`
	Image   string     `json:"image,omitempty"`
	Command []string   `json:"command,omitempty"`
	Args    []string   `json:"args,omitempty"`
	Env     []variable `json:"env,omitempty"`
}

func (b workloadBody) scaledToZero() bool { return b.Spec.Replicas != nil && *b.Spec.Replicas == 0 }

func (b workloadBody) readyPods() int { return b.Status.ReadyReplicas + b.Status.NumberReady }

// isStopped reports whether a workload has no ready Pod, and none that fails either.
func (b workloadBody) isStopped(v model.View, workload *model.Object) bool {
	return b.scaledToZero() || b.readyPods() == 0 && len(troubles(v, workload, b)) == 0
}

// rollsOut reports whether a change to a workload's template replaces its Pods, as a restart needs.
func (b workloadBody) rollsOut(workload *model.Object) bool {
	return !workload.Deleting() && !b.Spec.Paused && b.Spec.UpdateStrategy.Type != "OnDelete"
}

const defaultAccount = "default"

func (b workloadBody) account(workload *model.Object) rights.Account {
	return rights.Account{Namespace: workload.Namespace, Name: cmp.Or(b.Spec.Template.Spec.Account, defaultAccount)}
}

func serviceAccountOf(v model.View, workload *model.Object) rights.Account {
	return workloadShape.Assumed(v, workload).account(workload)
}

// images returns the repository of each image, in words.
func (b workloadBody) images() []string {
	var repositories []string
	for _, c := range b.Spec.Template.Spec.Containers {
		repositories = append(repositories, c.repository())
	}
	return repositories
}

// runs reports whether an image is called as a program is.
func (b workloadBody) runs(program string) bool {
	return slices.ContainsFunc(b.images(), func(image string) bool { return endsInWhole(image, program) })
}

// about joins the names that may tell whose a workload is: its images', its own, its namespace's and its account's.
func (b workloadBody) about(workload *model.Object) string {
	return strings.Join(append(b.images(), workload.Name, workload.Namespace, b.account(workload).Name), "-")
}

// repository leaves out the image's registry and its tag.
func (c container) repository() string {
	image := c.Image
	if host, path, found := strings.Cut(image, "/"); found && strings.ContainsAny(host, ".:") {
		image = path
	}
	image, _, _ = strings.Cut(image, "@")
	image, _, _ = strings.Cut(image, ":")
	return naming.Dashed(image)
}

func (b workloadBody) usesKubeconfig() bool {
	return slices.ContainsFunc(b.Spec.Template.Spec.Containers, func(c container) bool {
		return slices.ContainsFunc(slices.Concat(c.Command, c.Args), isKubeconfigFlag)
	})
}

func isKubeconfigFlag(argument string) bool { return strings.Contains(argument, kubeconfigFlag[1:]) }

const kubeconfigFlag = "--kubeconfig"

var workloadShape = read.DeclareCut(read.Kinds(workloadKinds...), withoutArguments)

// withoutArguments keeps only whether a kubeconfig is used and what is watched, since arguments and env hold secrets.
// Of an image it keeps the repository.
func withoutArguments(_ model.View, workload *model.Object, body workloadBody) workloadBody {
	containers := slices.Clone(body.Spec.Template.Spec.Containers)
	var args []string
	if body.usesKubeconfig() {
		args = append(args, kubeconfigFlag)
	}
	if watched := body.watched(workload); len(watched) > 0 {
		args = append(args, watchFlag+strings.Join(watched, ","))
	}
	if selector, isSharded := body.shard(); isSharded {
		args = append(args, shardFlag, selector.String())
	}
	for i, c := range containers {
		containers[i] = container{Name: c.Name, Image: c.repository(), Args: args}
	}
	body.Spec.Template.Spec.Containers = containers
	return body
}

// cause says how the candidate's workload is doing, and reports whether that could be read.
func (c candidate) cause(v model.View) (model.Cause, bool) {
	workload, ref := c.workload, c.workload.Ref()
	body, known := workloadShape.Of(v, workload)
	cause := model.Cause{Subject: ref, Confidence: model.Likely}
	if c.score >= conclusive {
		cause.Confidence = model.Certain
	}
	switch unready := worksUnready(v, workload, body); {
	case read.Terminating(v, workload.Namespace):
		cause.Reason = model.NamespaceTerminating
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.LookAtManifest, ref)}
	case workload.Deleting() && body.isStopped(v, workload):
		cause.Reason = model.WorkloadDeleting
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.LookAtManifest, ref)}
	case body.scaledToZero():
		cause.Reason = model.ScaledToZero
		cause.Fixes = []model.Fix{start(workload)}
	case unready != nil:
		// A new Pod would never be ready, so a restart might not replace this one.
		cause.Reason = model.PodsReady
		cause.Evidence = []model.Evidence{evidence.WorksUnready{Pod: unready.Ref(), Container: metricsProxy}}
		cause.Evidence = append(cause.Evidence, crashes(v, workload, body)...)
	case body.readyPods() == 0:
		cause.Reason = model.NoReadyPod
		cause.Evidence = troubles(v, workload, body)
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, ref)}
		if !slices.ContainsFunc(cause.Evidence, outlastsItsPod) && body.rollsOut(workload) {
			cause.Fixes = append(cause.Fixes, restart(v, workload))
		}
	default:
		cause.Reason = model.PodsReady
		cause.Evidence = []model.Evidence{evidence.ReadyPods{Workload: ref, Count: body.readyPods()}}
		cause.Evidence = slices.Concat(cause.Evidence, crashes(v, workload, body), downBeside(v, workload))
		if body.rollsOut(workload) {
			cause.Fixes = []model.Fix{restart(v, workload)}
		}
	}
	for _, match := range c.matches {
		cause.Evidence = append(cause.Evidence, match)
	}
	return cause, known
}

func start(workload *model.Object) model.Fix {
	replicas := model.NewField(1, "spec", "replicas")
	replicas.Was = model.JSON(0)
	return model.NewFix(model.FixStart, model.PatchStep(workload, replicas))
}

// restart does what kubectl rollout restart does.
func restart(v model.View, workload *model.Object) model.Fix {
	const annotation = "kubectl.kubernetes.io/restartedAt"
	step := model.NewStep(model.VerbRestart, workload)
	step.Field = model.NewField(v.Now().UTC().Format(time.RFC3339), "spec", "template", "metadata", "annotations",
		annotation)
	return model.NewFix(model.FixRestart, step)
}

// StartBackend returns the fix that starts the one workload behind a Service's selector, if that is scaled to 0.
func StartBackend(v model.View, namespace string, selector map[string]string) (model.Fix, bool) {
	behind := Behind(v, namespace, selector)
	if len(behind) != 1 || behind[0].Deleting() || read.Terminating(v, namespace) {
		return model.Fix{}, false
	}
	body, _ := workloadShape.Of(v, behind[0])
	return start(behind[0]), body.scaledToZero()
}
