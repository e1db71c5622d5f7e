package narrate

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

var clues = map[evidence.Clue]string{
	evidence.ProviderLabel:       "it shares the label %s with the CRD",
	evidence.CatalogueName:       "the catalogue names %s as the owner",
	evidence.ManagerName:         "it has the name of field manager %s",
	evidence.ManagerLikeness:     "its name or labels resemble field manager %s",
	evidence.HoldsLease:          "Lease %s names one of its Pods as its holder",
	evidence.WordInName:          "its name has the project's word %q",
	evidence.WordInAccount:       "its account has the project's word %q",
	evidence.WordInImage:         "its image has the project's word %q",
	evidence.MayUpdate:           "a role lets its account update %s",
	evidence.WritesStatusOf:      "a role lets its account update the status of %s, in the finalizer's API group",
	evidence.SharesOwner:         "it and the CRD are both owned by %s",
	evidence.SharesRelease:       "it and the CRD were both installed with %s",
	evidence.RunsDriver:          "it runs the sidecars of CSI driver %s",
	evidence.NamedInFinalizer:    "the finalizer has its name, %s",
	evidence.WatchesItsLabels:    "it is the shard that watches %s",
	evidence.MayUpdateNothing:    "limbo finds no role that lets its account %s update anything",
	evidence.MayOnlyReport:       "its account may update the status of %s, and not the objects",
	evidence.HasOtherTypes:       "its roles name the API group, and do not let it update %s",
	evidence.NamedForKind:        "it is named for the kind, and may not update %s",
	evidence.NamedForWork:        "it may update the type, and its name has the finalizer's word %q",
	evidence.WatchesItsNamespace: "it is the copy that watches namespace %s",
	evidence.WordInNamespace:     "its namespace has the project's word %q",
}

func controllerObservation(piece model.Evidence) string {
	switch e := piece.(type) {
	case evidence.AddedBy:
		return "the finalizer was added by field manager " + strings.Join(e.Managers, ", ")
	case evidence.Catalogued:
		return phrase.Sentences("The catalogue gives the finalizer to "+e.Entry.Owner+".", e.Entry.Does())
	case evidence.NoMatch:
		return "no Deployment, StatefulSet, DaemonSet or live Lease matches " + e.Name +
			"; installing it again would run the pending cleanup"
	case evidence.NoHolder:
		return "no workload that could be it may update " + e.Resource
	case evidence.Holder:
		return e.Name + " may be it: it may update " + e.Resource
	case evidence.Access:
		return "it runs as " + e.Account.String() + ", and has to update " + e.Resource
	case evidence.AlsoLacks:
		if e.Resource == "" {
			return "its " + e.Account.String() + " does not exist"
		}
		return "its " + e.Account.String() + " may not update " + e.Resource
	case evidence.Trouble:
		return troubleText(e)
	case evidence.DownBeside:
		return "beside it, " + e.Workload.String() + " has no ready Pod"
	case evidence.EmptiedOwner:
		return "it names its owner " + e.Owner.String() + ", whose foreground deletion takes all else that it owns"
	case evidence.OnNode:
		if e.Finalizer != "" {
			return "the finalizer " + e.Finalizer + " has that name in it, which is formed as this cluster's node names are"
		}
		if e.DaemonSet.Name == "" {
			return e.Object.String() + " names that node, and the finalizer's field manager is called as a node's agent is"
		}
		return e.Object.String() + " names that node, and " + e.DaemonSet.String() + " may update it"
	case evidence.StartedFor:
		return "it was created for " + e.Object.String() + ", after that was deleted"
	case evidence.WatchesOnly:
		return e.Workload.String() + " is set to watch only " + phrase.Few(e.Namespaces)
	case evidence.Owns:
		return e.Dependent.String() + " names it as an owner"
	case evidence.Restored:
		return e.Object.String() + " was created after the controller last reported it missing"
	case evidence.Aside:
		return "that report says nothing of deleting, and may be about other work"
	case evidence.Mended:
		return mendedText(e) + "; it last reported: " + e.Error
	case evidence.Keeps:
		return e.Kept.String() + " has it down as its user"
	case evidence.LiveDependents:
		return e.Of.String() + " still owns " + phrase.Names(e.Dependents) + "; a controller that waits for what it " +
			"owns to go, and does not delete that, needs the Foreground policy"
	case evidence.DownOperand:
		return e.Of.String() + " owns " + operandText(e)
	case evidence.UnreadyTarget:
		return e.Of.String() + " names " + e.Target.String() + ", which has " + e.Condition.String()
	case evidence.WentWithNamespace:
		return e.Of.String() + " names " + phrase.Names(e.Secrets) + ", gone from a namespace that is being deleted"
	case evidence.OtherShard:
		return e.Workload.String() + " watches only objects that match " + e.Selector
	case evidence.UnderWay:
		return e.Of.String() + " has Ready=False (Deleting) and Synced=True"
	case evidence.NoSidecar:
		return "limbo finds no workload that runs the sidecars of CSI driver " + e.Driver
	case evidence.NoUser:
		return "limbo finds no reference to " + e.Of.String() + "; it reads none in annotations, or in other projects' types"
	case evidence.NoSuchUser:
		return "the cluster has no " + e.Kind
	case evidence.RemoteAgent:
		return "no workload here is " + e.Manager + ", and its project runs others, as a hub does"
	case evidence.Hosted:
		return e.By + " probably runs its controller, where limbo cannot see it"
	case evidence.StatusWritten:
		return "no workload fits, yet the status of " + e.Of.String() + " was written at " + e.At.Format(time.RFC3339)
	case evidence.PluginRuns:
		return "on that node, plugin " + e.Name + " belongs to " + e.Pod.String() + ", which is ready"
	case evidence.NewerLackIt:
		return "the finalizer is on none of those that were created later: " + phrase.Names(e.Newer)
	case evidence.OtherCopies:
		return phrase.Names(e.Workloads) + " may update the type in another namespace, and not in this one"
	case evidence.NeverReconciled:
		return "the finalizer came with the manifest of " + e.Of.String() + ", whose status nobody has written"
	case evidence.Vacancy:
		if e.Workload == "" {
			return e.Left.String() + " may update " + e.Resource + ", and nothing runs as it"
		}
		return e.Left.String() + " was last renewed at " + e.Renewed.UTC().Format(time.RFC3339) +
			", and no workload is called " + e.Workload + " now"
	case evidence.HelpersRemain:
		return "what is left of its project has other work: " + phrase.Names(e.Workloads)
	case evidence.AllPowerful:
		return phrase.Names(e.Workloads) + " may update the type"
	case evidence.Brake:
		return fmt.Sprintf("%s is %q", e.Setting, e.Value)
	case evidence.Sync:
		return "its sync is Running: " + cmp.Or(e.Message, "it has no message")
	case evidence.OwnPod:
		return e.Pod.String() + " is the controller's own, and its StatefulSet starts no other while it is there"
	case evidence.Standing:
		if e.Earlier {
			return "before its deletion, " + e.Of.String() + " already had " + e.Condition.String()
		}
		return e.Of.String() + " has " + e.Condition.String()
	case evidence.StatusMessage:
		return "the status of " + e.Of.String() + " says: " + e.Field.Value
	case evidence.UnfinishedPhase:
		return e.Of.String() + " is still in phase " + e.Phase
	case evidence.Plugin:
		return "the kubelet on " + e.Node + " needs " + e.Name + " to tear the Pod down"
	case evidence.Users:
		return e.Of.String() + " is named by " + phrase.Names(e.Users)
	case evidence.RefusedBy:
		return e.Configuration.String() + " refuses updates of it"
	case evidence.NoCreation:
		return "namespace " + e.Namespace + " is being deleted, so nothing can be created in it"
	case evidence.ReadyPods:
		return e.Workload.String() + " has " + phrase.Plural(e.Count, "ready Pod")
	case evidence.WorksUnready:
		return e.Pod.String() + " is not ready, but only for its container " + e.Container
	case evidence.NamespaceDeleting:
		return "namespace " + e.Name + " is being deleted: a controller that lived in it has gone with it"
	case evidence.Match:
		if e.Tied {
			return e.Workload.String() + " may be it: " + fmt.Sprintf(clues[e.Clue], e.Value)
		}
		return e.Workload.String() + ": " + fmt.Sprintf(clues[e.Clue], e.Value)
	case evidence.NoLeader:
		return e.Lease.String() + " has expired, and none of the controller's Pods has taken it"
	case evidence.LateLease:
		return e.Holder + " is late to renew " + e.Lease.String() + ", and no workload here has such a Pod"
	case evidence.Lease:
		if e.Renewed.IsZero() && e.JustReleased {
			return e.Lease.String() + " was released a moment ago"
		}
		if e.Renewed.IsZero() {
			return e.Lease.String() + " is being renewed"
		}
		return e.Lease.String() + " was last renewed at " + e.Renewed.UTC().Format(time.RFC3339)
	}
	return ""
}

func operandText(operand evidence.DownOperand) string {
	text := operand.Workload.String() + ", which has no ready Pod"
	if operand.Workload.Key().Kind == model.KindPod {
		text = operand.Workload.String() + ", which does not run"
	}
	if operand.Reason != "" {
		text += ": " + operand.Reason
	}
	return text
}

func troubleText(trouble evidence.Trouble) string {
	text := trouble.Of.String() + ": " + trouble.Reason
	if trouble.Container != "" {
		text += " in container " + trouble.Container
	}
	if trouble.Restarts > 0 {
		text += ", " + phrase.Plural(trouble.Restarts, "restart")
	}
	if trouble.Message != "" {
		text += ": " + trouble.Message
	}
	return text
}
