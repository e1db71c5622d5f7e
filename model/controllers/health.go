package controllers

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type workloadBody struct {
	Spec struct {
		Replicas *int                  `json:"replicas,omitempty"`
		Selector *metav1.LabelSelector `json:"selector,omitempty"`
		Template struct {
			Metadata struct {
				Labels map[string]string `json:"labels,omitempty"`
			} `json:"metadata,omitzero"`
		} `json:"template,omitzero"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64            `json:"observedGeneration,omitempty"`
		ReadyReplicas      int              `json:"readyReplicas,omitempty"`
		NumberReady        int              `json:"numberReady,omitempty"`
		Conditions         model.Conditions `json:"conditions,omitempty"`
	} `json:"status"`
}

func (b workloadBody) scaledToZero() bool { return b.Spec.Replicas != nil && *b.Spec.Replicas == 0 }

func (b workloadBody) readyPods() int { return b.Status.ReadyReplicas + b.Status.NumberReady }

type leaseBody struct {
	Spec struct {
		HolderIdentity       string    `json:"holderIdentity,omitempty"`
		LeaseDurationSeconds int       `json:"leaseDurationSeconds,omitempty"`
		RenewTime            time.Time `json:"renewTime,omitzero"`
	} `json:"spec"`
}

var (
	workloadShape = read.Declare[workloadBody](read.Kinds(workloadKinds...))
	leaseShape    = read.Declare[leaseBody](read.Kinds(model.KindLease))
)

// leaseSlack covers a change of leader, and the holder's own clock.
const leaseSlack = 30 * time.Second

// LeaseCause says whether a Lease's holder runs, and reports whether the Lease shows that.
func LeaseCause(v model.View, lease *model.Object) (model.Cause, bool) {
	spec := leaseShape.Assumed(v, lease).Spec
	if spec.RenewTime.IsZero() {
		return model.Cause{}, false
	}
	if v.Past(spec.RenewTime.Add(time.Duration(spec.LeaseDurationSeconds)*time.Second + leaseSlack)) {
		return model.Cause{
			Reason:     model.LeaseExpired,
			Subject:    lease.Ref(),
			Confidence: model.Certain,
			Evidence:   []model.Evidence{evidence.Lease{Lease: lease.Ref(), Renewed: spec.RenewTime}},
			Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, lease.Ref())},
		}, true
	}
	return model.Cause{
		Reason:     model.LeaseRenewed,
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Lease{Lease: lease.Ref()}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, lease.Ref())},
	}, true
}

// cause says how the candidate's workload is doing, and reports whether that could be read.
func (c candidate) cause(v model.View) (model.Cause, bool) {
	workload, ref := c.workload, c.workload.Ref()
	body, known := workloadShape.Of(v, workload)
	cause := model.Cause{Subject: ref, Confidence: model.Likely}
	if c.score >= conclusive {
		cause.Confidence = model.Certain
	}
	switch {
	case read.Terminating(v, workload.Namespace):
		cause.Reason = model.NamespaceTerminating
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.LookAtManifest, ref)}
	case body.scaledToZero():
		cause.Reason = model.ScaledToZero
		cause.Fixes = []model.Fix{start(workload)}
	case body.readyPods() == 0:
		cause.Reason = model.NoReadyPod
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, ref), restart(v, workload)}
	default:
		cause.Reason = model.PodsReady
		cause.Evidence = []model.Evidence{evidence.ReadyPods{Workload: ref, Count: body.readyPods()}}
		cause.Fixes = []model.Fix{model.Advice(model.FixReadLog, model.LookAtLog, ref), restart(v, workload)}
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
	if len(selector) == 0 {
		return model.Fix{}, false
	}
	var behind []*model.Object
	stopped := false
	for _, kind := range workloadKinds {
		for _, workload := range read.Visible(v, kind, namespace) {
			body, _ := workloadShape.Of(v, workload)
			if labels.SelectorFromSet(selector).Matches(labels.Set(body.Spec.Template.Metadata.Labels)) {
				behind = append(behind, workload)
				stopped = body.scaledToZero()
			}
		}
	}
	if len(behind) != 1 || !stopped || read.Terminating(v, namespace) {
		return model.Fix{}, false
	}
	return start(behind[0]), true
}
