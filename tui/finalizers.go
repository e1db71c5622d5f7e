package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// finalizerIn names a finalizer in one context, since each has controllers of its own.
type finalizerIn struct{ name, context string }

// pending is one finalizer, or one family, with all that it holds.
type pending struct {
	finalizerIn
	entry    model.FinalizerEntry
	holders  []*model.Deletion
	managers []string
	// causeIDs holds the first few causes of its holds.
	causeIDs []string
}

func pendingFinalizers(r *model.Report) map[finalizerIn]*pending {
	byName := map[finalizerIn]*pending{}
	for _, d := range r.Deletions {
		for _, hold := range d.Holds {
			if hold.Name == "" {
				continue
			}
			key := finalizerIn{hold.Name, d.Ref.Context}
			if byName[key] == nil {
				byName[key] = &pending{finalizerIn: key, entry: hold.Entry}
			}
			byName[key].add(d, hold)
		}
	}
	return byName
}

func (p *pending) add(d *model.Deletion, hold model.ExplainedHold) {
	if len(p.holders) == 0 || p.holders[len(p.holders)-1] != d {
		p.holders = append(p.holders, d)
	}
	for _, manager := range d.Object.Managers.All(hold.Finalizer) {
		if !slices.Contains(p.managers, manager) {
			p.managers = append(p.managers, manager)
		}
	}
	for _, wait := range hold.Waits {
		if wait.Cause != nil && len(p.causeIDs) < causesShown && !slices.Contains(p.causeIDs, wait.Cause.ID) {
			p.causeIDs = append(p.causeIDs, wait.Cause.ID)
		}
	}
}

func (p *pending) causes(r *model.Report) []*model.Cause {
	causes := make([]*model.Cause, len(p.causeIDs))
	for i, id := range p.causeIDs {
		causes[i] = r.Cause(id)
	}
	return causes
}

func finalizersView() view {
	return view{
		sections: []section{{"Finalizers", []column{
			{title: "FINALIZER", holds: anyName, least: 28}, {title: "ADDED BY", holds: nameList, least: 16, yields: 1},
			{title: "IF FORCED"},
			{title: "HOLDS", right: true}, {title: "STUCK", right: true, yields: 2}, {title: "OLDEST", right: true},
		}}},
		rows: func(s scene) []row {
			var rows []row
			for _, p := range pendingFinalizers(s.report) {
				rows = append(rows, finalizerRow(s, p))
			}
			slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
			return rows
		},
		empty: always("No finalizer is holding a deletion."),
	}
}

var riskLooks = map[model.Risk]narrate.Span{
	"":                 narrate.Dim.Say("unknown"),
	model.RiskLow:      narrate.Good.Say("little harm"),
	model.RiskCluster:  narrate.Warning.Say("leaves objects"),
	model.RiskExternal: narrate.Warning.Say("leaks resources"),
	model.RiskData:     narrate.Danger.Say("risks data"),
}

func finalizerRow(s scene, p *pending) row {
	stuck, targets := stuckAmong(p.holders), p.holders
	if s.stuckOnly {
		targets = stuck
	}
	since, addedBy := oldest(p.holders), cmp.Or(strings.Join(p.managers, ", "), p.entry.Owner, "not recorded")
	causes := sync.OnceValue(func() []*model.Cause { return p.causes(s.report) })
	tally := sync.OnceValue(func() string { return phrase.Tally(refsOf(p.holders)) })
	return row{
		id: p.name + " " + p.context, context: p.context, among: p.holders,
		terms: groupTerms(p.name, p.holders), notStuck: len(stuck) == 0, since: since, size: len(p.holders),
		subject: p.holders[0].Ref, members: p.holders, finalizer: p.name,
		held:    sync.OnceValue(func() []model.Ref { return refsOf(targets) }),
		unaimed: "this row names a finalizer, and no object; press enter to pick one",
		report:  s.report,
		causes:  causes,
		open:    func() view { return holdersView(p.finalizerIn) },
		cells: func(now time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Strong.Say(p.name), narrate.Plain.Say(addedBy), riskLooks[p.entry.Risk],
				narrate.Plain.Say(strconv.Itoa(len(p.holders))), narrate.Plain.Say(strconv.Itoa(len(stuck))), age(now, since),
			}
		},
		detail: func(c detailContext) []narrate.Line {
			var groups [][]narrate.Line
			for _, cause := range causes() {
				groups = append(groups, c.why(s.report).Remedy(cause))
			}
			owner := cmp.Or(p.entry.Owner, "not in the catalogue; added by "+addedBy)
			return narrate.Paragraphs(append(groups, []narrate.Line{
				narrate.Labelled(narrate.Dim.Say("Holds"), narrate.Plain.Say(tally())),
				narrate.Labelled(narrate.Dim.Say("Owner"), narrate.Plain.Say(owner)),
				narrate.Labelled(narrate.Dim.Say("Forcing"), narrate.Plain.Say(phrase.Sentences(p.entry.Does(), p.entry.Cost()))),
			})...)
		},
	}
}

func holdersView(key finalizerIn) view {
	name := key.name
	const empty = "This finalizer holds nothing any more. Press esc to go back."
	return deletionsView("Held by "+name, empty, path{finalizer: name}, func(r *model.Report) []*model.Deletion {
		if p := pendingFinalizers(r)[key]; p != nil {
			return p.holders
		}
		return nil
	})
}
