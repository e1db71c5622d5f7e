package diagnose

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

// Logs returns the logs to read about an object, with no lines yet: those of the controllers of its own
// finalizers or, if it has none that limbo can name, those of the first few objects that hold it up.
func (d *Diagnoser) Logs(v model.View, ref model.Ref) []model.Log {
	o, _ := v.Get(ref.Key())
	if o == nil || o.UID != ref.UID {
		return nil
	}
	logs := d.ownLogs(v, o)
	if len(logs) > 0 || !o.Deleting() {
		return logs
	}
	const fewCauses = 3
	causes := d.Report(v, model.Focus{Objects: []model.Ref{ref}}).Causes
	var ends []*model.Object
	for _, cause := range causes[:min(len(causes), fewCauses)] {
		if end := cause.Direct[0].Object; !slices.Contains(ends, end) {
			ends = append(ends, end)
			logs = append(logs, d.ownLogs(v, end)...)
		}
	}
	return logs
}

func (d *Diagnoser) ownLogs(v model.View, o *model.Object) []model.Log {
	var workloads []*model.Object
	removes := map[*model.Object][]string{}
	for _, finalizer := range o.Finalizers {
		entry := d.Catalogue.Lookup(finalizer, o.Type.Kind)
		workload := d.finder.Workload(v, o, finalizer, entry)
		if workload == nil {
			continue
		}
		if removes[workload] == nil {
			workloads = append(workloads, workload)
		}
		removes[workload] = append(removes[workload], cmp.Or(entry.Family, finalizer))
	}
	var logs []model.Log
	for _, workload := range workloads {
		for _, want := range controllers.Speakers(v, workload) {
			log := model.Log{LogWant: want, About: o.Ref(), Finalizers: removes[workload]}
			if o.Deleting() {
				log.Since = o.Termination.Requested()
			}
			logs = append(logs, log)
		}
	}
	return logs
}
