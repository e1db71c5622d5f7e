package dump

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheLimitsCountWhatIsParsedAndWhatIsUnpacked(t *testing.T) {
	const object = "{apiVersion: v1, kind: Pod, metadata: {name: p}}\n"
	for _, test := range []struct {
		name, content string
		want          error
	}{
		{"big.log", strings.Repeat("x", 50_000), nil},
		{"big.json", `{"a": "` + strings.Repeat("x", 50_000), nil},
		{"dump", "apiVersion: v1\n" + strings.Repeat("#\n", 25_000), errTooLarge},
		{"huge.log", strings.Repeat("x", 200_000), errUnpacksFar},
	} {
		var packed bytes.Buffer
		stream := gzip.NewWriter(&packed)
		archive := tar.NewWriter(stream)
		files := fstest.MapFS{"a.yaml": {Data: []byte(object)}, test.name: {Data: []byte(test.content)}}
		if err := errors.Join(archive.AddFS(files), archive.Close(), stream.Close()); err != nil {
			t.Fatal(err)
		}
		_, err := build("dump", Options{}, func(b *builder) error {
			b.parseRoom, b.unpackRoom = 1000, 100_000
			return b.readFile(file{name: "dump", Reader: &packed})
		})
		if !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
	}
}
