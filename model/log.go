package model

import (
	"errors"
	"time"
)

// LogWant is the end of one container's log.
type LogWant struct {
	Pod       Ref
	Container string
	// Previous asks for the run before the last restart.
	Previous bool
}

// LogRequest asks what the responsible controllers have logged about an object.
type LogRequest struct {
	Object Ref
	// AllLines keeps the lines about other objects too.
	AllLines bool
}

// Log is what one container has logged about an object. It may hold anything, so it is shown
// to whoever asked for it, and is never stored or exported.
type Log struct {
	LogWant
	About Ref
	// Dedicated says that the container works on that object alone, so that every line is about it.
	Dedicated bool
	// Finalizers names those that the container's workload removes.
	Finalizers []string
	// Since is when the deletion of that object was asked for, if it was.
	Since time.Time
	Lines []LogLine
	// Troubles are the lines which say that the controller as a whole does not work.
	Troubles []LogLine
	// Unnamed counts the errors since the deletion that have no field for an object, and may be about any.
	Unnamed int
	// Cut is the time of the first line that was read, if there are earlier ones.
	Cut time.Time
	// Err says why there are no lines.
	Err error
}

// LogLine is one entry of a log.
type LogLine struct {
	Time time.Time
	Text string
	// Error is what went wrong, without the fields that change from one try to the next. Most lines have none.
	Error string
	// Fatal says that the process ends with it.
	Fatal bool
	// Remark is the message of a line that is no error, and says that its controller waits, or leaves something be.
	Remark string
}

// The bounds of one read of a log.
const (
	LogTailLines = 2000
	LogMaxBytes  = 4 << 20
	LogTimeout   = 5 * time.Second
)

// ErrNoLogs is the answer of a Source that is no cluster.
var ErrNoLogs = errors.New("a dump holds no logs")
