package tui

import (
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func queuesView() view {
	return view{
		sections: []section{{"Queues", []column{
			{title: "QUEUE OF", holds: anyName, least: 8},
			{title: "STAGE", least: 12},
			{title: "KIND", holds: kindName, least: 12, yields: 2},
			{title: "NAME", holds: anyName, least: 20},
			{title: "STATE"},
			{title: "NOTE", least: 20, yields: 1},
		}}},
		rows: func(s scene) []row {
			surprises := map[model.UID][]string{}
			for _, fact := range s.report.Facts {
				if fact.Surprising {
					surprises[fact.Ref.UID] = append(surprises[fact.Ref.UID], "! "+fact.Source)
				}
			}
			var rows []row
			for _, t := range s.teardowns {
				rows = append(rows, t.rows(s)...)
			}
			for _, queue := range s.report.Queues {
				for _, stage := range queue.Stages {
					if len(stage.Objects) == 0 {
						// A hook has no object but the cluster itself.
						stage.Objects = []*model.Object{s.report.ByHandle[queue.Cluster.Handle()].Object}
					}
					for _, o := range stage.Objects {
						rows = append(rows, queueRow(s, queue.Cluster, stage, o, strings.Join(surprises[o.UID], " ")))
					}
				}
			}
			return rows
		},
		empty:   always("No cluster is being deleted and no teardown is running, so nothing is in a queue."),
		ordered: true,
	}
}

func queueRow(s scene, cluster model.Ref, stage model.Stage, o *model.Object, note string) row {
	r, state := liveRow(s, o), narrate.Dim.Say("stays")
	if d := s.report.ByHandle[o.Handle()]; d != nil {
		r, state = deletionRow(s, d, path{}), narrate.State(d)
	}
	turn := turnOf(narrate.StageName(stage), stage.State == model.StageCurrent)
	r.id, r.terms = idOf(cluster)+r.id, append(r.terms, cluster.String())
	r.cells = func(time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Plain.Say(cluster.Name),
			turn,
			narrate.Plain.Say(o.Type.Kind),
			narrate.Strong.Say(o.Name),
			state,
			narrate.Warning.Say(note),
		}
	}
	return r
}

func turnOf(stage string, current bool) narrate.Span {
	if current {
		return narrate.Accent.Say("▸ " + stage)
	}
	return narrate.Dim.Say("· " + stage)
}
