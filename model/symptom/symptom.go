// Package symptom sorts a controller's error into the kinds that call for different advice.
package symptom

import (
	"regexp"
	"strings"

	"github.com/limbo/limbo/model"
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// signs are tried in order, since an error often has the words of a later kind too.
var signs = []struct {
	reason  model.Reason
	pattern *regexp.Regexp
}{
	{model.CleanupDenied, anyOf(`admission webhook \\*"[^"]+" denied`, `ValidatingAdmissionPolicy '[^']+'.* denied`)},
	{model.CreationRefused, anyOf(`unable to create new content in namespace`)},
	{model.FinalizerRefused, anyOf(`no new finalizers can be added`)},
	{model.KindNotServed, anyOf(`no matches for kind \\*"`, `list of server APIs: .*could not find the requested`)},
	{model.CleanupForbidden, anyOf(`is forbidden: User \\*"[^"]+" cannot`)},
	// This lock is the Lease of a leader election.
	{model.CleanupFailed, anyOf(`retrieving resource lock`)},
	{model.DeletionProtected, anyOf(
		`(delet(e|ion)|termination|destroy)[ _.-]?protect`, `protected (from|against) (delet|terminat)`,
		`prevent[ _]?destroy`, `ScopeLocked`, `disableApiTermination`, `(object|resource|delete) lock`,
		`\bis protected\b`, `retentionPolicyNotMet`, `subject to .{0,20}retention`, `under (a )?legal hold`,
		`retention (policy|period) is (still )?in effect`,
		`\blien\b`, `scope\(s\) are locked`, `\b(instance|server|volume) (\S+ )?is locked`,
	)},
	{model.Throttled, anyOf(
		`Throttl(ing|ed)`, `rate[ _-]?limit(ed|[ _]?exceeded| reached| token)`, `exceeded (\w+ ){0,2}rate limit`,
		`rate exceeded`, `RequestLimitExceeded`, `Too ?Many ?Requests`, `(?-i:SlowDown)`,
		`(status|code|error|http)\W{0,3}429\b`, `requests too quickly`,
		`quota exceeded for .{0,80}\bper (minute|second)`,
	)},
	// These only sound like the next two. Some clouds answer 403 when a quota is used up.
	{model.CleanupFailed, anyOf(`quota\b.*\bexceeded`, `Quota_?Exceeded`, `exceeded quota`, `address already in use`)},
	// Some give one answer for what the caller may not see and for what is not there.
	{model.CleanupFailed, anyOf(`(?-i:OrNotFound)`, `\bor (\w+ ){0,2}not (found|exist)`, `not (found|exist),? or\b`)},
	{model.CredentialsRefused, anyOf(
		`Unauthori[sz]ed`, `Unauthenticated`, `Access ?Denied`, `AuthFailure`, `Authorization ?(Failed|Violation)`,
		`authentication fail`, `not authori[sz]ed`, `Invalid(ClientTokenId|AccessKeyId)`, `Expired ?Token`,
		`invalid[_ ](grant|client|credentials|(access |auth |api )?token|api key)`, `bad credentials`,
		`(incorrect|invalid) (user ?name( or |/)(password|token)|password)`, `\bgot 40[13]\b`,
		`SignatureDoesNotMatch`, `NoCredentialProviders`, `(api key|token|credentials?) (has been|was|is) revoked`,
		`(token|credentials?) (has |have |is |are )?(expired|invalid)`, `Permission_?Denied`, `AADSTS\d+`,
		`(status|code|error|http)\W{0,3}40[13]\b`, `\b403 Forbidden`, `permission to .{1,40} denied`,
		`permission denied (to|for|on) `, `InvalidIdentityToken`, `WRONGPASS`, `\]\[40[13]\]`,
	)},
	{model.StillInUse, anyOf(
		`DependencyViolation`, `DeleteConflict`, `(?-i:InUse)`, `\bin[ -]use\b`, `not ?empty`,
		`(delete|remove) (an? )?non[ -]?empty`,
		`being (used|accessed) by`, `\b(is|are) being used to`,
		`has (\d+ )?(dependent|dependenc|active|attached|children)`, `still (attached|referenced|used|has|contains)`,
		`objects depend on it`, `\bremaining ((resources|dependents):|\w+s: \[\w)`,
		`\b(remove|delete) (the|all|its|their) (\w+ )?\w+s first\b`,
		`(has|blocked ?by) ?depend[ae]nts`, `(is|are) (referenced (by|in)|used by)`,
		`until (\w+ )?dependents`, `(nested|child) resources exist`, `still (running a|members of)`,
		`usages? still exists?`, `\bcontains (\w+ )?(images|objects|snapshots|records|volumes|repositories)`,
		`(referenc(es|ing)|(still|\w+s) reference) it\b`, `(deleted|removed) because it (still )?contains`,
		`because it (still )?(has|holds) (\w+ )?(messages|consumers|subscribers)`,
	)},
	{model.EndpointUnreachable, anyOf(
		`connection refused`, `no such host`, `no route to host`, `i/o timeout`, `network is unreachable`,
		`503 Service Unavailable`, `502 Bad Gateway`, `(status|code)\W{0,3}50[23]\b`,
		`no servers available`, `is not responding`,
		`UnknownHostException`, `failed calling webhook`, `conversion webhook for .* failed`, `: not connected\b`,
	)},
	// These tell only where no reason follows them.
	{model.CredentialsRefused, anyOf(`(unable|failed) to authenticate`)},
	{model.StillInUse, anyOf(`\bis attached\b`)},
	{model.DeletionProtected, anyOf(`deletion (is )?(disabled|not allowed)`)},
}

// Of returns the reason that an error's words point to, or CleanupFailed. kind is that of the object being deleted.
func Of(text, kind string) model.Reason {
	for _, sign := range signs {
		if sign.pattern.MatchString(text) {
			return sign.reason
		}
	}
	switch {
	case lacksAnObject(text, kind):
		return model.ObjectNotFound
	case isAlreadyGone(text, kind):
		return model.AlreadyGone
	}
	return model.CleanupFailed
}

var (
	failure  = anyOf(`error|fail|denied|forbidden|cannot|could not|unable|blocked|timeout|exception`)
	harmless = anyOf(`fail-?(over|safe)|\b(0|no|zero|without) (error|failure)s?`)
)

// SoundsFailed reports whether a text has one of the words for a failure.
func SoundsFailed(text string) bool { return failure.MatchString(harmless.ReplaceAllString(text, "")) }

// IsError is also true of a text that has no such word, and is of one of the kinds.
func IsError(text string) bool {
	return SoundsFailed(text) || Of(text, "") != model.CleanupFailed || cloudCode.MatchString(text)
}

var errorOpening = anyOf(`^(\w+ )?(unable to|failed to|failed:|cannot|could not) `)

// OpensAsError reports whether a text starts as a wrapped error does, so that it is one in a field of any name.
func OpensAsError(text string) bool { return errorOpening.MatchString(text) }

// FailsOnWebhook reports whether an error is the API server's, for an admission webhook that it could not call.
func FailsOnWebhook(text string) bool { return strings.Contains(text, "failed calling webhook") }

// aggregate matches how apimachinery, errors.Join and the multierror libraries put several errors into one.
var aggregate = regexp.MustCompile(`\[.*, |\n|; `)

// IsAggregate reports whether a text may hold more than one error.
func IsAggregate(text string) bool { return aggregate.MatchString(text) }

// IsConflict reports whether an error is a write that lost a race, which a controller mostly just tries again.
func IsConflict(text string) bool { return strings.Contains(text, "the object has been modified") }

var (
	underWay = anyOf(
		`\bin \W?deleting\W? (state|status)`, `deletion (is )?(already )?in progress`, `already being deleted`,
		`\bis still deleting\b`,
	)
	// saysMore leaves out "cannot", which such an error says of a second deletion.
	saysMore = anyOf(`\bnot\b|\bbut\b|error|fail|fault|exception|blocked|timed? ?out|deadline`)
)

// SaysUnderWay reports whether an error says only that the remote system is deleting already. Some controllers
// return such an error in order to be called again.
func SaysUnderWay(text string) bool {
	return underWay.MatchString(text) && !saysMore.MatchString(text) && Of(text, "") == model.CleanupFailed
}

var accepted = anyOf(`successfully (requested|started|initiated) (the )?delet`, `^deletion (is )?in progress`)

// SaysAccepted reports whether a controller says that the remote system has taken its request to delete.
func SaysAccepted(text string) bool { return accepted.MatchString(text) }

var (
	holdingBack = anyOf(
		`\b(a?wait\w*|blocked|still|skip\w*|ignor\w+|paused|suspended|missing|remaining|(can)?not)\b`,
		`\b(requires|needs|pending) (\w+ )?(confirmation|approval)`,
	)
	ofDrain = anyOf(`drain|evict|disruption`)
)

// HoldsBack reports whether a controller says that it waits, lacks something or leaves something be.
func HoldsBack(text string) bool { return holdingBack.MatchString(text) }

// SpeaksOfDrain reports whether a text is about taking the Pods off a Node.
func SpeaksOfDrain(text string) bool { return ofDrain.MatchString(text) }

// TiresOfWaiting reports whether an error is the one with which the polling helpers of Kubernetes and Helm give up.
func TiresOfWaiting(text string) bool {
	return strings.Contains(text, "timed out waiting for the condition")
}

var bare = anyOf(`^[^:]*: (failed to|unable to|could not|cannot) (delete|remove|finalize|clean up) \w+\.?$`)

// GivesNoReason reports whether all that a condition or an Event says after its name is that a cleanup failed.
func GivesNoReason(text string) bool { return bare.MatchString(text) }

// IsTerminal reports whether an error is one that controller-runtime does not try again.
func IsTerminal(text string) bool { return strings.Contains(text, "terminal error: ") }

// Mentions reports whether a text has a name, and not only a longer one that starts or ends with it.
func Mentions(text, name string) bool {
	_, found := BeforeMention(text, name)
	return found
}

// BeforeMention returns the text before the first place where it Mentions a name.
func BeforeMention(text, name string) (string, bool) {
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(name):]
		if !continuesBefore.MatchString(before[max(len(before)-2, 0):]) && !continuesAfter.MatchString(after) {
			return before, true
		}
		from += at + 1
	}
	return "", false
}

var (
	continuesBefore = regexp.MustCompile(`([\w-]|\w\.)$`)
	continuesAfter  = regexp.MustCompile(`^([\w-]|\.\w)`)
)
