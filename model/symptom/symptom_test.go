package symptom_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/symptom"
)

func TestOf(t *testing.T) {
	for text, want := range map[string]model.Reason{
		"detaching volume 7 failed: Resource not found":                        model.AlreadyGone,
		"delete bucket: NoSuchBucket":                                          model.AlreadyGone,
		`cannot delete: Secret "cloud" not found`:                              model.ObjectNotFound,
		`get lid: lids.kiln.io \"a\" not found`:                                model.ObjectNotFound,
		`no matches for kind "Lid" in version "kiln.io/v1"`:                    model.ObjectNotFound,
		`cannot delete: bucket "logs" not found`:                               model.CleanupFailed,
		`failed calling webhook "a.io": service "hook" not found`:              model.EndpointUnreachable,
		"failed to delete: provider config does not exist":                     model.CleanupFailed,
		"deleting: 404 page not found":                                         model.CleanupFailed,
		"Permission to perform this operation was denied":                      model.CredentialsRefused,
		"InvalidStateException: key 7 is pending deletion":                     model.RemoteDeleting,
		"stack is in DELETE_IN_PROGRESS":                                       model.RemoteDeleting,
		`Dropping "a/b" out of the queue: lid not found`:                       model.CleanupFailed,
		"cannot delete it: ingress class not found":                            model.CleanupFailed,
		"subnet was not found":                                                 model.CleanupFailed,
		"DependencyViolation: sg-1 has a dependent object":                     model.StillInUse,
		`database "a" is being accessed by other users`:                        model.StillInUse,
		"Cannot delete protected instance: disable deletion protection":        model.DeletionProtected,
		"delete failed: ExpiredToken":                                          model.CredentialsRefused,
		"status code: 403, not found in any policy":                            model.CredentialsRefused,
		"Throttling: Rate exceeded":                                            model.Throttled,
		"client rate limiter Wait returned an error: context canceled":         model.CleanupFailed,
		`admission webhook "a.io" denied the request: still in use`:            model.CleanupDenied,
		`pods is forbidden: User "system:serviceaccount:a:b" cannot list pods`: model.CleanupForbidden,
		"GetPot: ResourceNotFoundException":                                    model.AlreadyGone,
		"GetSecretValue: ResourceNotFoundException":                            model.CleanupFailed,
		"cannot remove it, as it is referenced by 2 lids":                      model.StillInUse,
		"jobs is forbidden: unable to create new content in namespace a":       model.CreationRefused,
		"dial tcp: lookup db.a.svc: no such host":                              model.EndpointUnreachable,
		"no check before cleanup: Resource not found":                          model.AlreadyGone,
		"cannot reach 10.0.4.29:4291":                                          model.CleanupFailed,
	} {
		if got := symptom.Of(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"db-1": true, `"a/db-1":`: true, "lost db-1.": true, "db-10 and db-1": true,
		"db-10": false, "old-db-1": false, "db-1-backup": false, "db-1.example": false, "x.db-1": false,
	} {
		if got := symptom.Mentions(text, "db-1"); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
