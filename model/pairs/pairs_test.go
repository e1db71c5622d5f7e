package pairs_test

import (
	"fmt"
	"testing"

	"github.com/limbo/limbo/model/pairs"
)

func TestAnEmptyValueIsStillThere(t *testing.T) {
	list := pairs.List{
		{Key: "a/empty"},
		{Key: "a/twice", Value: "1"},
		{Key: "a/twice", Value: "2"},
		{Key: "b", Value: "3"},
	}
	for key, want := range map[string]string{"a/empty": `true "" []`, "a/twice": `true "1" [1 2]`, "a": `false "" []`} {
		if got := fmt.Sprintf("%t %q %v", list.Has(key), list.Get(key), list.All(key)); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
	if got := list.WithPrefix("a/"); len(got) != 3 {
		t.Errorf("with the prefix: %v", got)
	}
}
