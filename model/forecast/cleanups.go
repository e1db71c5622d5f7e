package forecast

import (
	"iter"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/graph"
	"github.com/limbo/limbo/model/read"
)

// settle lets the controllers act until none has anything left to do. That ends, since each change
// is a step towards gone.
func (w *world) settle() {
	for len(w.due) > 0 {
		round := w.due
		w.due = nil
		clear(w.isDue)
		clear(w.memos)
		for _, o := range round {
			w.acting = o.UID
			// A controller races the collector for an object's dependents, and is taken to win.
			w.cleanUp(o, byController)
			w.react(o)
			w.cleanUp(o, byCollector)
		}
	}
}

func (w *world) react(o *model.Object) {
	for _, system := range w.diagnoser.Systems {
		if s := w.states[o.ID()]; s != nil {
			system.React(w, s.Object, s.Gone)
		} else {
			system.React(w, o, false)
		}
	}
}

func byCollector(hold model.Hold) bool {
	return hold.Finalizer == model.FinalizerForeground || hold.Finalizer == model.FinalizerOrphan
}

func byController(hold model.Hold) bool { return !byCollector(hold) }

// cleanUp gives the controllers of some of an object's holds their turn.
func (w *world) cleanUp(o *model.Object, picked func(model.Hold) bool) {
	if o = w.Current(o); o == nil || !o.Deleting() {
		return
	}
	for _, hold := range read.Holds(w, o) {
		if !picked(hold) {
			continue
		}
		cleanup := w.diagnoser.Systems.Cleanup(w, o, hold)
		// A controller that could have finished before the Plan, and has not, is not taken to do so now.
		idle := cleanup.AskController && !w.justBecameDue(o)
		if idle || len(cleanup.Deletes) == 0 && !cleanup.Done {
			continue
		}
		obstacles := w.obstacles(o, hold)
		if !slices.ContainsFunc(obstacles, stopsController) {
			for _, next := range cleanup.Deletes {
				w.Delete(next, model.Background)
			}
		}
		if cleanup.Done && len(obstacles) == 0 {
			w.remove(o, hold)
		}
	}
}

// justBecameDue reports whether an object's deletion began in this forecast, or its grace period may have ended.
func (w *world) justBecameDue(o *model.Object) bool {
	s := w.states[o.ID()]
	return s != nil && (!s.before.Deleting() || s.before.Termination.Grace > 0)
}

// obstacles returns what is sure to keep a Hold from being released.
func (w *world) obstacles(o *model.Object, hold model.Hold) []model.Cause {
	if w.eventually {
		return nil
	}
	return slices.DeleteFunc(w.diagnoser.Obstacles(w, o, hold), func(c model.Cause) bool { return !c.Blocks() })
}

// stopsController is false of an obstacle that lets the cleanup run, and only refuses its last write.
func stopsController(obstacle model.Cause) bool {
	return obstacle.Class() != model.Webhook && obstacle.Class() != model.APIUnavailable
}

// finishWhatBegan lets the deletions that the Plan starts or helps along run to their end, the last on each
// chain first. A finalizer only puts off what an owner takes with it, and so does an object
// that was stuck before the Plan.
func (w *world) finishWhatBegan() {
	w.eventually = true
	for progress := true; progress; {
		progress = false
		touched := len(w.order)
		for _, s := range slices.Clone(w.order) {
			if !s.Gone && s.Object.Deleting() && (s.began() || s.target || s.awaited) {
				progress = w.advance(s) || progress
			}
		}
		w.settle()
		progress = progress || len(w.order) > touched || w.breakCycles()
	}
}

// advance releases each Hold that waits for no other object, and marks the objects that the others wait for.
func (w *world) advance(s *state) (progress bool) {
	w.acting = s.before.UID
	w.Revisit(s.Object)
	s.waitsFor = nil
	for _, hold := range read.Holds(w, s.Object) {
		cleanup := w.diagnoser.Systems.Cleanup(w, s.Object, hold)
		for _, next := range cleanup.Deletes {
			w.Delete(next, model.Background)
		}
		waiting := false
		for _, wait := range cleanup.Waits {
			if wait.On != nil {
				next := w.touch(wait.On)
				progress = progress || !next.awaited
				next.awaited = true
				s.waitsFor = append(s.waitsFor, next)
				waiting = true
			}
		}
		// The collector removes the orphan finalizer itself, once it has let the dependents go.
		if !waiting && hold.Finalizer != model.FinalizerOrphan {
			w.remove(s.Object, hold)
			progress = true
		}
	}
	return progress
}

// breakCycles ends the deletions that only wait for each other, as somebody will in the end.
func (w *world) breakCycles() (progress bool) {
	waitsFor := func(s *state) iter.Seq[*state] {
		if s.Gone {
			return slices.Values([]*state{})
		}
		return slices.Values(s.waitsFor)
	}
	for _, cycle := range graph.Cycles(w.order, waitsFor) {
		for _, s := range cycle {
			w.acting = s.before.UID
			for _, hold := range read.Holds(w, s.Object) {
				w.remove(s.Object, hold)
				progress = true
			}
		}
	}
	w.settle()
	return progress
}
