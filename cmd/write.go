package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/shell"
)

// writeOptions are the flags that every write takes.
type writeOptions struct {
	dryRun         dryRunFlag
	yes, allowHarm bool
	// wait follows the targets until they are gone.
	wait bool
}

func (o *writeOptions) addFlags(command *cobra.Command) {
	const dryRunUsage = "Print the plan, with the server's verdict, and change nothing"
	command.Flags().VarPF(&o.dryRun, "dry-run", "", dryRunUsage).NoOptDefVal = "true"
	command.Flags().BoolVar(&o.yes, "yes", false, "Do not ask")
	command.Flags().BoolVar(&o.allowHarm, "allow-harm", false, "Go ahead with a plan that is harmful")
}

// dryRunFlag is a bool that also takes kubectl's spellings.
type dryRunFlag bool

func (f *dryRunFlag) String() string { return fmt.Sprint(*f) }
func (*dryRunFlag) Type() string     { return "bool" }

func (f *dryRunFlag) Set(text string) error {
	if !slices.Contains([]string{"true", "server", "false", "none"}, text) {
		return errors.New("limbo's dry run always asks the server: write --dry-run, or --dry-run=server")
	}
	*f = text == "true" || text == "server"
	return nil
}

// mayWrite refuses early what no Plan could make acceptable.
func (a *app) mayWrite(options writeOptions) error {
	switch {
	case bool(options.dryRun):
		return nil
	case a.readOnly:
		return guarded("refused: %v", model.ErrReadOnly)
	case a.offline():
		return guarded("a dump cannot be written to: add --dry-run, or rehearse in the dashboard")
	}
	return nil
}

// writeResult is what a write prints as JSON.
type writeResult struct {
	Plan     *model.Plan     `json:"plan"`
	Outcomes []model.Outcome `json:"outcomes"`
	// Entry is the ID in the journal, once something has been sent.
	Entry string `json:"entry,omitempty"`
	// Stuck is the diagnosis of the stage at which a teardown ended.
	Stuck *narrate.Document `json:"stuck,omitempty"`
}

// write is the one way from an Intent to its outcomes: plan, show, confirm, apply.
func (a *app) write(ctx context.Context, monitor model.Monitor, intent model.Intent, options writeOptions) error {
	plan, err := monitor.Plan(ctx, intent)
	if err != nil {
		return err
	}
	result := writeResult{Plan: plan, Outcomes: []model.Outcome{}}
	if len(plan.Tasks)+len(plan.Skipped)+len(plan.Stages) == 0 && plan.Guard == "" {
		a.remark("Nothing matches, so there is nothing to do.")
	} else {
		err = a.carryOut(ctx, monitor, &result, options)
	}
	if a.output.structured() {
		slices.SortStableFunc(result.Outcomes, model.FailuresFirst)
		return cmp.Or(a.encode(result), err)
	}
	return err
}

func (a *app) carryOut(ctx context.Context, monitor model.Monitor, result *writeResult, options writeOptions) error {
	const replans = 3
	for attempt := 1; ; attempt++ {
		plan := result.Plan
		if err := a.showPlan(ctx, monitor, plan, options); err != nil {
			return err
		}
		if plan.Guard != "" && len(plan.Refusals()) == 0 {
			return guarded("refused: %s", plan.Guard)
		}
		if !plan.Runnable() || bool(options.dryRun) {
			unsent := slices.Concat(plan.Skipped, plan.Refusals())
			if !options.dryRun {
				result.Outcomes = append(result.Outcomes, unsent...)
			}
			return verdict(unsent)
		}
		if err := a.confirm(ctx, plan, options); err != nil {
			return err
		}
		err := a.apply(ctx, monitor, result)
		var grew *model.PlanGrewError
		switch {
		case errors.As(err, &grew) && grew.Begun && options.yes:
			// What appeared on the way was not there when --yes was given.
			result.Plan = grew.Plan
			return cmp.Or(a.showPlan(ctx, monitor, grew.Plan, options),
				guarded("%v; run it again to confirm that", err))
		case grew != nil && attempt < replans:
			a.remark("limbo: " + err.Error())
			result.Plan = grew.Plan
			continue
		case err != nil:
			return err
		}
		a.offerUndo(result)
		if err := verdict(result.Outcomes); err != nil || !options.wait {
			return err
		}
		return a.waitUntilGone(ctx, monitor, result)
	}
}

// apply sends a confirmed Plan, and returns once each of its outcomes is in the journal.
func (a *app) apply(ctx context.Context, monitor model.Monitor, result *writeResult) error {
	// With nobody listening for it, a write to a closed pipe would end the process in mid-plan.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	defer signal.Stop(closedPipe)

	a.endsByItself.Store(true)
	run, err := monitor.Apply(ctx, result.Plan)
	if err != nil {
		return err
	}
	result.Entry = run.Entry
	if run.Progress != nil {
		result.Outcomes = append(result.Outcomes, a.followStages(result.Plan, run)...)
		if err := run.Err(); err != nil {
			return a.stageVerdict(ctx, monitor, result, err)
		}
		return nil
	}
	result.Outcomes = a.collect(result.Plan, run.Outcomes)
	if err := run.Err(); err != nil {
		return exitError{exitFailed, fmt.Sprintf("%v. %s", err, narrate.Deliveries(result.Outcomes))}
	}
	return nil
}

// showPlan keeps out of JSON's way, unless someone has to be asked.
func (a *app) showPlan(ctx context.Context, monitor model.Monitor, plan *model.Plan, options writeOptions) error {
	to := a.Out
	if a.output.structured() {
		if to = a.Err; options.yes || bool(options.dryRun) || !isTerminal(a.In) {
			return nil
		}
	}
	heading := append([]narrate.Line{narrate.Text(narrate.Strong.Say(plan.Title))}, narrate.Where(plan)...)
	var logged []narrate.Line
	if ref, forces := narrate.ToForce(plan); forces && !options.yes {
		logged = narrate.BeforeForce(plan, a.logsToQuote(ctx, monitor, nil, []model.Ref{ref})[ref.UID])
	}
	return a.print(to, narrate.Paragraphs(heading, logged, narrate.Plan(plan))...)
}

func (a *app) confirm(ctx context.Context, plan *model.Plan, options writeOptions) error {
	switch {
	case plan.Level == model.Harmful && !options.allowHarm:
		return guarded("refused, since this is harmful: %s Add --allow-harm to go ahead all the same.", plan.Notes[0].Text)
	case options.yes:
		return nil
	case !isTerminal(a.In):
		return guarded("refused: there is no terminal to ask at; add --yes, or --dry-run")
	}
	a.endsByItself.Store(true)
	expected := cmp.Or(narrate.Passphrase(plan), "yes")
	fmt.Fprintf(a.Err, "\nType %s to do this in %s: ", expected, phrase.Clean(narrate.Destination(plan)))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.In).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case answer := <-typed:
		if answer == expected ||
			plan.Level == model.Ordinary && (strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")) {
			return nil
		}
	case <-ctx.Done():
	}
	return guarded("not confirmed; nothing was sent")
}

// collect prints the outcome of one object. Of several, it prints a bar on a terminal, those that did not go well,
// and a summary.
func (a *app) collect(plan *model.Plan, outcomes <-chan model.Outcome) []model.Outcome {
	all, total := []model.Outcome{}, len(plan.Tasks)+len(plan.Skipped)
	a.show(narrate.Line{})
	for outcome := range outcomes {
		all = append(all, outcome)
		if total == 1 || !outcome.Result.OK() {
			a.showProgress("")
			a.show(narrate.Outcome(outcome)...)
		}
		if total > 1 {
			bar := narrate.Text(narrate.Bar(min(len(all), total), total, 30)...)
			a.showProgress(fmt.Sprintf("%s %d of %d", bar, len(all), total))
		}
	}
	if a.showProgress(""); total > 1 {
		a.show(narrate.Text(narrate.Strong.Say(narrate.Results(all))))
		a.show(narrate.Remaining(all)...)
	}
	return all
}

func (a *app) offerUndo(result *writeResult) {
	reversible := slices.ContainsFunc(result.Plan.Steps(), model.Step.Reversible)
	if result.Plan.Intent.Action == model.ActionFix && result.Entry != "" && reversible && !a.output.structured() {
		a.remark("To undo this: " + shell.For(result.Plan.Origin).Limbo("undo", result.Entry))
	}
}

// verdict gives the exit code for some outcomes: a failure before a timeout, and that before a guard.
func verdict(outcomes []model.Outcome) error {
	var worst *exitError
	for _, outcome := range outcomes {
		code := exitFailed
		switch outcome.Result {
		case model.ResultTimedOut:
			code = exitStuck
		case model.ResultGuarded:
			code = exitGuarded
		}
		if !outcome.Result.OK() && (worst == nil || code < worst.code) {
			worst = &exitError{code, outcome.String()}
		}
	}
	if worst == nil {
		return nil
	}
	return *worst
}
