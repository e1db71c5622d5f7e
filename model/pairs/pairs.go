// Package pairs holds labels and annotations in less memory than a map takes.
package pairs

import (
	"slices"
	"strings"
)

// Pair is a label, an annotation, or a finalizer with its field manager.
type Pair struct{ Key, Value string }

// List is a sorted list that takes a fraction of a small map's memory. Selectors match it.
type List []Pair

// Lookup returns the first value of the key, and whether there is one.
func (p List) Lookup(key string) (string, bool) {
	for _, pair := range p {
		if pair.Key == key {
			return pair.Value, true
		}
	}
	return "", false
}

// Has reports whether the key is present, even with an empty value.
func (p List) Has(key string) bool {
	_, found := p.Lookup(key)
	return found
}

// Get returns the first value of the key, or nothing.
func (p List) Get(key string) string {
	value, _ := p.Lookup(key)
	return value
}

// All returns every value of the key, in a list that is sorted.
func (p List) All(key string) []string {
	first, _ := slices.BinarySearchFunc(p, key, func(pair Pair, key string) int { return strings.Compare(pair.Key, key) })
	var values []string
	for _, pair := range p[first:] {
		if pair.Key != key {
			break
		}
		values = append(values, pair.Value)
	}
	return values
}

// WithPrefix returns the pairs whose key starts with prefix.
func (p List) WithPrefix(prefix string) List {
	var found List
	for _, pair := range p {
		if strings.HasPrefix(pair.Key, prefix) {
			found = append(found, pair)
		}
	}
	return found
}

// Map returns the pairs in the form that the API uses.
func (p List) Map() map[string]string {
	values := make(map[string]string, len(p))
	for _, pair := range p {
		values[pair.Key] = pair.Value
	}
	return values
}
