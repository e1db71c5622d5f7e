package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// matchInstallation looks for what was installed together with the CRD.
func (s *search) matchInstallation(c *candidate) {
	if s.crd == nil {
		return
	}
	for _, owner := range s.crd.Owners {
		if _, shared := c.workload.OwnedBy(owner.UID); shared {
			c.add(forSharedOwner, evidence.SharesOwner, owner.String())
			return
		}
	}
	if release := releaseOf(s.crd); release != "" && release == releaseOf(c.workload) {
		c.add(forRelease, evidence.SharesRelease, release)
	}
}

// matchOwnTypes is for a finalizer on another project's type, whose rights tell nothing. Its domain is often the
// API group of the controller's own types.
func (s *search) matchOwnTypes(v model.View, c *candidate, account rights.Account) {
	domain, _, _ := strings.Cut(s.finalizer, "/")
	for _, t := range v.Types() {
		if t.Group == domain && !t.BuiltIn() && rights.Over(v, t, "").Of(account) == rights.Status {
			c.add(forOwnTypes, evidence.WritesStatusOf, t.Name())
			return
		}
	}
}

// releaseOf names what Helm or OLM installed an object with.
func releaseOf(o *model.Object) string {
	for _, label := range o.Labels {
		if operator, found := strings.CutPrefix(label.Key, "operators.coreos.com/"); found {
			return operator
		}
	}
	return cmp.Or(o.Annotations.Get("meta.helm.sh/release-name"), o.Labels.Get("app.kubernetes.io/instance"))
}

func (s *search) matchTerms(c *candidate, body workloadBody, ofOtherProject bool) {
	workload := c.workload
	inName := s.words.in(workload.Name)
	// Kubebuilder used to label each object with its kind as the name.
	labelled := cmp.Or(workload.Labels.Get("app.kubernetes.io/name"), workload.Labels.Get("app"))
	if len(inName) == 0 && !strings.EqualFold(labelled, workload.Type.Kind) {
		inName = s.words.in(labelled)
	}
	if len(inName) == 0 && s.guest {
		inName = s.words.in(s.finder.providerOf(workload).Value)
	}
	runsItsImage := len(s.words.in(strings.Join(body.images(), "-"))) > 0 && !ofOtherProject
	if len(inName) == 0 && roleWords.In(workload.Name) && (commonNames[workload.Name] || runsItsImage) {
		// One that is called just "operator", or by an abbreviation, goes by the name of its namespace.
		inName = s.words.in(workload.Namespace)
	}
	if len(inName) == 0 && s.runsCataloguedImage(body) {
		c.add(forWordInName+forImage, evidence.WordInImage, s.entry.Workload)
	}
	if len(inName) > 0 {
		c.add(forWordInName+forFurtherWord*min(len(inName)-1, 1), evidence.WordInName, inName[0])
	}
	if naming.HasWhole(workload.Name, naming.Dashed(s.held.Kind)) && s.words.native && len(inName) > 0 {
		c.score += forFurtherWord
	}
	if (len(inName) > 0 || s.words.native && c.level > rights.Wildcard) && s.spellsOut(workload.Name) {
		c.add(forWholeName, evidence.NamedInFinalizer, workload.Name)
	}
	match := func(score int, clue evidence.Clue, name string) {
		if terms := s.words.in(name); len(terms) > 0 {
			c.add(score, clue, terms[0])
		}
	}
	match(forSurrounding, evidence.WordInNamespace, workload.Namespace)
	match(forSurrounding, evidence.WordInAccount, body.account(workload).Name)
	match(forImage, evidence.WordInImage, strings.Join(body.images(), "-"))
}

// runsCataloguedImage reports whether an image is called as the catalogue's workload is.
func (s *search) runsCataloguedImage(body workloadBody) bool {
	name := s.entry.Workload
	return strings.Contains(name, "-") && !commonNames[name] && body.runs(name)
}

// spellsOut reports whether a part of the finalizer is a workload's name, and more than the name of a project.
func (s *search) spellsOut(name string) bool {
	if !strings.Contains(name, "-") || !strings.Contains(s.finalizer, name) {
		return false
	}
	parts := strings.FieldsFunc(s.finalizer, func(r rune) bool { return r == '.' || r == '/' })
	isProject := name == naming.Project(s.finalizer) || slices.Contains(naming.Labels(s.held.Group), name)
	return slices.Contains(parts, name) && !isProject
}

// isOfOtherProject reports whether a workload is named for another project than this, or applies manifests for all.
func (s *search) isOfOtherProject(v model.View, workload *model.Object) bool {
	projects := read.Kept(v, "controllers.projects of "+string(workload.UID), func() []string {
		about := append(workloadShape.Assumed(v, workload).images(), workload.Name)
		return naming.Among(strings.Join(about, "-"), servedLabels(v))
	})
	isOther := func(label string) bool { return len(s.words.in(label)) == 0 }
	return appliers[workload.Name] || slices.ContainsFunc(projects, isOther)
}
