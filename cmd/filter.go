package cmd

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
)

// deletionFilter is the flags that narrow all deletions down to some.
type deletionFilter struct {
	olderThan time.Duration
	selector  string
	matcher   labels.Selector
}

func (f *deletionFilter) addFlags(command *cobra.Command) {
	durationFlag(command.Flags(), &f.olderThan, "older-than", 0,
		"Only the deletions that began this long ago, as in 1h or 1d")
	command.Flags().StringVarP(&f.selector, "selector", "l", "", "Only the objects that match this label selector")
}

// parse comes before admits.
func (f *deletionFilter) parse() (err error) {
	if f.olderThan < 0 {
		return errors.New("--older-than cannot be negative")
	}
	f.matcher, err = parseSelector(f.selector)
	return err
}

func (f *deletionFilter) narrows() bool { return f.olderThan > 0 || f.selector != "" }

func (f *deletionFilter) admits(o *model.Object, now time.Time) bool {
	isOld := o.Deleting() && now.Sub(o.Termination.Requested()) >= f.olderThan
	return (isOld || f.olderThan == 0) && f.matcher.Matches(o.Labels)
}
