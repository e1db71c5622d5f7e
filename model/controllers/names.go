package controllers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

var (
	// roleWords are in the name of a workload that reconciles something.
	roleWords = naming.NewSet("operator controller controllers manager provider provisioner reconciler")
	// sideWords are in the name of one that is installed beside a controller, often with its rights.
	sideWords = naming.NewSet(`webhook webhooks admission ui dashboard console cainjector exporter metrics proxy
		notification notifications monitor`)
	// storageSidecars are what a CSI driver may run as workloads of their own, with its account.
	storageSidecars = naming.NewSet("csi-provisioner csi-attacher csi-resizer csi-snapshotter")
	// chores are in the name of an account for a Job, which is unused between its runs.
	chores = naming.NewSet("hook hooks job cleanup upgrade install uninstall delete migration migrate crd crds test")
	// fieldWords name a field of work, which many projects share.
	fieldWords = naming.NewSet("cluster cloud core infrastructure services networking storage monitoring")
	// commonNames are what any project may call its controller.
	commonNames = naming.NewSet("manager controller controller-manager operator main app server agent")
	// appliers write the finalizers that a manifest or a backup lists, and never remove them.
	appliers = naming.NewSet(manifestTools + ` k9s limbo curl kopf go-http-client openapi-generator
		swagger-codegen okhttp fabric8-kubernetes-client python-requests node-fetch mozilla unknown before-first-apply
		work-agent velero velero-server`)
	// runtimes are what every operator of a framework or a language is called as a field manager.
	runtimes    = naming.NewSet("helm-operator ansible-operator java python")
	ofManifests = naming.NewSet(manifestTools)
)

// chartSuffix is what some charts add to their project's name, and so to that of its workload.
var chartSuffix = regexp.MustCompile(`-(helm|chart)$`)

const manifestTools = `helm argocd-controller argocd-application-controller argocd-server kustomize-controller
	helm-controller terraform pulumi-kubernetes kapp`

// namesAController reports whether a field manager is a program that may also remove the finalizer.
// A tool that applies manifests does remove its own project's.
func namesAController(manager, finalizer string) bool {
	manager = strings.ToLower(manager)
	telling := naming.Telling(manager)
	switch {
	case len(telling) == 0, roleWords[manager], sideWords[manager], runtimes[manager], model.ByKubectl(manager):
		return false
	case appliers[manager]:
		return telling[0] == naming.Project(finalizer)
	}
	return true
}

// CameWithManifest reports whether a finalizer has field managers, and each is a tool that applies manifests.
func CameWithManifest(o *model.Object, finalizer string) bool {
	managers := o.Managers.All(finalizer)
	return len(managers) > 0 && !slices.ContainsFunc(managers, func(manager string) bool {
		isTool := model.ByKubectl(manager) || ofManifests[strings.ToLower(manager)]
		return !isTool || namesAController(manager, finalizer)
	})
}

// vocabulary is the words by which a finalizer's controller may be known.
type vocabulary struct {
	// terms are the project's own: from the finalizer, the field manager and, if it is native, the API group.
	terms []string
	// strange are the field manager's words that no domain or kind has. A controller with none of them may be another.
	strange []string
	// addedBy are all its field managers. A helper, such as a webhook, that added the finalizer is no mere helper.
	addedBy []string
	// native says that the finalizer belongs to the project that defines the object's type.
	native bool
}

func newVocabulary(t *model.Type, finalizer string, managers []string) vocabulary {
	ofFinalizer, ofGroup := naming.Labels(finalizer), naming.Labels(t.Group)
	// A finalizer is often named for its type: on a built-in one, as every second workload is.
	ofType := func(term string) bool { return strings.EqualFold(term, t.Kind) || !t.BuiltIn() && term == t.Resource }
	namesNoProject := !slices.ContainsFunc(ofFinalizer, func(term string) bool { return !ofType(term) })
	alikeToAny := func(terms []string) func(string) bool {
		return func(word string) bool {
			return slices.ContainsFunc(terms, func(term string) bool { return naming.Alike(term, word) })
		}
	}
	sharesAWord := slices.ContainsFunc(ofFinalizer, alikeToAny(ofGroup)) || strings.Contains(finalizer, t.Group)
	words := vocabulary{terms: ofFinalizer, native: !t.BuiltIn() && (sharesAWord || namesNoProject)}
	if words.native {
		words.terms = slices.Concat(ofFinalizer, ofGroup)
	}
	known := slices.Concat(words.terms, naming.Words(t.Kind), []string{t.Resource})
	domain, _, _ := strings.Cut(finalizer, "/")
	for _, manager := range managers {
		// What follows a slash is a part of the program.
		program, _, _ := strings.Cut(manager, "/")
		if program != domain || !strings.Contains(domain, ".") {
			words.strange = append(words.strange, slices.DeleteFunc(naming.Telling(program), alikeToAny(known))...)
		}
	}
	words.terms = slices.Concat(words.terms, words.strange)
	if t.BuiltIn() {
		words.terms = slices.DeleteFunc(words.terms, ofType)
	}
	slices.Sort(words.terms)
	words.terms = slices.Compact(words.terms)
	return words
}

// in returns the terms that a name has, also as the short form of a longer one.
func (w vocabulary) in(name string) []string {
	var found []string
	for _, term := range w.terms {
		if naming.Has(name, term) || shortens(name, term) {
			found = append(found, term)
		}
	}
	return found
}

// telling returns the terms that a name has, but for those of a whole field of work.
func (w vocabulary) telling(name string) []string {
	return slices.DeleteFunc(w.in(name), func(term string) bool { return fieldWords[term] })
}

// isStrangeTo reports whether the field manager has words of its own, and a name has none of them.
func (w vocabulary) isStrangeTo(name string) bool {
	return len(w.strange) > 0 && len(naming.Among(name, w.strange)) == 0
}

// shortens reports whether one of a name's telling words is a part of a term.
func shortens(name, term string) bool {
	if strings.Contains(term, "-") {
		return false
	}
	for word := range naming.EachWord(name) {
		if strings.Contains(term, word) && naming.Has(term, word) && !naming.Generic(word) && !fieldWords[word] {
			return true
		}
	}
	return false
}

// isSideline reports whether a workload's name marks it as a controller's helper.
func (w vocabulary) isSideline(name string) bool {
	renewsCertificates := strings.HasSuffix(name, "-cert-controller") && len(w.in("cert")) == 0
	if renewsCertificates || storageSidecars[name] && !slices.Contains(w.addedBy, name) {
		return true
	}
	return !strings.HasSuffix(name, "-operator") && slices.ContainsFunc(naming.Words(name), func(word string) bool {
		return sideWords[word] && len(w.in(word)) == 0 && !slices.Contains(w.addedBy, word)
	})
}

// isSibling reports whether a workload is named as a program is, but for the part that it plays in their project:
// kiln-glaze-operator is not kiln-pot-operator.
func isSibling(name, program string) bool {
	a, b := naming.Words(name), naming.Words(program)
	if len(a) < 3 || len(b) < 3 {
		return false
	}
	project, part, role := b[len(b)-3], b[len(b)-2], b[len(b)-1]
	sameFrame := a[len(a)-3] == project && a[len(a)-1] == role && roleWords[role]
	return sameFrame && !slices.Contains(a, part) && !naming.Generic(part) && !naming.Generic(a[len(a)-2])
}

// servedLabels returns the words of every API group that is served.
func servedLabels(v model.View) []string {
	return read.Kept(v, "controllers.projects", func() []string {
		var labels []string
		for _, t := range v.Types() {
			if !t.BuiltIn() {
				labels = append(labels, naming.Labels(t.Group)...)
			}
		}
		slices.Sort(labels)
		return slices.Compact(labels)
	})
}

// servedProjects returns the projects whose API groups are served.
func servedProjects(v model.View) naming.Set {
	return read.Kept(v, "controllers.served projects", func() naming.Set {
		projects := naming.Set{}
		for _, t := range v.Types() {
			if project := naming.Project(t.Group); project != "" && !t.BuiltIn() {
				projects[project] = true
			}
		}
		return projects
	})
}

// namesAnother reports whether a field manager is called as a controller is, and by words that a workload lacks.
func namesAnother(manager, about string) bool {
	telling := naming.Telling(manager)
	hasWord := func(word string) bool { return naming.Has(about, word) || shortens(about, word) }
	return roleWords.In(manager) && !slices.ContainsFunc(telling, hasWord)
}

func endsInRole(name string) bool { return roleWords[name[strings.LastIndex(name, "-")+1:]] }

// endsInWhole reports whether a name is another, or has it after a dash, as it has after a release's name.
func endsInWhole(name, end string) bool { return strings.HasSuffix("-"+name, "-"+end) }

// frontLabels returns the labels of an API group other than its project's name.
func frontLabels(group string) []string {
	return slices.DeleteFunc(naming.Labels(group), func(label string) bool { return label == naming.Project(group) })
}
