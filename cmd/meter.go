package cmd

import (
	"cmp"
	"fmt"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// meter words what is left of some deletions, and which way that is going.
type meter struct {
	text, trend string
	left        int
	changed     time.Time
}

func (m *meter) String() string { return m.text + m.trend }

// update reports whether there is anything new to say.
func (m *meter) update(r *model.Report, refs []model.Ref) bool {
	var left []model.Ref
	for _, d := range r.Deletions {
		if len(refs) > 1 || d.Ref != refs[0] {
			left = append(left, d.Ref)
		}
	}
	text := phrase.Tally(refs) + ": " + phrase.Plural(len(left), "object") + " left"
	switch d := r.ByHandle[refs[0].Handle()]; {
	case len(left) > 0:
		text += " (" + narrate.Kinds(left) + ")"
	case d == nil && len(r.Gaps) > 0:
		text = narrate.Gaps(r)
	case d == nil:
		text = phrase.Tally(refs) + ": not being deleted yet"
	default:
		text = refs[0].String() + ": held by " + cmp.Or(phrase.Few(d.Finalizers), "its grace period")
	}
	if !r.Status.StaleSince.IsZero() {
		text += "; stale: " + r.Status.StaleReason
	}
	if text == m.text {
		return false
	}
	trend := ""
	if len(left) < m.left {
		trend = fmt.Sprintf("; shrinking, from %d", m.left)
	} else if len(left) > m.left && m.text != "" {
		trend = fmt.Sprintf("; growing, from %d", m.left)
	}
	*m = meter{text, trend, len(left), time.Now()}
	return true
}
