package tui

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// pending is one finalizer, or one family, with all that it holds.
type pending struct {
	name     string
	entry    model.FinalizerEntry
	holders  []*model.Deletion
	managers []string
	causes   []*model.Cause
}

func pendingFinalizers(r *model.Report) map[string]*pending {
	byName := map[string]*pending{}
	for _, d := range r.Deletions {
		for _, hold := range d.Holds {
			if hold.Name == "" {
				continue
			}
			if byName[hold.Name] == nil {
				byName[hold.Name] = &pending{name: hold.Name, entry: hold.Entry}
			}
			byName[hold.Name].add(d, hold)
		}
	}
	return byName
}

func (p *pending) add(d *model.Deletion, hold model.ExplainedHold) {
	const fewCauses = 3
	if len(p.holders) == 0 || p.holders[len(p.holders)-1] != d {
		p.holders = append(p.holders, d)
	}
	for _, manager := range d.Object.Managers.All(hold.Finalizer) {
		if !slices.Contains(p.managers, manager) {
			p.managers = append(p.managers, manager)
		}
	}
	for _, wait := range hold.Waits {
		if wait.Cause != nil && len(p.causes) < fewCauses && !slices.ContainsFunc(p.causes, func(c *model.Cause) bool { return c.ID == wait.Cause.ID }) {
			p.causes = append(p.causes, wait.Cause)
		}
	}
}

func finalizersView() view {
	return view{
		sections: []section{{"Finalizers", []column{
			{title: "FINALIZER", name: true, least: 28}, {title: "ADDED BY", least: 16}, {title: "IF FORCED", yields: 2},
			{title: "HOLDS", right: true}, {title: "STUCK", right: true, yields: 1}, {title: "OLDEST", right: true},
		}}},
		rows: func(s scene) []row {
			byName := pendingFinalizers(s.report)
			var rows []row
			for _, name := range slices.Sorted(maps.Keys(byName)) {
				rows = append(rows, finalizerRow(s, byName[name]))
			}
			return rows
		},
		empty: always("No finalizer is holding a deletion."),
	}
}

var riskLooks = map[model.Risk]narrate.Span{
	"":                 narrate.Dim.Say("unknown"),
	model.RiskLow:      narrate.Good.Say("little harm"),
	model.RiskCluster:  narrate.Warning.Say("leaks inside"),
	model.RiskExternal: narrate.Warning.Say("leaks outside"),
	model.RiskData:     narrate.Danger.Say("risks data"),
}

func finalizerRow(s scene, p *pending) row {
	stuck, targets := stuckAmong(p.holders), p.holders
	if s.stuckOnly {
		targets = stuck
	}
	since, addedBy := oldest(p.holders), cmp.Or(strings.Join(p.managers, ", "), p.entry.Owner, "not recorded")
	r := row{
		id: p.name, terms: groupTerms(p.name, p.holders), calm: len(stuck) == 0, since: since, size: len(p.holders),
		subject: p.holders[0].Ref, members: p.holders, finalizer: p.name,
		targets: sync.OnceValue(func() []model.Ref { return refsOf(targets) }),
		open:    func() view { return holdersView(p.name) },
		cells: func(now time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Strong.Say(p.name), narrate.Plain.Say(addedBy), riskLooks[p.entry.Risk],
				narrate.Plain.Say(strconv.Itoa(len(p.holders))), narrate.Plain.Say(strconv.Itoa(len(stuck))), age(now, since),
			}
		},
		detail: func(detailContext) []narrate.Line {
			groups := [][]narrate.Line{{
				narrate.Text(narrate.Strong.Say(p.name), narrate.Dim.Say("  holds "+model.Tally(refsOf(p.holders)))),
				narrate.Labelled(narrate.Dim.Say("Owner"), narrate.Plain.Say(cmp.Or(p.entry.Owner, "not in the catalogue; added by "+addedBy))),
				narrate.Labelled(narrate.Dim.Say("Forcing"), narrate.Plain.Say(model.Sentences(p.entry.Does(), p.entry.Cost()))),
			}}
			for _, cause := range p.causes {
				because := narrate.Labelled(narrate.Dim.Say("Because"), narrate.Warning.Say(cause.Title()+": "+cause.Summary), narrate.Dim.Say("  "+narrate.Judgement(cause)))
				groups = append(groups, append([]narrate.Line{because}, narrate.Remedy("Fix", s.report.Cause(cause.ID).Remedy)...))
			}
			return narrate.Paragraphs(groups...)
		},
	}
	if len(p.causes) > 0 {
		r.fix = func() string { return s.report.Cause(p.causes[0].ID).Remedy.Command.String() }
	}
	return r
}

func holdersView(name string) view {
	v := deletionsView("Held by "+name, "This finalizer holds nothing any more. Press esc to go back.", func(r *model.Report) []*model.Deletion {
		if p := pendingFinalizers(r)[name]; p != nil {
			return p.holders
		}
		return nil
	})
	holders := v.rows
	v.rows = func(s scene) []row {
		rows := holders(s)
		for i := range rows {
			rows[i].finalizer = name
		}
		return rows
	}
	return v
}
