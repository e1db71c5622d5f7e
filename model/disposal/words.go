package disposal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model/naming"
)

var (
	// deletionWords name the occasion, in the name of a field.
	deletionWords = naming.NewSet(`delete deleted deletion destroy cleanup clean reclaim termination terminate removal
		remove finalize finalization teardown uninstall deprovision disposal retention prune`)
	// settingWords make a policy of such a field.
	settingWords = naming.NewSet("policy strategy behavior behaviour mode action on when")
	// occasionWords tie a switch to the object's deletion, as in dropOnDelete.
	occasionWords = naming.NewSet("on when upon after")

	keepVerbs   = naming.NewSet("preserve keep retain orphan skip prevent abandon leave")
	deleteVerbs = naming.NewSet("delete destroy drop purge wipe remove prune cleanup clean deprovision")

	// dataWords are what a switch may delete without naming the occasion, as in deleteClaim.
	dataWords = naming.NewSet("data pvc pvcs claim claims volume volumes storage database bucket")
	// wholeWords stand for all that an object has made.
	wholeWords = naming.NewSet("up resource resources external data pools object objects cr")

	keepValues = naming.NewSet(`orphan retain keep skip abandon preserve none never detach halt pause leave ignore
		no false do-not-terminate do-not-delete no-delete skip-delete detach-on-delete`)
	deleteValues = naming.NewSet("delete destroy wipe wipeout drop purge remove cleanup prune force cascade")

	// aboutOthers are the fields that hold another object's settings, or a remote API's.
	aboutOthers = regexp.MustCompile(`(?i)template|^(for|init)Provider$|^(values|workload|manifests?|patches)$|` +
		`^(sync|backup|update|upgrade|rollout)`)
	// policyAnnotation matches those of ACK, Config Connector, the Atlas operator and Azure Service Operator.
	policyAnnotation = regexp.MustCompile(`/((deletion|delete|reclaim|cleanup|reconcile)|\w+-resource)-policy$`)
)

func hasAny(words []string, set naming.Set) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// ofPolicy reads a field such as deletionPolicy or databaseReclaimPolicy, in any letter case.
func ofPolicy(words []string, value string) verdict {
	if !hasAny(words, deletionWords) || !hasAny(words, settingWords) || slices.Contains(words, "scaled") {
		return unsaid
	}
	return ofValue(value)
}

func ofValue(value string) verdict {
	const longest = 40
	switch words := naming.Words(value); {
	case len(value) > longest:
		return unsaid
	case keepValues[naming.Dashed(value)], len(words) > 0 && keepVerbs[words[0]] && len(words) <= 2:
		return keeps
	// Flux's MirrorPrune leaves the choice to another field.
	case hasAny(words, deleteValues) && !hasAny(words, negations):
		return deletes
	}
	return unsaid
}

var negations = naming.NewSet("no not never mirror")

// ofSwitch reads a field such as preserveOnDelete, dropOnDelete or prune.
func ofSwitch(words []string, on bool) verdict {
	if len(words) == 0 || slices.Contains(words, "protection") {
		return unsaid
	}
	verb, rest := words[0], words[1:]
	onDeletion := hasAny(rest, occasionWords) && hasAny(rest, deletionWords)
	switch {
	case keepVerbs[verb] && hasAny(rest, deletionWords):
		on = !on
	case deleteVerbs[verb] && (onDeletion || hasAny(rest, dataWords) || verb == "prune" && len(rest) == 0):
	default:
		return unsaid
	}
	if on {
		return deletes
	}
	return keeps
}

// isUnprotected is true of a switch such as deletionProtection that is off, which says that something is at stake.
// One that is on may as well hold the deletion as keep the thing.
func isUnprotected(words []string, on bool) bool {
	return !on && len(words) == 2 && deletionWords[words[0]] && strings.HasPrefix(words[1], "protect")
}

// ofManagementPolicies follows Crossplane, where the default of "*" leaves the choice to deletionPolicy.
// An empty list is a pause, and decides nothing.
func ofManagementPolicies(actions []any) verdict {
	has := func(action string) bool {
		return slices.ContainsFunc(actions, func(item any) bool { return strings.EqualFold(fmt.Sprint(item), action) })
	}
	switch {
	case len(actions) == 0 || has("*"):
		return unsaid
	case has("Delete"):
		return deletes
	}
	return keeps
}

func ofAnnotation(key, value string) verdict {
	if !policyAnnotation.MatchString(key) {
		return unsaid
	}
	return ofValue(value)
}

// isAboutTheWhole reports whether a field's name picks no part of what an object of a kind stands for.
func isAboutTheWhole(words []string, kind string) bool {
	ofKind := naming.Words(kind)
	return !slices.ContainsFunc(words, func(word string) bool {
		common := deletionWords[word] || settingWords[word] || occasionWords[word] || keepVerbs[word] || deleteVerbs[word]
		return !common && !wholeWords[word] && !slices.Contains(ofKind, word)
	})
}
