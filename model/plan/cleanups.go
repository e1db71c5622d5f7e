package plan

import (
	"cmp"
	"fmt"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/disposal"
	"github.com/limbo/limbo/model/phrase"
)

// loss is what one finalizer's cleanup does to the thing that an object stands for.
type loss struct {
	// what is destroyed. It is empty if nothing is known to be.
	what    string
	because string
}

// lossOf goes by the object's own spec, and where that is silent by the catalogue.
func (d *draft) lossOf(o *model.Object, finalizer string) loss {
	entry := d.Catalogue.Lookup(finalizer, o.Type.Kind)
	// Where a system can preserve an object, it also says what is lost.
	if !disposal.MayAct(finalizer, entry) || d.preserver(o) != nil {
		return loss{}
	}
	what := entry.Destroys
	if entry.DestroysData {
		what = "data"
	}
	switch choice, known := disposal.Of(d.v, o); {
	case !known:
		return loss{cmp.Or(what, "whatever its spec says to"), "That spec could not be read."}
	case choice.Keeps():
		return loss{because: "Its " + choice.String() + ", so its cleanup keeps what it stands for."}
	case choice.Said():
		return loss{cmp.Or(what, "the data or the resource that it stands for"), "Its " + choice.String() + "."}
	case what != "":
		return loss{what, entry.Does()}
	}
	return loss{}
}

// weighCleanups says what the finalizers of the doomed objects destroy, once for all that are alike.
func (d *draft) weighCleanups() {
	type group struct {
		finalizer string
		loss
	}
	var groups []group
	members := map[group][]model.Ref{}
	for _, o := range d.Forecast.Doomed() {
		for _, finalizer := range o.Finalizers {
			g := group{finalizer, d.lossOf(o, finalizer)}
			if g.loss == (loss{}) {
				continue
			}
			if members[g] == nil {
				groups = append(groups, g)
			}
			members[g] = append(members[g], o.Ref())
		}
	}
	for _, g := range groups {
		objects := phrase.Tally(members[g])
		if g.what == "" {
			d.note(model.Ordinary, objects+": "+g.because)
			continue
		}
		d.note(model.Wide, fmt.Sprintf("%s: finalizer %s will destroy %s. %s", objects, g.finalizer, g.what, g.because))
	}
}
