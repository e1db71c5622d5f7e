package logs

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

// ofTheProcess matches what Go, client-go and controller-runtime log when a controller cannot work at all.
var ofTheProcess = regexp.MustCompile(strings.Join([]string{
	`Observed a panic`, `Recovered from panic`, `^Exception in thread "main"`, `OutOfMemoryError`,
	`[Ff]ailed to (watch|list) \*`, `"Failed to watch"`, `(timed out waiting|[Ff]ailed to wait) for .*caches? to sync`,
	`if kind is a CRD`,
	`unable to (start|create) (manager|controller)`, `problem running manager`,
	`leader ?election lost`, `error retrieving resource lock`,
}, "|"))

// Troubles returns the entries which say that a controller crashes or, naming no object as the one being
// reconciled, that it cannot watch. They bear on every object that it holds.
func (log Entries) Troubles() []model.LogLine {
	var lines []model.LogLine
	for _, e := range log {
		if !e.Fatal && (!ofTheProcess.MatchString(e.Text) || e.reconciledName() != "") {
			continue
		}
		if e.Error == "" {
			e.Error = e.message
		}
		lines = append(lines, e.LogLine)
	}
	return lines
}

// standardLine is one of Go's own logger, and byServer one that its HTTP server writes there by itself.
var standardLine, byServer = regexp.MustCompile(`^\d{4}/\d\d/\d\d `), regexp.MustCompile(`\bhttp2?: `)

// ofMain matches the caller, the stack or Kubebuilder's logger of a line that a Go program's main function has written.
var ofMain = regexp.MustCompile(`\bmain\.(main|go)\b|\tsetup\t|\blogger\W+setup\b`)

// PartingWords returns the last entry of a run that has ended, if that is the failure on which it exited.
func (log Entries) PartingWords() []model.LogLine {
	if len(log) == 0 {
		return nil
	}
	last := log[len(log)-1]
	if last.mayBeOfLogFatal() {
		last.Error, last.Fatal = last.message, true
		return []model.LogLine{last.LogLine}
	}
	isOfMain := false
	for _, e := range slices.Backward(log) {
		isOfMain = isOfMain || ofMain.MatchString(e.Text)
		if e.isFrame() {
			continue
		}
		isOfAnObject := e.reconciledName() != "" || workItem.MatchString(e.Text)
		if e.Fatal || e.Error == "" || !isSevere(e.level) || !isOfMain || isOfAnObject {
			break
		}
		e.Fatal = true
		return []model.LogLine{e.LogLine}
	}
	return nil
}

// isFrame is true of the lines of a stack as zap writes it, which have a function or a file and no sentence.
func (e entry) isFrame() bool { return e.level == "" && !strings.Contains(e.Text, " ") }

func (e entry) mayBeOfLogFatal() bool {
	isStandard := e.level == "" && standardLine.MatchString(e.Text) && !byServer.MatchString(e.Text)
	return isStandard && !workItem.MatchString(e.Text) && tellsOfFailure(e.message)
}

// Unnamed counts the errors since a time that have no field for the object being reconciled.
func (log Entries) Unnamed(since time.Time) int {
	count := 0
	for _, e := range log {
		if e.Error != "" && !e.Time.Before(since) && e.reconciledName() == "" {
			count++
		}
	}
	return count
}
