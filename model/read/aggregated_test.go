package read_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/read"
)

func TestWhichTypesMayBeAggregated(t *testing.T) {
	const (
		tag = "{apiVersion: image.example.com/v1, kind: Tag, metadata: {name: a/web}}"
		api = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.image.example.com}, spec: "
		crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, " +
			"metadata: {name: tags.image.example.com}}"
	)
	cases := map[string]bool{api + "{service: {name: s}}}": true, api + "{}}": false, crd: false, "": true}
	for manifest, want := range cases {
		c := modeltest.New(t, nil, tag, manifest)
		var got bool
		c.Run(modeltest.Fault{}, func(v model.View) { got = read.MayBeAggregated(v, c.Body("Tag a/web").Object.Type) })
		if got != want {
			t.Errorf("with %q: got %t", manifest, got)
		}
	}
}
