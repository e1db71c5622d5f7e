package links_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

func TestWhatWasMadeForAnObjectGoesFirstThoughEachNamesTheOther(t *testing.T) {
	const shelf = `{apiVersion: kiln.io/v1, kind: Shelf, metadata: {name: a/top, deleted: 1h, finalizers: [glaze.io/dry]},
  spec: {potRef: {name: pot, uid: pot}}}`
	cluster := modeltest.New(t, systems, pot("spec: {shelfName: top}"), shelf, operator)
	var got []string
	for _, cause := range cluster.Report().Causes {
		got = append(got, modeltest.Brief(cause))
	}
	modeltest.Same(t, got, "unknown controller-unknown: inspect force")
}

func TestTheDefaultAccountIsMissedOnlyWhereItIsNotMadeAgain(t *testing.T) {
	const terminating = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"
	named := pot("spec: {serviceAccountName: default}")
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "its namespace stays", Manifests: []string{named, operator}, Want: []string{running}},
		{
			Name:      "its namespace is going",
			Manifests: []string{named, operator, terminating},
			Want:      []string{"likely reference-missing ServiceAccount a/default: restore force"},
		},
	})
}

func TestAnErrorThatAReferenceLeadsNowhereAgreesWithOneThatIsGone(t *testing.T) {
	with := func(message string) []string {
		return []string{pot("spec: {shelfRef: {name: bottom}}, " + failing(message)), shelves, operator}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "it does", Manifests: with("cannot resolve references: the value is empty"),
			Want: []string{"likely reference-missing Shelf a/bottom: restore force"},
		},
		{
			Name: "another error", Manifests: with(`failed to resolve reference "kiln/oven:1": unexpected EOF`),
			Want: []string{"certain cleanup-failed Pot a/pot: inspect force"},
		},
	})
}

func TestWhatAKindSaysOfItsFields(t *testing.T) {
	as := func(kind, spec string) []string {
		const instances = "{apiVersion: kiln.io/v1, kind: SQLInstance, metadata: {name: a/other}}"
		return []string{strings.Replace(pot("spec: {"+spec+"}"), "kind: Pot", "kind: "+kind, 1), instances, operator}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "a run outlives its definition", Manifests: as("SQLInstanceRun", "sqlInstanceRef: gone"),
			Want: []string{running},
		},
		{
			Name: "another kind needs it", Manifests: as("SQLUser", "sqlInstanceRef: gone"),
			Want: []string{"likely reference-missing SQLInstance a/gone: restore force"},
		},
		{Name: "an address", Manifests: as("SQLUser", "sqlInstance: 10.0.0.12"), Want: []string{running}},
		{Name: "a host", Manifests: as("SQLUser", "sqlInstance: db.example.com"), Want: []string{running}},
		{
			Name: "a name with a dot", Manifests: as("SQLUser", "sqlInstanceName: db.v2"),
			Want: []string{"likely reference-missing SQLInstance a/db.v2: restore force"},
		},
		{Name: "a user's password is handed out", Manifests: as("PotUser", "secretName: key"), Want: []string{running}},
		{Name: "and so is a token", Manifests: as("PotToken", "tokenSecretName: key"), Want: []string{running}},
		{
			Name: "an administrator's is read", Manifests: as("PotUser", "adminSecretName: key"),
			Want: []string{"likely reference-missing Secret a/key: restore force"},
		},
		{
			Name: "the end of a kind after an acronym", Manifests: as("SQLUser", "instanceRef: {name: main}"),
			Want: []string{"likely reference-missing SQLInstance a/main: restore force"},
		},
		{
			Name: "the one of two that starts as its own kind does",
			Manifests: append(as("KilnUser", "linkRef: {name: main}"),
				"{apiVersion: kiln.io/v1, kind: KilnLink, metadata: {name: a/one}}",
				"{apiVersion: kiln.io/v1, kind: CloudLink, metadata: {name: a/two}}"),
			Want: []string{"likely reference-missing KilnLink a/main: restore force"},
		},
	})
}

func TestASidecarNeedsTheSecretThatItNotedForTheDeletion(t *testing.T) {
	content := func(secret, rest string) []string {
		const prefix = "snapshot.storage.kubernetes.io/deletion-secret-"
		return []string{operator, "{apiVersion: v1, kind: Secret, metadata: {name: a/there}}",
			`{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: daily, ` + deleting + `,
  annotations: {` + prefix + "name: '" + secret + "', " + prefix + "namespace: a}}, " + rest + "}"}
	}
	const volume = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk, ` + deleting + `, annotations: {
  volume.kubernetes.io/provisioner-deletion-secret-name: key,
  volume.kubernetes.io/provisioner-deletion-secret-namespace: a}}}
---
{apiVersion: v1, kind: Event, metadata: {name: default/e}, type: Warning, reason: VolumeFailedDelete,
  message: 'secrets "key" not found', lastTimestamp: 1m, involvedObject: {uid: disk}}`
	unread := failing("Failed to get credentials")
	failed := []string{"certain cleanup-failed VolumeSnapshotContent daily: inspect force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "a snapshot's", Manifests: content("key", unread),
			Want: []string{"likely reference-missing Secret a/key: restore force"},
		},
		{
			Name: "a volume's", Manifests: []string{operator, volume},
			Want: []string{"certain reference-missing Secret a/key: restore force"},
		},
		{
			Name: "its driver got none", Manifests: content("key", failing("provided secret is empty")),
			Want: []string{"likely reference-missing Secret a/key: restore force"},
		},
		{Name: "it is there", Manifests: content("there", unread), Want: failed},
		{Name: "it needs none", Manifests: content("", unread), Want: failed},
		{Name: "another error", Manifests: content("key", failing("Failed to get the pool")), Want: failed},
		{Name: "no error", Manifests: content("key", ""), Want: []string{running}},
		{
			Name: "another Secret", Manifests: []string{operator, pot("spec: {secretName: key}, " + unread)},
			Want: []string{"certain cleanup-failed Pot a/pot: inspect force"},
		},
	})
}

func TestAnErrorMayGiveAKindByItsInitials(t *testing.T) {
	with := func(message string) []string {
		return []string{operator, `{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot,
  metadata: {name: a/daily, ` + deleting + "}, " + failing(message) + "}",
			`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a/copy},
  spec: {dataSource: {kind: VolumeSnapshot, name: daily}}, status: {phase: Pending}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "it does", Manifests: with("cannot delete the source of a PVC"),
			Want: []string{"certain copy-pending PersistentVolumeClaim a/copy: inspect"},
		},
		{
			Name: "they start a name", Manifests: with("cannot delete PVC-7f"),
			Want: []string{"certain cleanup-failed VolumeSnapshot a/daily: inspect force"},
		},
	})
}

func TestWhatIsListedForAnotherClusterIsNotItsNamesakeHere(t *testing.T) {
	const lid = "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: b/one, " + deleting + "}}"
	for destination, want := range map[string]int{
		"server: 'https://kubernetes.default.svc'": 1, "name: in-cluster": 1,
		"server: 'https://127.0.0.1'": 0, "name: edge": 0,
	} {
		listing := pot("spec: {destination: {" + destination + `}},
  status: {resources: [{group: kiln.io, kind: Lid, namespace: b, name: one}]}`)
		report := modeltest.New(t, systems, listing, lid, operator).Report()
		if waits := report.ByHandle[model.Handle{UID: "pot"}].WaitsFor; len(waits) != want {
			t.Errorf("%s: it waits for %v", destination, waits)
		}
	}
}
