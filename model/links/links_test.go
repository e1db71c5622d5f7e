package links_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{kubernetes.System{}}

const (
	operator = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}`
	shelves  = `{apiVersion: kiln.io/v1, kind: Shelf, metadata: {name: a/top}}`
	racks    = `{apiVersion: kiln.io/v1, kind: DryingRack, metadata: {name: a/right}}`
	deleting = "deleted: 1h, finalizers: [kiln.io/cool], manager: kiln"
	running  = "likely pods-ready Deployment sys/kiln: read-log restart force"
)

func pot(rest string) string {
	return "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot, " + deleting + "}, " + rest + "}"
}

func failing(message string) string {
	return `status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 1m, message: '` + message + `'}]}`
}

func TestWhatAnObjectNamesAndIsGone(t *testing.T) {
	const confirmed = "certain reference-missing Secret a/key: restore force"
	const confirmedElsewhere = "certain reference-missing Secret b/key: restore force"
	const goingWell = `status: {conditions: [{type: Synced, status: "True"},
  {type: Ready, status: "False", reason: Deleting, lastTransitionTime: 1m}]}`
	const noted = `status: {secretName: key, conditions: [{type: Failed, message: 'delete: Secret "key" not found'}]}`
	const throttled = "certain throttled Pot a/pot: inspect force"
	const failed = "certain cleanup-failed Pot a/pot: inspect force"
	const unmarked = "spec: {config: {apiVersion: v1, kind: Secret, name: key}}, "
	const varsFrom = "spec: {varsFrom: [{kind: Secret, name: key}]}, "
	const checks = "spec: {checks: [{apiVersion: kiln.io/v1, kind: Shelf, name: low}]}, "
	const notFound = "certain object-not-found Pot a/pot: inspect force"
	const confirmedRack = "certain reference-missing DryingRack a/left: restore force"
	const recalled = `spec: {secretName: key, targetRef: {kind: Shelf, name: low}},
  status: {conditions: [{type: Ready, status: "False", lastTransitionTime: 2h,
  message: Shelf "low" not found}]}`
	var cases []modeltest.Case
	gone := func(object string) string { return "likely reference-missing " + object + ": restore force" }
	for rest, want := range map[string]string{
		"spec: {secretRef: {name: key}}":                               gone("Secret a/key"),
		"spec: {auth: {passwordSecretKeyRef: {name: key, key: k}}}":    gone("Secret a/key"),
		"spec: {secretName: key}":                                      gone("Secret a/key"),
		"spec: {fromRefs: [{kind: ConfigMap, namespace: b, name: c}]}": gone("ConfigMap b/c"),
		"spec: {secretName: key, secretNamespace: b}":                  gone("Secret b/key"),
		"spec: {env: [{valueFrom: {secretKeyRef: {name: key}}}]}":      running,
		"spec: {admin: {valueFrom: {secretKeyRef: {name: key}}}}":      gone("Secret a/key"),
		"spec: {shelfAffinity: {shelfNames: [low]}}":                   running,
		"spec: {shelf: low}":                                           gone("Shelf a/low"),
		"spec: {shelf: low}, status: {shelfID: s-1}":                   running,
		"spec: {shelf: low}, status: {shelfID: ''}":                    gone("Shelf a/low"),
		"spec: {shelfRef: low}, status: {shelfID: s-1}":                gone("Shelf a/low"),
		"spec: {secretName: key}, status: {secretID: s-1}":             gone("Secret a/key"),
		"spec: {credentialsSecret: key}":                               gone("Secret a/key"),
		"spec: {cloudConfigSecret: key}":                               gone("Secret a/key"),
		"spec: {selector: {shelf: low}, podLabels: {shelf: low}}":      running,
		"spec: {providedConfigMap: c}":                                 gone("ConfigMap a/c"),
		"spec: {storageClassName: slow}":                               running,
		"spec: {targetRef: {kind: Shelf, name: low}}":                  running,
		recalled:                               gone("Shelf a/low"),
		"spec: {clientSecret: key}":            running,
		"spec: {pot: remote, potName: remote}": running,
		"spec: {secretName: key}, " + failing("bad secret"):                 failed,
		"spec: {shelf: low, shelfRef: {name: top}}":                         running,
		"spec: {rackRef: {name: left}}":                                     gone("DryingRack a/left"),
		"spec: {rack: left}":                                                running,
		"spec: {rack: left}, " + failing(`DryingRack "left" not found`):     confirmedRack,
		"spec: {shelfRef: {name: top}}":                                     running,
		"spec: {secretRef: {name: key, optional: true}}":                    running,
		"spec: {secretName: key, namespace: b}":                             running,
		"spec: {writeConnectionSecretToRef: {name: key}}":                   running,
		"spec: {template: {secretName: key}}":                               running,
		"spec: {forProvider: {shelfName: low}}":                             running,
		"spec: {secretName: 'b:key'}":                                       running,
		"spec: {secretName: 'arn:kiln:key'}":                                running,
		"spec: {secretName: 'b:key'}, " + failing(`Secret "key" not found`): confirmedElsewhere,
		"spec: {secretName: b/key}, " + failing(`Secret "key" not found`):   confirmedElsewhere,
		"spec: {shelf: low}, " + failing("unable to load shelf"):            gone("Shelf a/low"),
		"spec: {shelf: low}, " + failing("cannot get shelf: Throttled"):     throttled,
		"status: {secretName: key}":                                         running,
		noted:                                                               confirmed,
		"spec: {sourceRef: {kind: Shelf, name: low}}":                       running,
		"spec: {secretName: key}, " + goingWell:                             running,
		"spec: {config: {apiVersion: v1, kind: Secret, name: key}}":         running,
		unmarked + failing(`secret "key" not found`):                        confirmed,
		"spec: {secretName: central}":                                       running,
		"spec: {awsSecretsManager: {secretName: key}}":                      running,
		"spec: {azure: {shelfName: low}}":                                   running,
		"spec: {shelf: '1234'}":                                             running,
		"spec: {azure: {secretName: key}}":                                  gone("Secret a/key"),
		"spec: {credentials: {secret: {name: key}}}":                        gone("Secret a/key"),
		varsFrom + failing(`secret "key" not found`):                        confirmed,
		checks + failing(`Shelf "low" not found`):                           notFound,
		"spec: {shelf: low}, " + failing("cannot read shelf: sealed"):       failed,
		"status: {shelf: low}":                                              running,
		"spec: {secretName: key}, " + failing(`Secret "key" not found`):     confirmed,
		"spec: {secretName: key}, " + failing("Rate exceeded"):              throttled,
	} {
		const classes = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}"
		const central = "{apiVersion: v1, kind: Secret, metadata: {name: sys/central}}"
		manifests := []string{pot(rest), operator, shelves, racks, classes, central}
		cases = append(cases, modeltest.Case{Name: rest, Manifests: manifests, Want: []string{want}})
	}
	modeltest.Check(t, systems, cases)
}

func TestWhatIsGoneOneStepAwayNeedsTheControllersWords(t *testing.T) {
	const shelf = "{apiVersion: kiln.io/v1, kind: Shelf, metadata: {name: a/top}, spec: {secretName: key}}"
	saying := func(message string) []string {
		return []string{pot("spec: {shelf: top}, " + failing(message)), operator, shelf}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "they agree",
			Manifests: saying(`secrets "key" not found`),
			Want:      []string{"certain reference-missing Secret a/key: restore force"},
		},
		{
			Name:      "they name another",
			Manifests: saying(`secrets "other" not found`),
			Want:      []string{"certain object-not-found Pot a/pot: inspect force"},
		},
		{Name: "there are none", Manifests: []string{pot("spec: {shelf: top}"), operator, shelf}, Want: []string{running}},
	})
}

func TestAnOwnerThatIsNamedAndEmptiedIsEvidence(t *testing.T) {
	const owned = ", ownerReferences: [{apiVersion: kiln.io/v1, kind: Shelf, name: top, blockOwnerDeletion: true}]"
	const shelf = "{apiVersion: kiln.io/v1, kind: Shelf, metadata: {name: a/top, deleted: 1h, " +
		"finalizers: [foregroundDeletion]}}"
	for spec, want := range map[string]bool{"spec: {shelf: top}": true, "spec: {}": false} {
		dependent := strings.Replace(pot(spec), deleting, deleting+owned, 1)
		report := modeltest.New(t, systems, dependent, shelf, operator).Report()
		if _, found := evidence.First[evidence.EmptiedOwner](report.Causes[0]); found != want {
			t.Errorf("%s: got %t", spec, found)
		}
	}
}

func TestWhatComesBeforeAnObject(t *testing.T) {
	lid := func(name, metadata, rest string) string {
		return "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: a/" + name + ", " + metadata + "}, " + rest + "}"
	}
	const owned = "ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "a live object that names it",
			Manifests: []string{pot(""), operator, lid("lid", "", "spec: {potName: pot}")},
			Want:      []string{"likely still-referenced Lid a/lid: inspect force"},
		},
		{
			Name:      "with no controller known to wait for it",
			Manifests: []string{strings.Replace(pot(""), "manager: kiln", "", 1), lid("lid", "", "spec: {potName: pot}")},
			Want:      []string{"unknown controller-unknown: inspect force", "likely still-referenced Lid a/lid: inspect force"},
		},
		{
			Name:      "with the controller's words",
			Manifests: []string{pot(failing("1 Lid is left")), operator, lid("lid", "", "spec: {potName: pot}")},
			Want:      []string{"certain still-referenced Lid a/lid: inspect force"},
		},
		{
			Name: "the one that is bound comes before the one that only asks",
			Manifests: []string{
				pot(""), operator, lid("asks", "", "spec: {pot: pot}"), lid("bound", "", "status: {pot: pot}"),
			},
			Want: []string{"likely still-referenced Lid a/bound: inspect force"},
		},
		{
			Name:      "its own live dependent",
			Manifests: []string{pot(""), operator, lid("lid", owned, "spec: {potName: pot}")},
			Want:      []string{running},
		},
		{
			Name:      "a dependent that is deleting",
			Manifests: []string{pot(""), operator, lid("lid", owned+", "+deleting, failing("NoSuchLid: cannot delete"))},
			Want:      []string{"certain already-gone Lid a/lid: inspect force"},
		},
	})
}

func TestWhatAStatusListsIsAwaitedWhileItIsDeleting(t *testing.T) {
	listing := pot("status: {resources: [{group: kiln.io, kind: Lid, namespace: b, name: one}]}")
	lid := func(name, metadata string) string {
		return "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: b/" + name + ", " + metadata + "}}"
	}
	for manifest, want := range map[string]int{lid("one", deleting): 1, lid("one", ""): 0, lid("two", deleting): 0} {
		cluster := modeltest.New(t, systems, listing, manifest, operator)
		for _, deletion := range cluster.Report().Deletions {
			if deletion.Ref.Kind == "Pot" && len(deletion.WaitsFor) != want {
				t.Errorf("with %s, it waits for %v", manifest, deletion.WaitsFor)
			}
		}
	}
}

func TestASnapshotWaitsForItsCopyAndNotForItsOwnContent(t *testing.T) {
	const snapshot = `{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: a/daily, ` +
		deleting + `}}
---
{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: content},
  spec: {volumeSnapshotRef: {kind: VolumeSnapshot, namespace: a, name: daily, uid: daily}}}`
	withClaim := func(phase string) []string {
		return []string{snapshot, operator, `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a/copy},
  spec: {dataSource: {kind: VolumeSnapshot, name: daily}}, status: {phase: ` + phase + `}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "pending",
			Manifests: withClaim("Pending"),
			Want:      []string{"likely copy-pending PersistentVolumeClaim a/copy: inspect"},
		},
		{Name: "bound", Manifests: withClaim("Bound"), Want: []string{running}},
	})
}

func TestTheSecretThatAnObjectIsThereToWriteIsNoDependency(t *testing.T) {
	binding := strings.Replace(pot("spec: {secretName: key}"), "kind: Pot", "kind: PotBinding", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "a binding", Manifests: []string{binding, operator}, Want: []string{running}},
	})
}

func TestAnObjectWaitsForTheNamespaceThatItStandsFor(t *testing.T) {
	for label, want := range map[string]int{"kiln.io/pot: pot": 1, "kiln.io/pot: other": 0, "glaze.io/pot: pot": 0} {
		cluster := modeltest.New(t, systems, pot("spec: {}"), operator, `{apiVersion: v1, kind: Namespace,
  metadata: {name: pot, uid: space, deleted: 1h, labels: {`+label+`}}, spec: {finalizers: [kubernetes]}}`)
		if got := cluster.Report().ByHandle[cluster.Refs("Pot a/pot")[0].Handle()].WaitsFor; len(got) != want {
			t.Errorf("with the label %s, it waits for %v", label, got)
		}
	}
}

func TestAnObjectWaitsForWhatItsControllerSaysThatItDoes(t *testing.T) {
	for _, test := range []struct {
		said, name string
		want       int
	}{
		{"Waiting for Coat to be deleted", "pot-blue", 1},
		{"waiting for coat blue to delete", "blue", 1},
		{"waiting for 2 Coats", "pot", 1},
		{"Waiting for Coat blue to be deleted", "blue", 1},
		{"Waiting for Coat to be deleted", "potter", 0},
		{"Waiting for Coat to be deleted", "pot-big-blue", 0},
		{"Waiting for Lid to be deleted", "pot-blue", 0},
		{"Coat has been deleted", "pot-blue", 0},
	} {
		waiting := pot(`status: {conditions: [{type: Ready, status: "False", message: ` + test.said + `}]}`)
		cluster := modeltest.New(t, systems, waiting, operator,
			"{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot-big}}", `{apiVersion: glaze.io/v1, kind: Coat,
  metadata: {name: a/`+test.name+`, uid: coat, deleted: 1h, finalizers: [glaze.io/dry]}}`)
		if got := cluster.Report().ByHandle[cluster.Refs("Pot a/pot")[0].Handle()].WaitsFor; len(got) != test.want {
			t.Errorf("with %q and Coat %s, it waits for %v", test.said, test.name, got)
		}
	}
}

func TestDependentsThatAreDeletingComeBeforeAGuessAtWhatIsGone(t *testing.T) {
	const lid = "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: a/lid, " + deleting +
		", ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}"
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"
	held := pot("spec: {secretName: key}")
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "which its controller has deleted", Manifests: []string{held, lid, operator}, Want: []string{running}},
		{
			Name:      "but not those that went with the namespace",
			Manifests: []string{held, lid, operator, namespace},
			Want:      []string{running, "likely reference-missing Secret a/key: restore force"},
		},
	})
}

func TestASubnamespaceWaitsForItsNamesake(t *testing.T) {
	const child = "{apiVersion: v1, kind: Namespace, metadata: {name: pot, uid: child, deleted: 1h}}"
	for kind, want := range map[string]bool{"SubnamespaceAnchor": true, "QueueNamespace": false, "Pot": false} {
		cluster := modeltest.New(t, systems, child, strings.Replace(pot("spec: {}"), "Pot", kind, 1))
		var got bool
		cluster.Run(modeltest.Fault{}, func(v model.View) {
			got = links.NamesakeNamespace(v, cluster.Body(kind+" a/pot").Object) != nil
		})
		if got != want {
			t.Errorf("%s: got %t", kind, got)
		}
	}
}
