package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func browseView() view {
	return view{
		sections: []section{{"Browse", []column{
			kindColumn, {title: "NAME", holds: anyName, least: 30}, {title: "AGE", right: true},
			{title: "FINALIZERS", holds: nameList, least: 16, yields: 2},
			{title: "RELEASE", holds: anyName, least: 8, yields: 1},
		}}},
		rows: func(s scene) []row {
			rows := slices.Grow(releaseRows(s), len(s.objects))
			for _, o := range s.objects {
				if !o.Deleting() {
					rows = append(rows, liveRow(s, o))
				}
			}
			return rows
		},
		empty:   always("There are no live objects here that limbo may list."),
		ordered: true,
		needs:   feedObjects,
	}
}

func liveRow(s scene, o *model.Object) row {
	ref, installed := o.Ref(), s.systems.Package(o)
	return row{
		id: idOf(ref), context: ref.Context, object: o,
		terms: termsOf(o, o.Finalizers, installed), since: o.Created, subject: ref,
		targets: func() []model.Ref { return []model.Ref{o.Ref()} },
		cells: func(now time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Plain.Say(o.Type.Kind), narrate.Strong.Say(o.Ref().Path()), age(now, o.Created),
				narrate.Dim.Say(strings.Join(o.Finalizers, ", ")), narrate.Dim.Say(cmp.Or(installed.Release, installed.Chart)),
			}
		},
		detail: func(c detailContext) []narrate.Line {
			lines := []narrate.Line{
				narrate.Text(narrate.Strong.Say(o.String()), narrate.Dim.Say("  live · "+o.Type.APIVersion())),
			}
			if len(o.Owners) > 0 {
				lines = append(lines, narrate.Labelled(narrate.Dim.Say("Owners"), narrate.Plain.Say(phrase.Names(o.Owners))))
			}
			if len(o.Finalizers) > 0 {
				lines = append(
					lines,
					narrate.Labelled(narrate.Dim.Say("Held by"), narrate.Plain.Say(strings.Join(o.Finalizers, ", ")),
						narrate.Dim.Say("  once it is deleted")),
				)
			}
			return append(lines, narrate.Facts(c.facts)...)
		},
	}
}

func releaseRows(s scene) []row {
	installer := s.systems.Installer()
	if installer == nil {
		return nil
	}
	var rows []row
	for ref, record := range installer.Releases(s.objects) {
		name := "Helm release " + ref.Path()
		rows = append(rows, row{
			id: name + ref.Context, context: ref.Context,
			terms: []string{name}, since: record.Created, subject: ref, targets: one(ref),
			unaimed: "this is a Helm release; press T to tear it down",
			cells: func(now time.Time) []narrate.Span {
				return []narrate.Span{
					narrate.Plain.Say("Helm release"), narrate.Strong.Say(ref.Path()), age(now, record.Created), {},
					narrate.Dim.Say(ref.Name),
				}
			},
			detail: func(detailContext) []narrate.Line {
				return []narrate.Line{
					narrate.Text(narrate.Strong.Say(name)),
					narrate.Labelled(narrate.Dim.Say("Record"), narrate.Plain.Say(record.String())),
					narrate.Labelled(narrate.Dim.Say("T"), narrate.Plain.Say("Previews its teardown.")),
				}
			},
		})
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	return rows
}

const browseTab = 5

// browseType opens Browse on one type, in one namespace if that is given.
func browseType(a *App, name, namespace string) {
	t, err := model.ResolveType(a.scene.report.Types, name)
	if err != nil {
		a.refuse("Unknown command or type: " + name + ". Try :ctx, :ns, or a type such as :pods.")
		return
	}
	browse := newPage(browseView())
	browse.criteria.filter = "kind:" + t.Name()
	if namespace != "" {
		browse.criteria.filter += " ns:" + namespace
	}
	a.tab, a.detailScroll = browseTab, 0
	a.stacks[browseTab] = []*page{browse}
}
