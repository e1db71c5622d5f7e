package record_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

var (
	wireType     = &model.Type{Version: "v1", Kind: "Namespace"}
	wireRecorder = record.Recorder{Annotations: []string{"kept/"}}
)

// randomItem is mostly what a server sends, and now and then has a field that the fast path leaves alone.
func randomItem(t testing.TB, random *rand.Rand) []byte {
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	some := func(add func()) {
		for range random.IntN(3) {
			add()
		}
	}
	meta := metav1.ObjectMeta{
		Name: pick("a", "b"), GenerateName: pick("", "a-"), Namespace: pick("", "x", "y"),
		UID: model.UID(pick("", "1", "2", "3")), ResourceVersion: pick("", "7"), Generation: random.Int64N(3),
		Labels: map[string]string{}, Annotations: map[string]string{},
	}
	some(func() { meta.CreationTimestamp = metav1.Unix(random.Int64N(2e9), 0) })
	some(func() { meta.Labels[pick("app", "tier", "")] = pick("", "web") })
	some(func() { meta.Annotations[pick("kept/a", "kept/b", "kep", "dropped")] = pick("", "secret") })
	some(func() {
		meta.OwnerReferences = append(meta.OwnerReferences, metav1.OwnerReference{
			APIVersion: "v1", Kind: "Pod", Name: pick("p", "q"), UID: "9", BlockOwnerDeletion: new(random.IntN(2) == 0),
		})
	})
	some(func() {
		entry := metav1.ManagedFieldsEntry{Manager: pick("m", `"f:status"`), Subresource: pick("", "status")}
		if fields := pick("absent", "", `{"f:spec":{}}`, `{"f:status":{}}`); fields != "absent" {
			entry.FieldsV1 = metav1.NewFieldsV1(fields)
		}
		meta.ManagedFields = append(meta.ManagedFields, entry)
	})
	if random.IntN(8) == 0 {
		meta.Finalizers = []string{"a.io/a"}
	}
	if random.IntN(8) == 0 {
		meta.DeletionTimestamp = new(metav1.Unix(1e9, 0))
	}
	item, err := (&metav1.PartialObjectMetadata{ObjectMeta: meta}).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return item
}

// checkItem holds a Page to the stock decoder, for all that the stock decoder takes.
func checkItem(t *testing.T, page *record.Page, item []byte) {
	t.Helper()
	reused := slices.Clone(item)
	got, err := page.Item(reused)
	clear(reused)
	var stock metav1.PartialObjectMetadata
	if stock.Unmarshal(item) != nil {
		return
	}
	if want := wireRecorder.Object(wireType, &stock.ObjectMeta); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gives\n%#v, %v\nwant\n%#v", item, got, err, want)
	}
}

func TestAPageGivesWhatTheStockDecoderDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	page := &record.Page{Recorder: wireRecorder, Type: wireType}
	for range 5000 {
		checkItem(t, page, randomItem(t, random))
	}
}

func TestNeighboursThatAreAlikeShareTheirTraits(t *testing.T) {
	page := &record.Page{Recorder: wireRecorder, Type: wireType}
	take := func(name, app string) *model.Object {
		item, _ := (&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			Name: name, UID: model.UID(name), Labels: map[string]string{"app": app},
			Annotations: map[string]string{"dropped": name},
		}}).Marshal()
		o, err := page.Item(item)
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
	first, second, other := take("a", "web"), take("b", "web"), take("c", "db")
	if first.Traits != second.Traits || other.Traits == second.Traits {
		t.Errorf("the traits are at %p, %p and %p", first.Traits, second.Traits, other.Traits)
	}
	first.Clone().Labels = nil
	if second.Labels.Get("app") != "web" {
		t.Error("a change to a clone has reached its neighbour")
	}
}

func FuzzPage(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		f.Add(randomItem(f, random), randomItem(f, random))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		page := &record.Page{Recorder: wireRecorder, Type: wireType}
		checkItem(t, page, first)
		checkItem(t, page, second)
	})
}
