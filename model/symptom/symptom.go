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
	{model.CleanupForbidden, anyOf(`is forbidden: User \\*"[^"]+" cannot`)},
	{model.DeletionProtected, anyOf(
		`(delet(e|ion)|termination|destroy)[ _.-]?protect`, `protected (from|against) (delet|terminat)`,
		`prevent[ _]?destroy`, `ScopeLocked`, `disableApiTermination`, `(object|resource|delete) lock`,
		`\bis protected\b`,
	)},
	{model.Throttled, anyOf(
		`Throttl(ing|ed)`, `rate ?limit(ed| ?exceeded| reached)`, `rate exceeded`, `RequestLimitExceeded`,
		`Too ?Many ?Requests`, `(status|code|error|http)\W{0,3}429\b`,
	)},
	{model.CredentialsRefused, anyOf(
		`Unauthori[sz]ed`, `Unauthenticated`, `Access ?Denied`, `AuthFailure`, `Authorization ?Failed`,
		`authentication fail`, `not authori[sz]ed`, `Invalid(ClientTokenId|AccessKeyId)`, `Expired ?Token`,
		`invalid[_ ](grant|client|credentials|token|api key)`, `SignatureDoesNotMatch`, `NoCredentialProviders`,
		`(token|credentials?) (has |have |is |are )?(expired|invalid)`, `Permission_?Denied`, `AADSTS\d+`,
		`(status|code|error|http)\W{0,3}40[13]\b`, `\b403 Forbidden`, `permission to .{1,40} denied`,
	)},
	{model.StillInUse, anyOf(
		`DependencyViolation`, `(?-i:InUse)`, `\bin[ -]use\b`, `being (used|accessed) by`, `not ?empty`,
		`has (dependent|dependenc|active|attached)`, `still (attached|referenced|used|has|contains)`,
		`objects depend on it`, `has ?dependents`, `(is|are) (referenced|used) by`,
		`usages? still exists?`, `referenc(es|ing) it`,
	)},
	{model.RemoteDeleting, anyOf(
		`(pending|scheduled for) deletion`, `delet(e|ion)( is)?( already)?[ _]in[ _]progress`,
	)},
	{model.EndpointUnreachable, anyOf(
		`connection refused`, `no such host`, `no route to host`, `i/o timeout`, `network is unreachable`,
		`UnknownHostException`, `failed calling webhook`, `conversion webhook for .* failed`,
	)},
	// These are the words of the API server and of its clients. A remote API has others.
	{model.ObjectNotFound, anyOf(
		`\b((?-i:[A-Z])\w+|[a-z]+s)(\.[a-z0-9.-]+)? \\*"[a-z0-9][a-z0-9.:-]*\\*" not found`, `no matches for kind`,
	)},
}

var (
	absent = anyOf(`not ?found`, `does ?n[o']t exist`, `NoSuch[A-Z]\w+`, `already (been )?(deleted|removed)`, `\b404\b`)
	// absentInCloud matches the codes of cloud APIs. A cleanup often meets one as it reads what it is about to delete.
	absentInCloud = regexp.MustCompile(`(NotFound|Nonexistent[A-Z]\w*)(Exception|Fault)\b|Invalid\w+\.NotFound\b`)
	removing      = anyOf(`delet|detach|unpublish|destroy|deprovision|terminat|remov|drop|clean ?up`)
	// needed is what a cleanup reads or calls on its way. That such a thing is absent leaves the remote one in place.
	needed = anyOf(
		`"[^" ]+" not found`, `secret|credential|token|config|\brole\b|account|endpoint|\bhost\b|executable|\bfile\b`,
		`page not found|requested resource|no matches for|plugin|driver|webhook|class\b|out of the queue`,
	)
)

// Of returns the reason that an error's words point to, or CleanupFailed.
func Of(text string) model.Reason {
	for _, sign := range signs {
		if sign.pattern.MatchString(text) {
			return sign.reason
		}
	}
	gone := absent.MatchString(text) && removing.MatchString(text) || absentInCloud.MatchString(text)
	if gone && !needed.MatchString(text) {
		return model.AlreadyGone
	}
	return model.CleanupFailed
}

// SaysAbsent reports whether an error says that something is not there.
func SaysAbsent(text string) bool { return absent.MatchString(text) }

// Mentions reports whether a text has a name, and not only a longer one that starts or ends with it.
func Mentions(text, name string) bool {
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(name):]
		if !continuesBefore.MatchString(before[max(len(before)-2, 0):]) && !continuesAfter.MatchString(after) {
			return true
		}
		from += at + 1
	}
	return false
}

var (
	continuesBefore = regexp.MustCompile(`([\w-]|\w\.)$`)
	continuesAfter  = regexp.MustCompile(`^([\w-]|\.\w)`)
)
