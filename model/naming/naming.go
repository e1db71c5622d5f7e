// Package naming reads a project's words out of the names that it gives to things.
package naming

import (
	"iter"
	"slices"
	"strings"
)

// Set is some words.
type Set map[string]bool

// NewSet takes words with spaces between them.
func NewSet(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// In reports whether a name has any of the words.
func (s Set) In(name string) bool {
	for word := range EachWord(name) {
		if s[word] {
			return true
		}
	}
	return false
}

// generic words say nothing of which project a name belongs to.
var generic = NewSet(`manager controller operator operators main app apps server agent system finalizer finalizers
	example k8s x kubernetes kube io com org dev net sh api apis github gitlab cleanup delete deletion resource resources
	protection the`)

// Words splits a name at punctuation and at humps, and gives the parts in lower case.
func Words(name string) []string { return slices.Collect(EachWord(name)) }

// EachWord yields the Words. Finding a controller asks for those of every workload, for every type that is held.
func EachWord(name string) iter.Seq[string] {
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return 'a' <= name[i] && name[i] <= 'z' || isDigit(rune(name[i])) }
	return func(yield func(string) bool) {
		for end := 0; end < len(name); {
			start := end
			for end < len(name) && isUpper(end) {
				end++
			}
			for end < len(name) && isLower(end) {
				end++
			}
			if end == start {
				end++
			} else if !yield(strings.ToLower(name[start:end])) {
				return
			}
		}
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// Dashed spells a name as Kubernetes names are spelt.
func Dashed(name string) string { return strings.Join(Words(name), "-") }

// Initials returns the first letter of each word.
func Initials(name string) string {
	initials := ""
	for word := range EachWord(name) {
		initials += word[:1]
	}
	return initials
}

// Generic reports whether a word could be any project's.
func Generic(word string) bool {
	// A Go module's major version leaves a name such as v2 to its program.
	isVersion := len(word) > 1 && word[0] == 'v' && strings.TrimLeftFunc(word[1:], isDigit) == ""
	return generic[word] || isVersion
}

// Telling returns those words of a name that are not generic.
func Telling(name string) []string { return slices.DeleteFunc(Words(name), Generic) }

// Labels returns the labels of a domain that may be a project's name. It takes an API group or a finalizer.
func Labels(name string) []string {
	domain, _, _ := strings.Cut(strings.ToLower(name), "/")
	labels := strings.Split(domain, ".")
	return slices.DeleteFunc(labels[:len(labels)-1], func(label string) bool { return len(Telling(label)) == 0 })
}

// Project returns the label that the API groups and the finalizers of one project have in common.
func Project(name string) string {
	labels := Labels(name)
	if len(labels) == 0 {
		return ""
	}
	return labels[len(labels)-1]
}

// HasWhole reports whether part is one or more whole words of a name. A dot counts as a dash.
func HasWhole(name, part string) bool {
	for start := 0; start+len(part) <= len(name); start++ {
		end := start + len(part)
		startsWord := start == 0 || isSeparator(name[start-1])
		if startsWord && (end == len(name) || isSeparator(name[end])) && sameWords(name[start:end], part) {
			return true
		}
	}
	return false
}

func isSeparator(b byte) bool { return b == '-' || b == '.' }

// sameWords takes two texts of one length.
func sameWords(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && (!isSeparator(a[i]) || !isSeparator(b[i])) {
			return false
		}
	}
	return true
}

// distinctive is how long a word has to be to count inside another, as capsule does in projectcapsule.
const distinctive = 5

// Has reports whether a name has a term, as whole words or, if it is long enough, run together with others.
func Has(name, term string) bool {
	if HasWhole(name, term) {
		return true
	}
	if len(term) < distinctive {
		return false
	}
	joined := strings.ReplaceAll(term, "-", "")
	return len(joined) >= distinctive && strings.Contains(strings.ReplaceAll(name, "-", ""), joined)
}

// Alike reports whether either of two terms has the other.
func Alike(a, b string) bool { return Has(a, b) || Has(b, a) }

// Among returns the terms that a name has.
func Among(name string, terms []string) []string {
	var found []string
	for _, term := range terms {
		if Has(name, term) {
			found = append(found, term)
		}
	}
	return found
}
