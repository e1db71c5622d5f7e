package model

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"
)

// Action is what the user asked for.
type Action string

// The actions.
const (
	ActionDelete   Action = "delete"
	ActionFinalize Action = "finalize"
	// ActionPolicy changes a running deletion, or preserves. It never starts a deletion.
	ActionPolicy   Action = "policy"
	ActionPriority Action = "priority"
	// ActionSweep deletes those of its targets that are still sweepable orphans.
	ActionSweep Action = "sweep"
	// ActionFix runs fixes of causes that hold its targets. The writes may go to other objects.
	ActionFix Action = "fix"
	// ActionUndo reverses what it can of a journal entry.
	ActionUndo Action = "undo"
	// ActionTeardown deletes in stages, each object before all that its cleanup needs.
	ActionTeardown Action = "teardown"
)

// Intent is a request for a Plan. What it leaves empty, the planner chooses.
type Intent struct {
	Action Action `json:"action"`
	// Targets are pinned by their UIDs.
	Targets []Ref `json:"targets"`
	// Context is the Label of the Origin to plan from, where several are open and the Targets do not say.
	Context string `json:"-"`
	Policy  Policy `json:"policy,omitempty"`
	// Preserve asks to keep, or not to keep, what the targets created on other clusters.
	Preserve      *bool       `json:"preserve,omitempty"`
	GraceSeconds  *int64      `json:"gracePeriodSeconds,omitempty"`
	Finalizer     string      `json:"finalizer,omitempty"`
	AllFinalizers bool        `json:"allFinalizers,omitempty"`
	Priority      *int        `json:"priority,omitempty"`
	Fixes         []FixChoice `json:"fixes,omitempty"`
	// Undo is the ID of a journal entry.
	Undo string `json:"undo,omitempty"`
	// Except lists the objects whose tasks the dry run refused.
	Except []Ref `json:"except,omitempty"`
	// IncludeDependents has a teardown also delete what is outside its targets, and needs them.
	IncludeDependents bool `json:"includeDependents,omitempty"`
	// Timeout bounds each wait for a controller. With none, a stage is waited for until it is stuck.
	Timeout time.Duration `json:"-"`
	// Patient has a stage waited for until it has gone, so that it can be fixed meanwhile.
	Patient bool `json:"-"`
	// Arguments is how a command line named the Targets, where that was not one by one.
	Arguments []string `json:"-"`
}

// Level is how much confirmation a Plan needs.
type Level int

// The levels.
const (
	Ordinary Level = iota
	Wide
	Harmful
)

func (l Level) String() string { return [...]string{"ordinary", "wide", "harmful"}[l] }

// MarshalText writes the level by name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// Note is something to read before confirming. It raises the Plan to its Level.
type Note struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
	// Better is what to do instead. The Plan offers that of its gravest Note.
	Better *Offer `json:"-"`
}

// DryRun is the server's verdict on a Plan.
type DryRun string

// The verdicts.
const (
	DryRunAccepted DryRun = "accepted"
	DryRunPartly   DryRun = "partly refused"
	DryRunRefused  DryRun = "refused"
	DryRunNotRun   DryRun = "not run"
)

// Plan is a write, as data: what will be sent, and what follows from it.
type Plan struct {
	Intent  Intent `json:"intent"`
	Title   string `json:"title"`
	Context string `json:"context,omitempty"`
	Server  string `json:"server,omitempty"`
	// Member is set where the Plan writes to a member, and not to its hub.
	Member *Member `json:"member,omitempty"`
	// Origin is that of the one cluster which is written to.
	Origin Origin `json:"-"`
	// Tasks run side by side: all at once, or one of the Stages at a time.
	Tasks  []Task      `json:"tasks"`
	Stages []PlanStage `json:"stages,omitempty"`
	// Guard says why limbo sends nothing of the Plan.
	Guard string `json:"guard,omitempty"`
	// Skipped holds the result for each target that needs no write, or may not have one.
	Skipped  []Outcome `json:"skipped"`
	Forecast Forecast  `json:"forecast"`
	Level    Level     `json:"level"`
	Notes    []Note    `json:"notes"`
	// Better is a less harmful way to the same end.
	Better *Offer `json:"better,omitempty"`
	DryRun DryRun `json:"dryRun"`

	// Choices are the variants of the Intent that make sense for these targets.
	Choices []Choice `json:"-"`
}

// Task is the steps for one target, in order. A failure stops the task.
type Task struct {
	Ref   Ref    `json:"object"`
	Steps []Step `json:"steps"`
	// Refusal is what the dry run met. A refused task is never sent.
	Refusal string `json:"refusal,omitempty"`
}

// Offer is an action to take in place of a Plan. It has an Intent when limbo can take it.
type Offer struct {
	Text    string  `json:"text"`
	Command string  `json:"command,omitempty"`
	Intent  *Intent `json:"intent,omitempty"`
}

// Choice is a variant of an Intent.
type Choice struct {
	Label  string
	Intent Intent
	// Chosen marks the variant that the Plan is for.
	Chosen bool
}

// Steps returns the steps of every task.
func (p *Plan) Steps() []Step {
	steps := make([]Step, 0, len(p.Tasks))
	for _, task := range p.Tasks {
		steps = append(steps, task.Steps...)
	}
	return steps
}

// StepsOf yields the steps that have one verb.
func (p *Plan) StepsOf(verb Verb) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for _, task := range p.Tasks {
			for i := range task.Steps {
				if task.Steps[i].Verb == verb && !yield(task.Steps[i]) {
					return
				}
			}
		}
	}
}

// Reconfigured returns the objects in which the steps set something other than metadata, each once. A Plan that only
// puts back what was there has none.
func (p *Plan) Reconfigured() []*Object {
	putsBack := func(choice FixChoice) bool { return choice.Fix == FixFailClosed }
	if p.Intent.Action == ActionUndo || slices.ContainsFunc(p.Intent.Fixes, putsBack) {
		return nil
	}
	var objects []*Object
	for step := range p.StepsOf(VerbPatch) {
		if step.Field.Path[0] != "metadata" && !slices.Contains(objects, step.Object) {
			objects = append(objects, step.Object)
		}
	}
	return objects
}

// Setting returns the first value that the steps give to a field, or await there, by object.
func (p *Plan) Setting(path ...string) map[UID]Field {
	values := map[UID]Field{}
	for _, task := range slices.Backward(p.Tasks) {
		for _, step := range slices.Backward(task.Steps) {
			if step.Field.Is(path...) {
				values[step.Ref.UID] = step.Field
			}
		}
	}
	return values
}

// Instead offers the Plan's Intent with one thing changed.
func (p *Plan) Instead(text string, change func(*Intent)) *Offer {
	intent := p.Intent
	change(&intent)
	return &Offer{Text: text, Intent: &intent}
}

// Runnable reports whether confirming the Plan would send anything, or follow its stages.
func (p *Plan) Runnable() bool {
	sends := slices.ContainsFunc(p.Tasks, func(task Task) bool { return task.Refusal == "" })
	return p.Guard == "" && (sends || len(p.Stages) > 0)
}

// Refusals returns the outcome of each task that the dry run refused.
func (p *Plan) Refusals() []Outcome {
	var outcomes []Outcome
	for _, task := range p.Tasks {
		if task.Refusal != "" {
			outcomes = append(outcomes, Outcome{Ref: task.Ref, Result: ResultRefused, Detail: task.Refusal})
		}
	}
	return outcomes
}

// Exceeds reports whether the Plan has a step, a victim on any cluster or a level that confirmed did not.
func (p *Plan) Exceeds(confirmed *Plan) bool {
	if p.Guard != "" || p.Server != confirmed.Server && p.Runnable() {
		return true
	}
	if p.Intent.Action == ActionTeardown {
		return p.Level > confirmed.Level || len(p.Newcomers(confirmed)) > 0
	}
	known := map[string]bool{}
	for _, step := range confirmed.Steps() {
		for _, part := range step.Parts() {
			known[part] = true
		}
	}
	for _, step := range p.Steps() {
		if slices.ContainsFunc(step.Parts(), func(part string) bool { return !known[part] }) {
			return true
		}
	}
	remote := map[RemotePlace]bool{}
	for _, effect := range confirmed.Forecast.Remote {
		remote[effect.Place()] = effect.Fate == FateDeleted
	}
	for _, effect := range p.Forecast.Remote {
		if effect.Fate == FateDeleted && !remote[effect.Place()] {
			return true
		}
	}
	victims := map[ID]bool{}
	for _, effect := range confirmed.Forecast.Victims() {
		victims[effect.Ref.ID()] = true
	}
	isNew := func(effect Effect) bool { return !victims[effect.Ref.ID()] }
	return p.Level > confirmed.Level || slices.ContainsFunc(p.Forecast.Victims(), isNew)
}

// ParsePriority reads a cleanup priority.
func ParsePriority(text string) (int, error) {
	priority, err := strconv.Atoi(text)
	if err != nil || priority < 0 || priority > 100 {
		return 0, fmt.Errorf("a cleanup priority is a whole number from 0 to 100, not %q", text)
	}
	return priority, nil
}
