package controllers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

var workloadKinds = []model.Kind{
	{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "StatefulSet"}, {Group: "apps", Kind: "DaemonSet"},
}

// What each clue is worth. A workload needs enough to be named at all, and conclusive to be certain.
const (
	weak       = 1
	enough     = 2
	strong     = 4
	conclusive = 100
)

// suspect is a workload that may be a finalizer's controller.
type suspect struct {
	workload *model.Object
	score    int
	clues    []string
}

func (s *suspect) weigh(score int, clue string) {
	s.score += score
	s.clues = append(s.clues, clue)
}

// inventory is every place where a controller can show.
type inventory struct {
	workloads, leases []*model.Object
	// complete says that a controller in the cluster would be among them.
	complete bool
}

func takeInventory(v model.View) inventory {
	return model.Once(v, "controllers.inventory", func() inventory {
		found := inventory{complete: !v.Partial(), leases: model.All(v, model.KindLease, "")}
		for _, kind := range workloadKinds {
			workloads, presence := v.List(model.Query{Kind: kind})
			found.workloads = append(found.workloads, workloads...)
			found.complete = found.complete && presence <= model.Absent
		}
		return found
	})
}

// trail is all that a finalizer gives away about its controller.
type trail struct {
	finalizer string
	entry     model.FinalizerEntry
	// managers are the field managers that added it and that name a program.
	managers []string
	// provider is a label that the object's CRD shares with its controller.
	provider model.Pair
}

// leases returns those that the controller may hold. The catalogue's comes first, and alone.
func (t trail) leases(all []*model.Object) (found []*model.Object, catalogued bool) {
	if t.entry.Lease != "" {
		found = model.Filter(all, func(lease *model.Object) bool { return lease.Name == t.entry.Lease })
		usual := model.Filter(found, func(lease *model.Object) bool { return lease.Namespace == t.entry.Namespace })
		if len(usual) > 0 {
			return usual, true
		}
		return found, len(found) == 1
	}
	domain, _, _ := strings.Cut(t.finalizer, "/")
	return model.Filter(all, func(lease *model.Object) bool {
		named := slices.ContainsFunc(t.managers, func(manager string) bool { return hasWords(lease.Name, manager) })
		// Kubebuilder names a Lease with one more label before the project's domain.
		_, leaseDomain, _ := strings.Cut(lease.Name, ".")
		return lease.Namespace != "kube-node-lease" && (named || strings.Contains(domain, ".") && (lease.Name == domain || leaseDomain == domain))
	}), false
}

// suspects returns the workloads that have the best case, if any has enough of one.
func (t trail) suspects(v model.View, inv inventory) []suspect {
	leases, _ := t.leases(inv.leases)
	words := projectWords(t.finalizer)
	var best []suspect
	for _, workload := range inv.workloads {
		s := suspect{workload: workload}
		t.weighCatalogue(&s)
		t.weighManagers(&s)
		weighLeases(v, &s, leases)
		// A known owner that matched nothing is not to be guessed from a word.
		if s.score > 0 || t.entry.Workload == "" && !t.entry.Outside {
			weighWords(&s, words)
		}
		switch {
		case s.score < enough:
		case len(best) == 0 || s.score > best[0].score:
			best = []suspect{s}
		case s.score == best[0].score:
			best = append(best, s)
		}
	}
	return best
}

func (t trail) weighCatalogue(s *suspect) {
	w, name := s.workload, t.entry.Workload
	if t.provider.Key != "" && slices.Contains(w.Labels, t.provider) {
		s.weigh(conclusive, fmt.Sprintf("it shares the label %s=%s with the CRD", t.provider.Key, t.provider.Value))
	}
	switch {
	case name == "":
	case w.Name == name && (w.Namespace == t.entry.Namespace || t.entry.Namespace == "" && !genericWords[name]):
		s.weigh(conclusive, "the catalogue names it as the owner")
	case !genericWords[name] && strings.HasSuffix("-"+w.Name, "-"+name):
		s.weigh(strong, "the catalogue names "+name+" as the owner")
	}
}

func (t trail) weighManagers(s *suspect) {
	w := s.workload
	for _, manager := range t.managers {
		switch {
		case w.Name == manager:
			s.weigh(strong, "it has the name of field manager "+manager)
		case w.Labels.Get("app.kubernetes.io/name") == manager, w.Labels.Get("app") == manager, hasWords(w.Name, manager):
			s.weigh(enough, "its name or labels resemble field manager "+manager)
		}
	}
}

func weighLeases(v model.View, s *suspect, leases []*model.Object) {
	for _, lease := range leases {
		if lease.Namespace != s.workload.Namespace {
			continue
		}
		// The holder's identity starts with the name of its Pod.
		if body, _ := model.Read[leaseBody](v, lease); strings.HasPrefix(body.Spec.HolderIdentity, s.workload.Name+"-") {
			s.weigh(enough, "one of its Pods holds "+lease.String())
		}
	}
}

// weighWords needs a controller's name too: an application is often called after its operator's domain.
func weighWords(s *suspect, words []string) {
	name, namespace := s.workload.Name, s.workload.Namespace
	if !hasWords(name, "operator") && !hasWords(name, "controller") {
		return
	}
	for _, word := range words {
		switch {
		case hasWords(name, word):
			s.weigh(enough, fmt.Sprintf("its name has %q, as the finalizer does", word))
			return
		case hasWords(namespace, word):
			s.weigh(weak, fmt.Sprintf("its namespace has %q, as the finalizer does", word))
			return
		}
	}
}

// projectWords returns the labels of a finalizer's domain that may be the project's name.
func projectWords(finalizer string) []string {
	domain, _, _ := strings.Cut(strings.ToLower(finalizer), "/")
	labels := strings.Split(domain, ".")
	words := slices.DeleteFunc(labels[:len(labels)-1], func(label string) bool { return genericWords[label] })
	return words[:min(len(words), 2)]
}

// hasWords reports whether words is a whole part of a name that is written with dashes or dots.
func hasWords(name, words string) bool {
	dashed := func(text string) string { return "-" + strings.ReplaceAll(text, ".", "-") + "-" }
	return strings.Contains(dashed(name), dashed(words))
}

var genericWords = set("manager controller controller-manager operator main app server agent finalizer finalizers example k8s x-k8s kubernetes")

// appliers write the finalizers that a manifest lists, and never remove them.
var appliers = set("helm argocd-controller argocd-application-controller argocd-server kustomize-controller helm-controller " +
	"terraform pulumi-kubernetes kapp k9s limbo curl kopf go-http-client openapi-generator swagger-codegen okhttp " +
	"fabric8-kubernetes-client python-requests node-fetch mozilla unknown before-first-apply work-agent")

func namesAController(manager string) bool {
	manager = strings.ToLower(manager)
	return !genericWords[manager] && !appliers[manager] && !strings.HasPrefix(manager, "kubectl")
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
