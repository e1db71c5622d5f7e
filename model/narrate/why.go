package narrate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/logs"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/symptom"
)

// Described holds the conditions and events of the objects that ToDescribe returns.
type Described map[model.UID]model.Detail

// ToDescribe returns the object that a cause's first fix says to describe, or else one whose Events may bear on it.
func ToDescribe(cause *model.Cause) (model.Ref, bool) {
	if goesByNoReport(cause) && len(cause.Direct) > 0 {
		return cause.Direct[0].Ref, true
	}
	look := cause.Fixes[0].Look
	return look.Object, look.Verb == model.Describe && look.Object.UID != ""
}

// goesByNoReport is true of a controller that only runs, and of one whose finalizer is to be forced. A Warning that
// limbo has taken for somebody else's may be theirs.
func goesByNoReport(cause *model.Cause) bool {
	return cause.Reason == model.PodsReady || cause.Fixes[0].ID == model.FixForce
}

// Why tells all that is known of one deletion.
type Why struct {
	Report *model.Report
	Now    time.Time
	// Width is how much of each list is shown.
	Width int
	// Wide gives kubectl's commands in place of limbo's.
	Wide      bool
	Described Described
	Logged    Logged
	// Journal is newest first.
	Journal []model.JournalEntry
}

// Lines tells of a deletion: the causes that are given with their fixes, then its chain, then the evidence.
func (w Why) Lines(d *model.Deletion, causes []*model.Cause) []Line {
	r, shown := w.Report, causes[:min(len(causes), w.Width)]
	groups, told := w.remedies(shown)
	groups = append(groups, w.Logged.onTheWay(r, d, shown, w.Now))
	switch {
	case len(causes) > len(shown):
		groups = append(groups, []Line{Text(Dim.Say("It has " + phrase.Plural(len(causes)-len(shown), "more cause") + "."))})
	case len(causes) > 0 || d.Loading:
	case d.State == model.Queued:
		groups = append(groups, turn(r, d))
	default:
		groups = append(groups, []Line{Text(Dim.Say("It is moving: nothing is known to hold it up."))})
	}
	groups = append(groups,
		Chain{Report: r, Now: w.Now, Width: w.Width}.Lines(d),
		slices.Concat(Progress(r, w.Now, d, w.Journal), clusterCondition(r, d), Facts(r.FactsOf(d.Ref))),
		Queue(r, r.Queue(d.Ref)))
	for _, cause := range told {
		grounds := w.Grounds(cause)
		if len(told) > 1 && len(grounds) > 0 {
			grounds = slices.Insert(grounds, 0, Labelled(Dim.Say("About"), Strong.Say(Title(cause))))
		}
		groups = append(groups, grounds)
	}
	return Paragraphs(groups...)
}

// remedies gives the causes that differ only in their heading one Remedy. It returns those with Grounds of their own.
func (w Why) remedies(causes []*model.Cause) (groups [][]Line, told []*model.Cause) {
	for _, cause := range causes {
		remedy := w.Remedy(cause)
		heading, rest := remedy[0], remedy[1:]
		twin := slices.IndexFunc(groups, func(group []Line) bool { return endsWith(group, rest) })
		if twin < 0 {
			groups = append(groups, remedy)
		} else if !reflect.DeepEqual(groups[twin][0], heading) {
			groups[twin] = slices.Insert(groups[twin], len(groups[twin])-len(rest), heading)
		}
		hasItsSubject := func(other *model.Cause) bool { return other.Subject == cause.Subject }
		if twin < 0 || !slices.ContainsFunc(told, hasItsSubject) {
			told = append(told, cause)
		}
	}
	return groups, told
}

func endsWith(lines, end []Line) bool {
	return len(lines) > len(end) && reflect.DeepEqual(lines[len(lines)-len(end):], end)
}

func clusterCondition(r *model.Report, d *model.Deletion) []Line {
	for _, cluster := range r.Clusters {
		if c := cluster.Condition; cluster.Ref == d.Ref && c.Status != "" {
			return []Line{Labelled(Dim.Say("Deleting"), Plain.Say(c.Reason), Dim.Say("  "+c.Message))}
		}
	}
	return nil
}

// Remedy gives a cause, its fixes, and the error in its controller's log.
func (w Why) Remedy(cause *model.Cause) []Line {
	read := w.Logged.of(cause)
	heading, fixes := Heading(w.Report, cause).Spans, Fixes(w.Report, cause, w.Wide)
	if logged, explains := asLogged(read, cause); explains {
		heading = Heading(w.Report, withoutDisproved(cause)).Spans
		return slices.Concat(
			[]Line{Labelled(Warning.Say("Cause"), heading...)}, quote(read, logged.Reason, w.Now),
			Fixes(w.Report, logged, w.Wide))
	}
	if outweighs(read, cause) {
		const byLog = "its controller logs an error; go by that before the guess below, which it does not bear out"
		return slices.Concat(
			[]Line{Labelled(Warning.Say("Cause"), Plain.Say(byLog))}, quote(read, "", w.Now),
			[]Line{Labelled(Dim.Say("Guess"), heading...)}, fixes)
	}
	advised := cause.Reason
	if newest, _ := logs.Newest(read); isMended(newest, cause) {
		// That advice has been followed.
		advised = reasonOf(newest)
	}
	said := slices.Concat(quote(read, advised, w.Now), w.waitingEvent(cause))
	if len(said) == 0 {
		said = w.silence(cause, read)
	}
	return slices.Concat([]Line{Labelled(Warning.Say("Cause"), heading...)}, w.laterSuccess(cause), fixes, said)
}

// laterSuccess quotes a Normal Event which says that the deletion has got further since the last Warning.
func (w Why) laterSuccess(cause *model.Cause) []Line {
	if cause.Class() != model.ControllerError || len(cause.Evidence) == 0 {
		return nil
	}
	_, isWarning := cause.Evidence[0].(evidence.Event)
	events := NewestFirst(w.Described[cause.Subject.UID].Events)
	warned := slices.IndexFunc(events, func(event model.Notice) bool { return event.Warning })
	if !isWarning || warned < 1 || !symptom.SaysAccepted(events[0].Message) {
		return nil
	}
	if events[0].Last.Sub(events[warned].Last) <= 2*time.Second {
		return nil
	}
	about := Dim.Say("  " + phrase.Age(w.Now, events[0].Last) + " ago, with no Warning since: that error is probably over")
	return []Line{Labelled(Good.Say("Since"), Plain.Say(shortened(events[0].String())), about)}
}

// waitingEvent quotes the newest Event since the deletion in which a controller that only runs holds back.
// It is no Warning, and so has played no part in the diagnosis.
func (w Why) waitingEvent(cause *model.Cause) []Line {
	if cause.Reason != model.PodsReady || len(cause.Direct) == 0 {
		return nil
	}
	held := cause.Direct[0]
	for _, event := range NewestFirst(w.Described[held.Ref.UID].Events) {
		if !event.Warning && !event.Last.Before(held.Since) && symptom.HoldsBack(event.Message) {
			about := Dim.Say("  on " + held.Ref.String() + ", " + phrase.Age(w.Now, event.Last) + " ago")
			return []Line{Labelled(Dim.Say("Event"), Warning.Say(shortened(event.String())), about)}
		}
	}
	return nil
}

// Grounds gives a cause's evidence, and what kubectl describe would add.
func (w Why) Grounds(cause *model.Cause) []Line {
	lines := Evidence(w.Report, cause)
	if ref, describes := ToDescribe(cause); describes {
		detail, read := w.Described[ref.UID]
		if read && (!goesByNoReport(cause) || len(detail.Events) > 0) {
			lines = append(lines, w.status(ref, detail)...)
		}
	}
	return lines
}

func (w Why) status(ref model.Ref, detail model.Detail) []Line {
	const newest = 5
	var items []string
	for _, condition := range detail.Conditions {
		items = append(items, withoutRules(condition.String()))
	}
	for _, event := range NewestFirst(detail.Events)[:min(len(detail.Events), newest)] {
		items = append(items, fmt.Sprintf("%s ago: %s", phrase.Age(w.Now, event.Last), EventText(event)))
	}
	heading := "conditions and events of " + ref.String()
	if detail.EventsErr != nil {
		items = append(items, "its events could not be read: "+detail.EventsErr.Error())
	} else if len(items) == 0 && w.Report.Origin.Offline {
		// It may have had some that were not recorded.
		return nil
	} else if len(items) == 0 {
		heading = ref.String() + " has no conditions and no events"
	}
	return append([]Line{Labelled(Dim.Say("Status"), Dim.Say(heading))}, list(Span{}, Plain, items)...)
}

// NewestFirst returns events in the order in which they are shown.
func NewestFirst(events []model.Notice) []model.Notice {
	return slices.SortedStableFunc(slices.Values(events), func(a, b model.Notice) int { return b.Last.Compare(a.Last) })
}

// EventText gives an event, and says so if it is a warning.
func EventText(event model.Notice) string {
	if event.Warning {
		return "Warning " + withoutRules(event.String())
	}
	return event.String()
}

// Fixes gives a cause's first fix in full, and names the others. Wide adds the requests, as kubectl would send them.
func Fixes(r *model.Report, cause *model.Cause, wide bool) []Line {
	first := cause.Fixes[0]
	command := ShortCommand(r, cause, first)
	lines := textWithCommand(Good.Say("Fix"), FixText(cause, first), command)
	if wide && first.Runnable() {
		if long := fixCommand(r, cause, first); long != FixCommand(r, cause, first.ID) {
			lines = append(lines, Labelled(Span{}, Code.Say(long)))
		}
	}
	var others []string
	for _, fix := range cause.Fixes[1:] {
		others = append(others, string(fix.ID))
	}
	if len(others) > 0 {
		lines = append(lines, Labelled(Dim.Say("Or"), Dim.Say("other fixes: "+strings.Join(others, ", "))))
	}
	return lines
}

// Choices lists all of a cause's fixes, each with the command that runs it.
func Choices(r *model.Report, cause *model.Cause) []Line {
	lines := []Line{Heading(r, cause)}
	for _, fix := range cause.Fixes {
		lines = append(lines,
			Line{Lead: Plain.Say("  "), Spans: []Span{Good.Say(string(fix.ID) + ": "), Plain.Say(FixText(cause, fix))}},
			Line{Lead: Plain.Say("    "), Spans: []Span{Code.Say(ShortCommand(r, cause, fix))}},
		)
	}
	return lines
}

// Heading says on one line what a cause is.
func Heading(r *model.Report, cause *model.Cause) Line {
	line := Text(Strong.Say(Title(cause)+": "), Warning.Say(Summary(r, cause)), Dim.Say("  "+Judgement(cause)))
	if cause.Context != "" {
		line.Spans = append(line.Spans, Accent.Say("  in "+Place(r, cause.Context)))
	}
	return line
}

func textWithCommand(label Span, text, command string) []Line {
	lines := []Line{Labelled(label, Plain.Say(text))}
	const longestCommand = 4000
	if len(command) > longestCommand {
		folded := fmt.Sprintf("The command has %d characters, and is left out here. -o json has it.", len(command))
		return append(lines, Labelled(Span{}, Dim.Say(folded)))
	}
	if command != "" {
		lines = append(lines, Labelled(Span{}, Code.Say(command)))
	}
	return lines
}

// Standing says on one line how a deletion is doing.
func Standing(r *model.Report, d *model.Deletion) Line {
	line := Text(Strong.Say(d.Ref.String()), Plain.Say(" is "), State(d))
	if d.State != model.Queued {
		line.Spans = append(line.Spans, Plain.Say("; its deletion began "+phrase.Age(r.Now, d.Since)+" ago"))
	}
	return line
}
