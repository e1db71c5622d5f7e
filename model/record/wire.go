package record

import (
	"bytes"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// Page turns the items of a PartialObjectMetadataList from protobuf into records, and skips what those drop.
// It gives what the stock decoder and Recorder.Object would, and leaves to them each item that is at all unusual.
type Page struct {
	Recorder
	Type *model.Type

	// traits are those of the last usual item, and encoded holds the fields that they came from.
	traits  *model.Traits
	encoded []byte
	scratch []byte
}

// The numbers of the fields of ObjectMeta, from its generated.proto.
const (
	fieldName            = 1
	fieldGenerateName    = 2
	fieldNamespace       = 3
	fieldSelfLink        = 4
	fieldUID             = 5
	fieldResourceVersion = 6
	fieldGeneration      = 7
	fieldCreated         = 8
	fieldLabels          = 11
	fieldAnnotations     = 12
	fieldOwners          = 13
	fieldManagedFields   = 17
)

// Item records one. It does not keep the bytes.
func (p *Page) Item(item []byte) (*model.Object, error) {
	if f, rest := nextField(item); f.number == 1 && len(rest) == 0 {
		if o := p.usual(f.bytes); o != nil {
			return o, nil
		}
	}
	var decoded metav1.PartialObjectMetadata
	if err := decoded.Unmarshal(item); err != nil {
		return nil, err
	}
	return p.Object(p.Type, &decoded.ObjectMeta), nil
}

// usual records a live object with no finalizer, whose fields are in the server's order. It returns nil for any other,
// and for one whose last edit is kept.
func (p *Page) usual(metadata []byte) *model.Object {
	if decidesAccess(p.Type) {
		return nil
	}
	o := &model.Object{}
	var name, uid, version []byte
	var last protowire.Number
	managed, hasStatus := false, false
	p.scratch = p.scratch[:0]
	for len(metadata) > 0 {
		f, rest := nextField(metadata)
		if f.number < last || f.number == last && f.number < fieldLabels {
			return nil
		}
		ok, isTrait := true, false
		switch f.number {
		case fieldGenerateName, fieldSelfLink:
		case fieldName:
			name = f.bytes
		case fieldUID:
			uid = f.bytes
		case fieldResourceVersion:
			version = f.bytes
		case fieldGeneration:
			o.Generation = int64(f.varint)
		case fieldCreated:
			var created metav1.Time
			ok = created.Unmarshal(f.bytes) == nil
			o.Created = created.UTC()
		case fieldNamespace, fieldLabels, fieldOwners:
			isTrait = true
		case fieldAnnotations:
			isTrait, ok = p.keepsEntry(f.bytes)
		case fieldManagedFields:
			managed = true
			hasStatus = hasStatus || mayWriteStatus(f.bytes)
		default:
			ok = false
		}
		if !ok {
			return nil
		}
		if isTrait {
			p.scratch = append(p.scratch, metadata[:len(metadata)-len(rest)]...)
		}
		metadata, last = rest, f.number
	}
	if o.Traits = p.takeTraits(managed && !hasStatus); o.Traits == nil || len(uid) == 0 {
		return nil
	}
	// One allocation holds all three.
	text := string(name) + string(uid) + string(version)
	o.Name, o.UID, o.ResourceVersion = text[:len(name)], model.UID(text[len(name):][:len(uid)]), text[len(name)+len(uid):]
	return o
}

// keepsEntry is Recorder.keeps for an encoded annotation.
func (p *Page) keepsEntry(entry []byte) (kept, ok bool) {
	key, _, ok := mapEntry(entry)
	hasPrefix := func(prefix string) bool { return len(key) >= len(prefix) && string(key[:len(prefix)]) == prefix }
	return slices.ContainsFunc(p.Annotations, hasPrefix), ok
}

// takeTraits decodes the fields in the scratch buffer, unless they are the last item's. Unusual ones give nil.
func (p *Page) takeTraits(noStatus bool) *model.Traits {
	if p.traits != nil && p.traits.NoStatus == noStatus && bytes.Equal(p.scratch, p.encoded) {
		return p.traits
	}
	traits := &model.Traits{Type: p.Type, NoStatus: noStatus}
	for rest := p.scratch; len(rest) > 0; {
		var f field
		f, rest = nextField(rest)
		ok := true
		switch f.number {
		case fieldNamespace:
			traits.Namespace = string(f.bytes)
		case fieldLabels:
			traits.Labels, ok = withEntry(traits.Labels, f.bytes)
		case fieldAnnotations:
			traits.Annotations, ok = withEntry(traits.Annotations, f.bytes)
		case fieldOwners:
			var owner metav1.OwnerReference
			ok = owner.Unmarshal(f.bytes) == nil
			traits.Owners = append(traits.Owners, ownerOf(owner))
		}
		if !ok {
			return nil
		}
	}
	p.traits = traits
	p.encoded, p.scratch = p.scratch, p.encoded
	return traits
}

// withEntry also reports whether the entry is a usual one, and the keys are still in ascending order.
func withEntry(list pairs.List, entry []byte) (pairs.List, bool) {
	key, value, ok := mapEntry(entry)
	ascends := len(list) == 0 || list[len(list)-1].Key < string(key)
	text := string(key) + string(value)
	return append(list, pairs.Pair{Key: text[:len(key)], Value: text[len(key):]}), ok && ascends
}

func mapEntry(entry []byte) (key, value []byte, ok bool) {
	k, rest := nextField(entry)
	v, rest := nextField(rest)
	return k.bytes, v.bytes, k.number == 1 && v.number == 2 && k.bytes != nil && v.bytes != nil && len(rest) == 0
}

// mayWriteStatus is writesStatus for an encoded entry of managedFields.
func mayWriteStatus(entry []byte) bool {
	const fieldsV1 = 7
	var fields []byte
	count := 0
	for rest := entry; len(rest) > 0; {
		var f field
		f, rest = nextField(rest)
		if f.number == fieldsV1 {
			fields = f.bytes
			count++
		} else if f.number == 0 {
			count = 0
			break
		}
	}
	if raw, rest := nextField(fields); count == 1 && raw.number == 1 && len(rest) == 0 {
		return bytes.Contains(raw.bytes, []byte(statusField))
	}
	var decoded metav1.ManagedFieldsEntry
	return decoded.Unmarshal(entry) != nil || writesStatus(decoded)
}

// field is one of a protobuf message. Its number is 0 where there is none, or one that is neither bytes nor a varint.
type field struct {
	number protowire.Number
	bytes  []byte
	varint uint64
}

func nextField(message []byte) (f field, rest []byte) {
	number, wireType, size := protowire.ConsumeTag(message)
	if size < 0 {
		return field{}, nil
	}
	message, size = message[size:], -1
	switch wireType {
	case protowire.BytesType:
		f.bytes, size = protowire.ConsumeBytes(message)
	case protowire.VarintType:
		f.varint, size = protowire.ConsumeVarint(message)
	}
	if size < 0 {
		return field{}, nil
	}
	f.number = number
	return f, message[size:]
}
