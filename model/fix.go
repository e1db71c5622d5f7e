package model

// FixID names a fix. It stays the same from release to release.
type FixID string

// The fixes that are advice: limbo cannot carry them out.
const (
	FixWait      FixID = "wait"
	FixInspect   FixID = "inspect"
	FixReadLog   FixID = "read-log"
	FixRestore   FixID = "restore"
	FixReinstall FixID = "reinstall"
	FixRetain    FixID = "retain"
	FixUninstall FixID = "uninstall"
)

// The fixes that restore normal working.
const (
	FixStart   FixID = "start"
	FixRestart FixID = "restart"
	FixUnpause FixID = "unpause"
)

// The fixes that run only when they are asked for by name.
const (
	FixFailOpen          FixID = "fail-open"
	FixFailClosed        FixID = "fail-closed"
	FixDeleteWebhook     FixID = "delete-webhook"
	FixDeleteAPIService  FixID = "delete-apiservice"
	FixDisableConversion FixID = "disable-conversion"
	FixStopUser          FixID = "stop-user"
	FixOutOfService      FixID = "out-of-service"
	FixInService         FixID = "in-service"
	FixForceDelete       FixID = "force-delete"
	FixCreateNamespace   FixID = "create-namespace"
	FixCreateCluster     FixID = "create-cluster"
	FixBackground        FixID = "background"
	FixRemoveOwner       FixID = "remove-owner"
	FixRemoveLabel       FixID = "remove-label"
	FixRemoveParent      FixID = "remove-parent"
	FixSkipHook          FixID = "skip-hook"
	FixSkipDrain         FixID = "skip-drain"
	FixSkipDetach        FixID = "skip-detach"
	FixWake              FixID = "wake"
	FixNoPreserve        FixID = "no-preserve"
	FixAbandon           FixID = "abandon"
	FixDelete            FixID = "delete"
	FixForce             FixID = "force"
)

// Restores reports whether the fix only restores normal working, and so may run without being named.
func (id FixID) Restores() bool { return id == FixStart || id == FixRestart || id == FixUnpause }

// Level is the least confirmation that the fix needs. Its forecast may call for more.
func (id FixID) Level() Level {
	switch id {
	case FixOutOfService, FixDisableConversion, FixSkipHook, FixSkipDrain, FixSkipDetach, FixNoPreserve, FixAbandon:
		return Harmful
	case FixFailOpen, FixDeleteWebhook, FixDeleteAPIService, FixStopUser, FixRemoveParent:
		return Wide
	default:
		return Ordinary
	}
}

// Fix is one way past a Cause: either tasks that limbo can run, or advice with something to look at.
type Fix struct {
	ID    FixID
	Tasks []Task
	// Stages, if there are any, order the Tasks.
	Stages []PlanStage
	Look   Look
	// Checked says that limbo has seen for itself that the harm which goes with the ID cannot come about.
	Checked bool
}

// Level is the least confirmation that the fix needs. Its forecast may call for more.
func (f Fix) Level() Level {
	if f.Checked {
		return Ordinary
	}
	return f.ID.Level()
}

// Runnable reports whether limbo can carry the fix out.
func (f Fix) Runnable() bool { return len(f.Tasks) > 0 }

// NewFix is a fix of one task, which is named for the object of its last step.
func NewFix(id FixID, steps ...Step) Fix {
	return Fix{ID: id, Tasks: []Task{{Ref: steps[len(steps)-1].Ref, Steps: steps}}}
}

// DeleteFix deletes each of some objects, with the policy that is in force for it.
func DeleteFix(objects ...*Object) Fix {
	fix := Fix{ID: FixDelete}
	for _, o := range objects {
		fix.Tasks = append(fix.Tasks, Task{Ref: o.Ref(), Steps: []Step{DeleteStep(o, o.Policy())}})
	}
	return fix
}

// Advice is a fix that the user has to carry out, starting with a look at an object.
func Advice(id FixID, verb LookVerb, object Ref) Fix {
	return Fix{ID: id, Look: Look{Verb: verb, Object: object}}
}

// Look is the command that goes with advice.
type Look struct {
	Verb   LookVerb
	Object Ref
	// Resource and Label say what LookAtList lists.
	Resource, Label string
}

// LookVerb is what a Look does.
type LookVerb int

// The looks. All but the last only read.
const (
	// Describe shows conditions and events, which limbo can show too.
	Describe LookVerb = iota + 1
	LookAtManifest
	// LookAtLog shows what the controllers that hold the Object have logged about it.
	LookAtLog
	LookAtList
	// LookAtPods lists the Pods on a Node.
	LookAtPods
	WaitUntilGone
	// HelmUninstall is for an Object that names a release.
	HelmUninstall
)

// FixChoice picks one fix of one cause.
type FixChoice struct {
	Cause string `json:"cause"`
	Fix   FixID  `json:"fix"`
}
