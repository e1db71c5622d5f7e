package cmd

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/limbo/limbo/model"
)

// durationValue is a flag's duration, which may count days.
type durationValue time.Duration

func durationFlag(flags *pflag.FlagSet, into *time.Duration, name string, value time.Duration, usage string) {
	*into = value
	flags.Var((*durationValue)(into), name, usage)
}

func (*durationValue) Type() string { return "duration" }

// String gives 0 as pflag's help expects a default that is not worth showing.
func (d *durationValue) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *durationValue) Set(text string) error {
	parsed, err := model.ParseDuration(text)
	*d = durationValue(parsed)
	return err
}
