package tui

import (
	"cmp"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func browseView() view {
	return view{
		sections: []section{{"Browse", []column{
			{title: "KIND", name: true, least: 16}, {title: "NAME", name: true, least: 30}, {title: "AGE", right: true},
			{title: "FINALIZERS", name: true, least: 16, yields: 2}, {title: "RELEASE", name: true, least: 8, yields: 1},
		}}},
		rows: func(s scene) []row {
			rows := make([]row, 0, len(s.objects))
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
		id: string(o.UID), terms: termsOf(o, o.Finalizers, installed), since: o.Created, subject: ref,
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
