package live

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// acceptMetadata is what client-go's metadata client asks for. An aggregated API may answer in JSON.
const acceptMetadata = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," +
	"application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"

// protobufMagic starts each message of the API server's.
const protobufMagic = "k8s\x00"

// largestItem is far beyond what etcd stores, and keeps a broken length from being allocated.
const largestItem = 64 << 20

// errBrokeOff marks a lost connection, after which client-go sends any other GET again, but not one that streams.
var errBrokeOff = errors.New("the connection was lost")

// metadataPage is one page of a list, as records.
type metadataPage struct {
	metav1.ListMeta
	objects []*model.Object
	// size is how many bytes its items took.
	size int
}

func (p *metadataPage) itemBytes() int { return max(p.size/max(len(p.objects), 1), 1) }

// pageReader reads a page as it arrives, so that no more than one item of it is in memory as bytes.
type pageReader struct {
	*bufio.Reader
	value []byte
}

var pageReaders = sync.Pool{New: func() any { return &pageReader{Reader: bufio.NewReaderSize(nil, 32<<10)} }}

func (s *Source) metadataPage(ctx context.Context, want model.Want, options metav1.ListOptions) (*metadataPage, error) {
	body, err := s.listRequest(want, options).SetHeader("Accept", acceptMetadata).Stream(ctx)
	if utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err) {
		return nil, fmt.Errorf("%w: %w", errBrokeOff, err)
	} else if err != nil {
		return nil, err
	}
	defer body.Close()
	r := pageReaders.Get().(*pageReader)
	defer pageReaders.Put(r)
	r.Reset(body)
	defer r.Reset(nil)

	records := &record.Page{Recorder: s.recorder, Type: want.Type}
	read := r.protobuf
	if head, _ := r.Peek(len(protobufMagic)); string(head) != protobufMagic {
		read = r.json
	}
	page, err := read(records)
	if err != nil {
		return nil, fmt.Errorf("the list broke off: %w", err)
	}
	return page, nil
}

func (r *pageReader) json(records *record.Page) (*metadataPage, error) {
	var list metav1.PartialObjectMetadataList
	if err := json.NewDecoder(r).Decode(&list); err != nil {
		return nil, err
	}
	page := &metadataPage{ListMeta: list.ListMeta, size: list.Size()}
	for i := range list.Items {
		page.objects = append(page.objects, records.Object(records.Type, &list.Items[i].ObjectMeta))
	}
	return page, nil
}

// protobuf reads a runtime.Unknown, whose first field is the type and whose second is the list.
func (r *pageReader) protobuf(records *record.Page) (*metadataPage, error) {
	_, _ = r.Discard(len(protobufMagic))
	var kind runtime.TypeMeta
	if _, _, err := r.field(); err != nil {
		return nil, err
	}
	if err := kind.Unmarshal(r.value); err != nil || kind.Kind != "PartialObjectMetadataList" {
		return nil, fmt.Errorf("the server sent a %q in place of metadata", kind.Kind)
	}
	_, left, _, err := r.header()
	page := &metadataPage{size: left}
	for left > 0 && err == nil {
		var number protowire.Number
		var size int
		number, size, err = r.field()
		left -= size
		switch {
		case err != nil:
		case number == 1:
			err = page.Unmarshal(r.value)
		case number == 2:
			var o *model.Object
			o, err = records.Item(r.value)
			page.objects = append(page.objects, o)
		}
	}
	if err == nil {
		// A connection is only used again once its answer has been read to the end.
		_, err = io.Copy(io.Discard, r)
	}
	return page, err
}

// header reads the start of a field. It returns the length of the value, and its own.
func (r *pageReader) header() (number protowire.Number, length, size int, err error) {
	tag, err := binary.ReadUvarint(r)
	if err != nil {
		return 0, 0, 0, err
	}
	announced, err := binary.ReadUvarint(r)
	number, wireType := protowire.DecodeTag(tag)
	if err != nil || wireType != protowire.BytesType || announced > math.MaxInt32 {
		return 0, 0, 0, cmp.Or(err, errors.New("this is no list in protobuf"))
	}
	return number, int(announced), protowire.SizeVarint(tag) + protowire.SizeVarint(announced), nil
}

// field reads one into r.value, and returns how many bytes it took.
func (r *pageReader) field() (protowire.Number, int, error) {
	number, length, size, err := r.header()
	if err != nil || length > largestItem {
		return 0, 0, cmp.Or(err, errors.New("an item is too large"))
	}
	r.value = slices.Grow(r.value[:0], length)[:length]
	_, err = io.ReadFull(r, r.value)
	return number, size + length, err
}

func (s *Source) listRequest(want model.Want, options metav1.ListOptions) *rest.Request {
	return s.reads.Get().
		AbsPath(pathOf(want.Type)).
		NamespaceIfScoped(want.Namespace, want.Namespace != "").
		Resource(want.Type.Resource).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

func pathOf(t *model.Type) string {
	if t.Group == "" {
		return path.Join("/api", t.Version)
	}
	return path.Join("/apis", t.Group, t.Version)
}
