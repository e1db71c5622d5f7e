package index

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// notices holds Warning events by the object that they are about, then by their own UID.
type notices map[model.UID]map[model.UID]scopedNotice

type scopedNotice struct {
	model.Notice
	scope model.Key
}

// refusalID is the ID of the last refusal that limbo met for an object.
const refusalID model.UID = "refusal"

func newNotices() notices { return notices{} }

func (n notices) put(scope model.Key, notice model.Notice) {
	if n[notice.About] == nil {
		n[notice.About] = map[model.UID]scopedNotice{}
	}
	n[notice.About][notice.ID] = scopedNotice{notice, scope}
}

func (n notices) remove(notice model.Notice) {
	delete(n[notice.About], notice.ID)
	if len(n[notice.About]) == 0 {
		delete(n, notice.About)
	}
}

// within returns the notices that were read through a scope, by their own UID.
func (n notices) within(scope model.Key) map[model.UID]model.Notice {
	found := map[model.UID]model.Notice{}
	for _, byID := range n {
		for id, notice := range byID {
			if notice.scope == scope {
				found[id] = notice.Notice
			}
		}
	}
	return found
}

func (n notices) forgetRefusal(about model.UID) { n.remove(model.Notice{About: about, ID: refusalID}) }

// NoteRefusal remembers what a write to an object last met, as evidence for diagnosis.
// A notice with no message says that it was accepted. It reports whether that is news.
func (ix *Index) NoteRefusal(notice model.Notice) bool {
	news := ix.notices[notice.About][refusalID].Message != notice.Message
	ix.notices.forgetRefusal(notice.About)
	if notice.Message != "" {
		notice.ID, notice.Warning, notice.Reporter, notice.Reason = refusalID, true, model.ReporterSelf, "Refused"
		ix.notices.put(model.Key{}, notice)
	}
	return news
}

// Refusals returns what NoteRefusal has remembered.
func (ix *Index) Refusals() []model.Notice {
	var refusals []model.Notice
	for _, byID := range ix.notices {
		if refusal, found := byID[refusalID]; found {
			refusals = append(refusals, refusal.Notice)
		}
	}
	return refusals
}

// manyNamespaces is the number from which their Events are read with one request, and not with one for each.
const manyNamespaces = 16

// widenEvents asks for the Events of the whole cluster, once those of many namespaces have been asked for.
func (v *View) widenEvents() {
	everywhere := model.Key{Kind: model.KindEvent}
	missing := countOfKind(v.scopes, model.KindEvent)
	if missing == 0 || v.ix.origin.Offline || v.ix.scopes[everywhere] != nil {
		return
	}
	if missing+countOfKind(v.ix.scopes, model.KindEvent) >= manyNamespaces {
		v.scopes[everywhere] = model.Want{Type: v.ix.types[model.KindEvent]}
	}
}

func countOfKind[T any](scopes map[model.Key]T, kind model.Kind) int {
	count := 0
	for scope := range scopes {
		if scope.Kind == kind {
			count++
		}
	}
	return count
}

// Warnings implements model.View.
func (v *View) Warnings(o *model.Object) ([]model.Notice, model.Presence) {
	v.markFleeting()
	presence := model.Absent
	if events := v.ix.types[model.KindEvent]; events != nil {
		// Events about cluster-scoped objects are kept in "default".
		presence = v.cover(model.Want{Type: events, Namespace: cmp.Or(o.Namespace, "default")})
	}
	v.ix.interest.add(topic{warnings: o.UID})
	var warnings []model.Notice
	for _, notice := range v.ix.notices[o.UID] {
		if about := v.ix.objects.byUID[o.UID]; about != nil && v.ix.bodies[about.Key()] != nil {
			notice.Message = record.Redact(notice.Message, v.ix.bodies[about.Key()].Hidden)
		}
		warnings = append(warnings, notice.Notice)
	}
	// The hub's Index has the refusals of its members too, since it outlasts theirs.
	if refusal, found := v.hub.ix.notices[o.UID][refusalID]; found && v != v.hub {
		warnings = append(warnings, refusal.Notice)
	}
	slices.SortFunc(warnings, func(a, b model.Notice) int {
		return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.ID, b.ID))
	})
	return warnings, presence
}
