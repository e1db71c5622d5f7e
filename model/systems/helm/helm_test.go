package helm

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

func TestTheChartIsItsLabelLessTheVersion(t *testing.T) {
	for label, want := range map[string]string{
		"tiny-0.1.0-rc.1_b7": "tiny", "cert-manager-v1.16.2": "cert-manager", "k8s-2-tools-1.0.0": "k8s-2-tools",
		"app-1.2.3-4.5.6": "app", "cut-at-sixty-three-12.": "cut-at-sixty-three", "no-version": "no-version",
	} {
		if got := packageOf(&model.Object{
			Traits: &model.Traits{Labels: pairs.List{{Key: chartLabel, Value: label}}},
		}).Chart; got != want {
			t.Errorf("%s: got %q, want %q", label, got, want)
		}
	}
}
