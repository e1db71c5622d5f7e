package diagnose

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

// Logs returns the logs to read about an object, with no lines yet: those of the controllers of its own
// finalizers or, if it has none that limbo can name, those of the first few objects that hold it up.
func (d *Diagnoser) Logs(v model.View, ref model.Ref) []model.Log {
	o, _ := read.Find(v, ref)
	if o == nil || o.UID != ref.UID {
		return nil
	}
	logs := d.ownLogs(v, o)
	if len(logs) > 0 || !o.Deleting() {
		return logs
	}
	return d.chainLogs(v, d.Report(v, model.Focus{Objects: []model.Ref{ref}}))
}

// chainLogs returns the logs behind a Report's causes, and then those about the objects on the way to them.
// A controller that has no Pod has no log, and takes no other's place.
func (d *Diagnoser) chainLogs(v model.View, r *model.Report) []model.Log {
	const mostTried, mostShown = 20, 5
	var groups [][]model.Log
	show := func(logs []model.Log) {
		if len(logs) > 0 {
			groups = append(groups, logs)
		}
	}
	tried := map[*model.Object]bool{}
	isNext := func(o *model.Object) bool {
		isNew := !tried[o]
		tried[o] = true
		return isNew && len(tried) <= mostTried && len(groups) < mostShown
	}
	for _, cause := range r.Causes[:min(len(r.Causes), mostTried)] {
		end := cause.Direct[0].Object
		if agent := remoteAgent(v, cause); agent != nil && len(groups) < mostShown {
			show(logsOf(controllers.Speakers(v.At(agent.Context()), agent), end, []string{cause.Finalizer}))
		} else if isNext(end) {
			show(slices.Concat(d.ownLogs(v, end), controlPlaneLogs(v, cause), driverLogs(v, cause)))
		}
	}
	for _, deletion := range r.Deletions {
		if deletion.IsGuessedToWait() && isNext(deletion.Object) {
			show(d.ownLogs(v, deletion.Object))
		}
	}
	return slices.Concat(groups...)
}

func (d *Diagnoser) ownLogs(v model.View, o *model.Object) []model.Log {
	v = v.At(o.Context())
	var wants []model.LogWant
	removes := map[model.LogWant][]string{}
	for _, finalizer := range slices.DeleteFunc(slices.Clone(o.Finalizers), model.ByKubernetes) {
		entry := d.Catalogue.Lookup(finalizer, o.Type.Kind)
		for _, want := range d.speakers(v, o, finalizer, entry) {
			if removes[want] == nil {
				wants = append(wants, want)
			}
			removes[want] = slices.Compact(append(removes[want], cmp.Or(entry.Family, finalizer), finalizer))
		}
	}
	logs := logsOf(wants, o, nil)
	for i, want := range wants {
		logs[i].Finalizers = removes[want]
	}
	logs = append(logs, d.nextLogs(v, o)...)
	if job := controllers.CleanupJob(v, o); job != nil {
		for _, log := range logsOf(controllers.JobSpeakers(v, job), o, nil) {
			log.Dedicated = true
			logs = append(logs, log)
		}
	}
	return logs
}

func (d *Diagnoser) speakers(
	v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry,
) []model.LogWant {
	var wants []model.LogWant
	for _, workload := range d.finder.Workloads(v, o, finalizer, entry) {
		wants = append(wants, controllers.Speakers(v, workload)...)
	}
	for _, named := range links.Needed(v, o) {
		if named.Namespace == o.Namespace && named.Type.Group == o.Type.Group {
			wants = append(wants, controllers.OperandSpeakers(v, o, named)...)
		}
	}
	return append(wants, d.finder.NodeSpeakers(v, o, finalizer, entry)...)
}

// remoteAgent returns the workload on a member that a cause on its hub is down to, or nil.
func remoteAgent(v model.View, cause *model.Cause) *model.Object {
	runs, _ := evidence.First[evidence.AgentRuns](cause)
	ref := cmp.Or(runs.Workload, cause.Subject)
	if ref.UID == "" || ref.Context == cause.Direct[0].Ref.Context {
		return nil
	}
	if agent, _ := read.Find(v, ref); agent != nil && controllers.IsWorkload(agent) {
		return agent
	}
	return nil
}

// controlPlaneLogs returns the log of a built-in finalizer's controller, where nothing else explains its Hold.
func controlPlaneLogs(v model.View, cause *model.Cause) []model.Log {
	if cause.Class() != model.Unexplained && cause.Class() != model.ControllerRunning {
		return nil
	}
	held := cause.Direct[0].Object
	speakers := controllers.StaticSpeakers(v.At(held.Context()), cause.Entry)
	if judge, found := evidence.First[evidence.JudgesDeletion](cause); found {
		// The garbage collector logs a refusal under the dependent's name.
		if dependent, _ := read.Find(v, judge.Object); dependent != nil {
			held = dependent
		}
	}
	return logsOf(speakers, held, []string{cause.Finalizer})
}

// driverLogs returns those of the plugins on a Pod's node that fail to tear it down, or have volumes to unmount.
func driverLogs(v model.View, cause *model.Cause) []model.Log {
	left, _ := evidence.First[evidence.LeftToUnmount](cause)
	down, _ := evidence.First[evidence.Plugin](cause)
	failing, _ := evidence.First[evidence.PluginRuns](cause)
	plugins := slices.Clone(left.Drivers)
	if named := cmp.Or(down.Name, failing.Name); named != "" {
		plugins = append(plugins, named)
	}
	pod := cause.Direct[0].Object
	v = v.At(pod.Context())
	var speakers []model.LogWant
	for _, driver := range slices.Compact(slices.Sorted(slices.Values(plugins))) {
		speakers = append(speakers, controllers.PluginSpeakers(v, driver, read.Pod.Assumed(v, pod).Spec.NodeName)...)
	}
	return logsOf(speakers, pod, []string{cause.Finalizer})
}

func logsOf(speakers []model.LogWant, about *model.Object, finalizers []string) []model.Log {
	var logs []model.Log
	for _, want := range speakers {
		log := model.Log{LogWant: want, About: about.Ref(), Finalizers: finalizers}
		if about.Deleting() {
			log.Since = about.Termination.Requested()
		}
		logs = append(logs, log)
	}
	return logs
}
