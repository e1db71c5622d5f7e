package symptom_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/symptom"
)

func TestOf(t *testing.T) {
	for text, want := range map[string]model.Reason{
		"detaching volume 7 failed: Resource not found":                                    model.AlreadyGone,
		"failed to delete instance: DBInstanceNotFound: DBInstance db3 not found":          model.AlreadyGone,
		"failed to delete instance: DBSubnetGroupNotFoundFault":                            model.CleanupFailed,
		"error revoking grant: Error 1141 (42000): There is no such grant defined":         model.AlreadyGone,
		"error revoking grant: There is no such table":                                     model.CleanupFailed,
		"cannot delete pot: the pot no longer exists":                                      model.AlreadyGone,
		"cannot delete pot: the shelf no longer exists":                                    model.CleanupFailed,
		"cannot delete pot: the pot no longer exists in the cache":                         model.CleanupFailed,
		"cannot list the lids that reference it: connection refused":                       model.EndpointUnreachable,
		"DeletionBlockedByDependants":                                                      model.StillInUse,
		"cannot destroy it: it has children":                                               model.StillInUse,
		"2 lids reference it":                                                              model.StillInUse,
		"3 active lids still reference it":                                                 model.StillInUse,
		"a retention policy is in effect":                                                  model.DeletionProtected,
		"the API key has been revoked":                                                     model.CredentialsRefused,
		"Quota exceeded for requests per minute":                                           model.Throttled,
		"you are sending requests too quickly":                                             model.Throttled,
		"unable to delete pot pot not found":                                               model.AlreadyGone,
		"deleting the pot: wanted 200, but got 404":                                        model.AlreadyGone,
		"listing pots: wanted 200, but got 401":                                            model.CredentialsRefused,
		"failed to authenticate: connection refused":                                       model.EndpointUnreachable,
		"cannot tell whether it is attached: i/o timeout":                                  model.EndpointUnreachable,
		"deletion is not allowed while it is in use":                                       model.StillInUse,
		"invalid username: it has a space":                                                 model.CleanupFailed,
		"failed to delete pot: failed to list lids: got 404":                               model.CleanupFailed,
		"failed to delete pot: login failed: status 404":                                   model.CleanupFailed,
		"failed to delete pot: failed to get pot: status 404":                              model.AlreadyGone,
		"failed to delete pot, due to pot not exist":                                       model.AlreadyGone,
		"these scope(s) are locked":                                                        model.DeletionProtected,
		"two lids are still members of it":                                                 model.StillInUse,
		"failed to delete pot: listing lids: status 404":                                   model.CleanupFailed,
		"failed to delete pot: can't log in: status 404":                                   model.CleanupFailed,
		"failed to list lids for deletion: unable to get: status 404":                      model.CleanupFailed,
		"failed to delete pot: request failed: status 404":                                 model.AlreadyGone,
		"invalid username/password":                                                        model.CredentialsRefused,
		"login: incorrect password":                                                        model.CredentialsRefused,
		"401 Bad credentials":                                                              model.CredentialsRefused,
		"403 You have exceeded the hourly rate limit":                                      model.Throttled,
		"refused (rate_limit_exceeded)":                                                    model.Throttled,
		"the disk is attached":                                                             model.StillInUse,
		"it stays until its dependents have gone":                                          model.StillInUse,
		"the project has a lien":                                                           model.DeletionProtected,
		"server s-1 is locked":                                                             model.DeletionProtected,
		"the state is locked":                                                              model.CleanupFailed,
		"Topic deletion is disabled":                                                       model.DeletionProtected,
		"the kiln cannot be deleted because it contains pots":                              model.StillInUse,
		"it has 3 dependent snapshots":                                                     model.StillInUse,
		"remaining resources: pots [1]":                                                    model.StillInUse,
		"not cleaned up. remaining pots: [one]":                                            model.StillInUse,
		"no fuel. remaining tries: 3":                                                      model.CleanupFailed,
		"cannot delete the kiln, remove the pots first":                                    model.StillInUse,
		"Ready=False (Failed): cannot delete pot: status 404":                              model.AlreadyGone,
		"cannot delete pot: reading lids: status 404":                                      model.CleanupFailed,
		"Cannot delete non empty kiln":                                                     model.StillInUse,
		"[DELETE /pots/{uid}][403] deletePot":                                              model.CredentialsRefused,
		"Code: 503. Errors: the kiln is sealed":                                            model.EndpointUnreachable,
		"deleting: the name must be non-empty":                                             model.CleanupFailed,
		"deletePot (status 503): {}":                                                       model.EndpointUnreachable,
		`failed to fire: persistentvolume "a" not found`:                                   model.ObjectNotFound,
		"deleting the pot: 503 Service Unavailable":                                        model.EndpointUnreachable,
		"delete bucket: NoSuchBucket":                                                      model.AlreadyGone,
		`cannot delete: Secret "cloud" not found`:                                          model.ObjectNotFound,
		`get lid: lids.kiln.io \"a\" not found`:                                            model.ObjectNotFound,
		`no matches for kind "Lid" in version "kiln.io/v1"`:                                model.KindNotServed,
		"Forbidden: no new finalizers can be added":                                        model.FinalizerRefused,
		`cannot delete: bucket "logs" not found`:                                           model.CleanupFailed,
		`failed calling webhook "a.io": service "hook" not found`:                          model.EndpointUnreachable,
		"failed to delete: provider config does not exist":                                 model.CleanupFailed,
		"deleting: 404 page not found":                                                     model.CleanupFailed,
		"Permission to perform this operation was denied":                                  model.CredentialsRefused,
		`Dropping "a/b" out of the queue: lid not found`:                                   model.CleanupFailed,
		"cannot delete it: ingress class not found":                                        model.CleanupFailed,
		"subnet was not found":                                                             model.CleanupFailed,
		"it is being used to restore a claim":                                              model.StillInUse,
		"cannot delete the queue because it has ready messages":                            model.StillInUse,
		"cannot delete the queue because it has no owner":                                  model.CleanupFailed,
		"delete the pot: create a client: not connected":                                   model.EndpointUnreachable,
		"the proxy being used to reach it: connection refused":                             model.EndpointUnreachable,
		"nats: Authorization Violation":                                                    model.CredentialsRefused,
		"the lid is not connected to a pot":                                                model.CleanupFailed,
		"DependencyViolation: sg-1 has a dependent object":                                 model.StillInUse,
		`database "a" is being accessed by other users`:                                    model.StillInUse,
		"Cannot delete protected instance: disable deletion protection":                    model.DeletionProtected,
		"delete failed: ExpiredToken":                                                      model.CredentialsRefused,
		"status code: 403, not found in any policy":                                        model.CredentialsRefused,
		"Throttling: Rate exceeded":                                                        model.Throttled,
		"client rate limiter Wait returned an error: context canceled":                     model.CleanupFailed,
		`admission webhook "a.io" denied the request: still in use`:                        model.CleanupDenied,
		`pods is forbidden: User "system:serviceaccount:a:b" cannot list pods`:             model.CleanupForbidden,
		"GetPot: ResourceNotFoundException":                                                model.AlreadyGone,
		"GetSecretValue: ResourceNotFoundException":                                        model.CleanupFailed,
		"cannot remove it, as it is referenced by 2 lids":                                  model.StillInUse,
		"jobs is forbidden: unable to create new content in namespace a":                   model.CreationRefused,
		"dial tcp: lookup db.a.svc: no such host":                                          model.EndpointUnreachable,
		"no check before cleanup: Resource not found":                                      model.AlreadyGone,
		"delete: 404 NotAuthorizedOrNotFound":                                              model.CleanupFailed,
		"Error 403: permission denied on it (or it may not exist)":                         model.CleanupFailed,
		"delete: pot not found, or access denied":                                          model.CleanupFailed,
		"list of server APIs: lid.io/v1: the server could not find the requested resource": model.KindNotServed,
		"delete accelerator: AcceleratorNotFoundException":                                 model.AlreadyGone,
		"googleapi: Error 403: Quota GPUS exceeded":                                        model.CleanupFailed,
		`Lid delete error: lids.kiln.io "a" not found`:                                     model.CleanupFailed,
		`Pot delete error: lids.kiln.io "a" not found`:                                     model.ObjectNotFound,
		"error retrieving resource lock a/b: context deadline exceeded":                    model.CleanupFailed,
		"cannot delete it: it has a resource lock":                                         model.DeletionProtected,
		"error running destroy: /bin/sh: aws: not found":                                   model.CleanupFailed,
		`cannot cool it: lid.kiln.io "a" not found`:                                        model.ObjectNotFound,
		`cannot cool it: configmap "a" not found`:                                          model.ObjectNotFound,
		"the pool contains images":                                                         model.StillInUse,
		"pq: permission denied to drop objects":                                            model.CredentialsRefused,
		"open /tmp/a: permission denied":                                                   model.CleanupFailed,
		"Error 403: it is subject to a retention policy":                                   model.DeletionProtected,
		"bind: address already in use":                                                     model.CleanupFailed,
		"DeleteConflict: detach its policies":                                              model.StillInUse,
		"SlowDown: reduce your request rate":                                               model.Throttled,
		"WebIdentityErr: InvalidIdentityToken":                                             model.CredentialsRefused,
		"cannot delete instance: instanceDoesNotExist":                                     model.AlreadyGone,
		"cannot deregister from balancer: balancer not found":                              model.CleanupFailed,
		"cannot remove device: no such device or address":                                  model.CleanupFailed,
		"AccessDenied: logs:DeleteRetentionPolicy":                                         model.CredentialsRefused,
		"cannot delete: resource lock prevents it":                                         model.DeletionProtected,
		"unable to delete pot: 404 Not Found: Pot not found.":                              model.AlreadyGone,
		"failed to delete pot (1048) - [404] Not found":                                    model.AlreadyGone,
		"failed to delete pot (1048) - [404] Region not found":                             model.CleanupFailed,
		"Kiln.NonExistentPot: The specified pot does not exist":                            model.AlreadyGone,
		"cannot reach 10.0.4.29:4291":                                                      model.CleanupFailed,
	} {
		if got := symptom.Of(text, "Pot"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestOnlyWhatIsBeingRemovedCanBeAlreadyGone(t *testing.T) {
	for text, want := range map[string]bool{
		`failed to drop database: pq: database "orders" does not exist`:      true,
		"deleting node pool: rpc error: code = NotFound desc = Not found: a": true,
		"failed to delete security group: InvalidGroup.NotFound":             true,
		"lidDelete failed: Lid with id 'a' does not exist":                   true,
		"cannot describe it: InvalidPotID.NotFound":                          true,
		"delete failed: status code: 404":                                    true,
		"update failed: InvalidPot.NotFound":                                 false,
		"cannot describe it: InvalidSubnetID.NotFound":                       false,
		"cannot delete instance: DBSubnetGroupNotFoundFault":                 false,
		"cannot delete: java.lang.ClassNotFoundException: a.B":               false,
		"cannot delete volume: sh: zfs: command not found":                   false,
		`cannot drop user: pq: column "id" does not exist`:                   false,
		"cannot destroy: cannot load state: NoSuchBucket":                    false,
		"delete failed: RESPONSE 404: SubscriptionNotFound":                  false,
		"ResourceNotFoundException: No cluster found":                        false,
		"cannot detach: node not found":                                      false,
		"cannot delete pod web-404: context deadline exceeded":               false,
	} {
		if got := symptom.Of(text, "Pot"); (got == model.AlreadyGone) != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestOnlyWhatACleanupReadsIsToBeCreatedAgain(t *testing.T) {
	for text, want := range map[string]bool{
		`failed to delete user: Cluster.db.io "main" not found`:         true,
		`cannot get its target: deployments.apps "web" not found`:       true,
		`failed to delete lid: lids.kiln.io "a" not found`:              false,
		`failed to delete PVC: persistentvolumeclaims "data" not found`: false,
		`failed to remove finalizer: pots.kiln.io "a" not found`:        false,
	} {
		if got := symptom.Of(text, "Pot"); (got == model.ObjectNotFound) != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestIsError(t *testing.T) {
	for text, want := range map[string]bool{
		"cannot fire": true, "InvalidLid.NotFound": true, "Rate exceeded": true,
		"Failover completed": false, "done with 0 errors": false, "Deletion in progress": false,
	} {
		if got := symptom.IsError(text); got != want {
			t.Errorf("%s: got %t", text, got)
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

func TestOnePartOfAClusterIsNotAllOfIt(t *testing.T) {
	for text, want := range map[string]model.Reason{
		"failed to delete route table: the route table does not exist": model.CleanupFailed,
		"failed to delete cluster: the cluster does not exist":         model.AlreadyGone,
	} {
		if got := symptom.Of(text, "KilnCluster"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatIsMissedHasToBeTheThingItself(t *testing.T) {
	for _, test := range []struct {
		kind, text string
		isGone     bool
	}{
		{"Bucket", "failed to delete bucket: NoSuchBucket", true},
		{"Bucket", "failed to take a backup before deletion: NoSuchBucket", false},
		{"Bucket", "failed to delete it: failed to export the index: NoSuchBucket", false},
		{"Bucket", "failed to delete bucket policy: NoSuchBucketPolicy", false},
		{"BucketPolicy", "failed to delete bucket policy: NoSuchBucketPolicy", true},
		{"VPC", "failed to delete: InvalidVpcID.NotFound", true},
		{"Pot", "failed to run pre-delete hook: 404 Not Found", false},
		{"Disk", "failed to delete: Error 404: The resource 'projects/p' was not found", false},
		{"Disk", "failed to delete: Error 404: The resource 'projects/p/disks/d' was not found", true},
		{"Disk", "failed to detach disk: The Resource 'machines/m' under resource group 'g' was not found", false},
		{"Bucket", "error taking backup before deletion: NoSuchBucket", false},
		{"Bucket", "failed to delete: backup failed: NoSuchBucket", false},
		{"Bucket", "failed to delete bucket policy: The bucket policy does not exist", false},
		{"Backup", "failed to delete backup: backup not found", true},
		{"KafkaConnector", "failed to delete offsets topic: UnknownTopicOrPartitionException", false},
		{"KafkaTopic", "failed to delete: UnknownTopicOrPartitionException", true},
	} {
		if got := symptom.Of(test.text, test.kind); (got == model.AlreadyGone) != test.isGone {
			t.Errorf("%s, %s: got %s", test.kind, test.text, got)
		}
	}
}
