package record

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/limbo/limbo/model"
)

// ReleaseField is where a Helm record has its ReleaseSummary, in place of the data that is masked.
const ReleaseField = "summaryByLimbo"

// ReleaseSummary is the names in a Helm record. It holds no value of the chart's.
type ReleaseSummary struct {
	Objects        []ReleaseObject `json:"objects"`
	PreDeleteHooks []string        `json:"preDeleteHooks,omitempty"`
}

// ReleaseObject is an object of a release's stored manifest.
type ReleaseObject struct {
	model.Ref
	// Kept says that the manifest, which is what an uninstall reads, has a resource policy for it.
	Kept bool `json:"kept,omitempty"`
}

// largestRelease bounds what a record may unpack to.
const largestRelease = 64 << 20

// summarizeRelease reads a Helm record: JSON, under gzip, under two layers of base64.
func summarizeRelease(tree Tree) (ReleaseSummary, bool) {
	data, _ := tree["data"].(Tree)
	encoded, _ := data["release"].(string)
	if tree["type"] != "helm.sh/release.v1" {
		return ReleaseSummary{}, false
	}
	packed := base64.NewDecoder(base64.StdEncoding, base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return ReleaseSummary{}, false
	}
	var release struct {
		Manifest string
		Hooks    []struct {
			Kind, Name string
			Events     []string
		}
	}
	if json.NewDecoder(io.LimitReader(unpacked, largestRelease)).Decode(&release) != nil {
		return ReleaseSummary{}, false
	}
	objects, err := manifestObjects(release.Manifest)
	summary := ReleaseSummary{Objects: objects}
	for _, hook := range release.Hooks {
		if slices.Contains(hook.Events, "pre-delete") {
			summary.PreDeleteHooks = append(summary.PreDeleteHooks, hook.Kind+" "+hook.Name)
		}
	}
	return summary, err == nil
}

type manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Namespace, Name string
		Annotations     map[string]json.RawMessage
	} `json:"metadata"`
	Items []manifest `json:"items"`
}

func manifestObjects(text string) ([]ReleaseObject, error) {
	objects := []ReleaseObject{}
	for decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		var document manifest
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		for _, m := range append(document.Items, document) {
			ref := model.Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name}
			if _, kept := m.Metadata.Annotations["helm.sh/resource-policy"]; ref.Name != "" {
				objects = append(objects, ReleaseObject{ref, kept})
			}
		}
	}
}
