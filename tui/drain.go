package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// How many samples a sparkline holds, and how long one stands for when nothing changes.
const (
	drainSamples  = 24
	drainInterval = 10 * time.Second
)

// drain is how much a cluster or a namespace has had left, since limbo first saw it.
type drain struct {
	peak    int
	samples []int
	sampled time.Time
}

type drainHistory map[model.UID]*drain

// whatIsLeft walks every chain, so it runs off the main loop.
func whatIsLeft(r *model.Report) map[model.UID]int {
	left := map[model.UID]int{}
	for _, d := range r.Deletions {
		if d.State != model.Queued && d.Object.Is(model.KindNamespace) {
			left[d.Ref.UID] = r.Left(d)
		}
	}
	for _, cluster := range r.Clusters {
		left[cluster.Ref.UID] = r.Left(r.ByHandle[cluster.Ref.Handle()])
	}
	return left
}

func (h drainHistory) record(left map[model.UID]int, now time.Time) {
	for uid := range h {
		if _, deleting := left[uid]; !deleting {
			delete(h, uid)
		}
	}
	for uid, count := range left {
		if h[uid] == nil {
			h[uid] = &drain{}
		}
		if d := h[uid]; len(d.samples) == 0 || d.samples[len(d.samples)-1] != count || now.Sub(d.sampled) >= drainInterval {
			d.peak, d.sampled = max(d.peak, count), now
			d.samples = append(d.samples[max(len(d.samples)+1-drainSamples, 0):], count)
		}
	}
}

func (h drainHistory) lines(uid model.UID) []narrate.Line {
	d := h[uid]
	if d == nil || d.peak == 0 {
		return nil
	}
	levels := []rune("▁▂▃▄▅▆▇█")
	var spark strings.Builder
	for _, sample := range d.samples {
		spark.WriteRune(levels[sample*(len(levels)-1)/d.peak])
	}
	left, trend := d.samples[len(d.samples)-1], "not shrinking"
	if len(d.samples) == 1 {
		trend = ""
	} else if left < slices.Max(d.samples) {
		trend = "shrinking"
	}
	spans := append(narrate.Bar(d.peak-left, d.peak, 20),
		narrate.Plain.Say(fmt.Sprintf("  %d of %d left  ", left, d.peak)), narrate.Code.Say(spark.String()),
		narrate.Dim.Say("  "+trend))
	return []narrate.Line{narrate.Labelled(narrate.Dim.Say("Drain"), spans...)}
}
