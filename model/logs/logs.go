package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/symptom"
)

// All returns every entry of a log.
func (log Entries) All() []model.LogLine {
	var lines []model.LogLine
	for _, e := range log {
		lines = append(lines, e.LogLine)
	}
	return lines
}

// About returns the entries that name an object, and not a neighbour: one with a longer name, one of
// the same name in another namespace, or one of another kind.
func (log Entries) About(object model.Ref) []model.LogLine {
	// A path is a neighbour's only if its first part could be a namespace, and is not the object's kind.
	path := regexp.MustCompile(`(?:^|[^\w./-])([a-z0-9-]+)/` + regexp.QuoteMeta(object.Name) + `(?:$|[^\w./-]|\.\W)`)
	var lines []model.LogLine
	// kube-rs writes an object as Kind.version.group/name.namespace.
	dotted := regexp.MustCompile(`\b` + regexp.QuoteMeta(object.Kind) + `\.[\w.-]+/` +
		regexp.QuoteMeta(object.Name+"."+object.Namespace) + `(?:$|[^\w.-])`)
	for _, e := range log {
		isNamed := symptom.Mentions(e.Text, object.Name) && e.isAbout(object, path)
		// A CSI driver knows a Pod only by its UID, in the paths of its volumes.
		isInAPath := object.Kind == model.KindPod.Kind && symptom.Mentions(e.Text, string(object.UID))
		if isNamed || isInAPath || dotted.MatchString(e.Text) {
			lines = append(lines, e.LogLine)
		}
	}
	return lines
}

func (e entry) isAbout(object model.Ref, path *regexp.Regexp) bool {
	kind := strings.ToLower(object.Kind)
	if reconciled := e.reconciledKind(); reconciled != "" {
		if reconciled != object.Kind {
			return false
		}
	}
	isOfItsKind := e.reconciledKind() != "" || e.fields["controller"] == kind
	name := e.reconciledName()
	if isOfItsKind && name != "" && name != object.Name {
		return false
	}
	if e.subject().isNamesakeOf(object) {
		return false
	}
	namespace := e.namespaceOf(kind)
	if namespace != "" && object.Namespace != "" && namespace != object.Namespace {
		return false
	}
	if isOfItsKind && name == object.Name && namespace == object.Namespace {
		return true
	}
	// The name may be there only as that of a namespace or a controller, on a line about something else.
	if name != "" && !symptom.Mentions(name, object.Name) {
		return symptom.Mentions(e.Error, object.Name) || e.fields[kind] == object.Name
	}
	if e.namesNeighbour(object) {
		return false
	}
	// In an error, a pool, an account or a realm often comes before the name.
	if isProvisioned(object.Name) || e.hasInFields(object) {
		return true
	}
	paths := path.FindAllStringSubmatch(e.Text, -1)
	isOwn := func(match []string) bool { return match[1] == object.Namespace || strings.HasPrefix(match[1], kind) }
	if len(paths) > 0 && object.Namespace != "" {
		return slices.ContainsFunc(paths, isOwn)
	}
	if everyday[object.Name] {
		return e.marksAsAName(object)
	}
	// What comes before a slash is a namespace.
	return symptom.Mentions(strings.ReplaceAll(e.Text, object.Name+"/", ""), object.Name)
}

// namespaceOf returns that of the object of some kind which a line's fields give.
func (e entry) namespaceOf(kind string) string {
	return e.field(kind+".namespace", "Request.Namespace", "namespace", "resource_namespace", "resource.namespace",
		kind+"_namespace")
}

// hasInFields reports whether a line's fields give an object's name and namespace, and nothing points to a namesake.
func (e entry) hasInFields(object model.Ref) bool {
	kind := strings.ToLower(object.Kind)
	name := cmp.Or(e.reconciledName(), e.field(kind+".name", "request.name"), e.subject().name)
	namespace := cmp.Or(e.namespaceOf(kind), e.field("ns", "object.namespace"))
	_, ofLogger, _ := strings.Cut(e.fields["logger"], "controller.")
	controller := strings.ToLower(cmp.Or(e.fields["controller"], ofLogger))
	if name != object.Name || namespace != object.Namespace || controller != "" && !strings.Contains(controller, kind) {
		return false
	}
	key := workItem.FindStringSubmatch(e.Text)
	return key == nil || key[1] == object.Namespace
}

// isProvisioned is true of the names that CSI's sidecars make from a UID, which no other namespace has.
var isProvisioned = regexp.MustCompile(`^(pvc|snapshot)-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`).MatchString

// everyday are the names that a log also has as words, threads and levels.
var everyday = naming.NewSet("main default controller manager operator server cluster error info")

// marksAsAName reports whether a line has an object's name in quotes, as a value, or after the object's kind.
func (e entry) marksAsAName(object model.Ref) bool {
	before := []string{`"`, "'", "=", "/", strings.ToLower(object.Kind) + " "}
	text := strings.ToLower(strings.ReplaceAll(e.Text, object.Name+"/", ""))
	// The level comes first.
	text = strings.Replace(text, strings.ToLower(e.level), "", 1)
	return slices.ContainsFunc(before, func(mark string) bool { return strings.Contains(text, mark+object.Name) })
}

var (
	// kindAndKey is how Strimzi writes an object.
	kindAndKey = regexp.MustCompile(`\b([A-Z]\w+)\([a-z0-9-]+/[a-z0-9.-]+\)`)
	// syncedKind is the kind that a work queue gives before a key.
	syncedKind = regexp.MustCompile(`\b(?i:sync|reconcil|process)\w* ([A-Z]\w+) \\?["']?$`)
	// workItem is the key that a work queue reports an error for.
	workItem    = regexp.MustCompile(`(?i)\b(?:sync|reconcil|process)\w* (?:\w+ )?["']?([a-z0-9-]+)/[a-z0-9]`)
	inNamespace = regexp.MustCompile(`([a-z0-9.-]+)\\*["']? in (?:the )?namespace \\*["']?([a-z0-9-]+)`)
)

// namesNeighbour reports whether a line gives another kind, key or namespace for what it is about.
func (e entry) namesNeighbour(object model.Ref) bool {
	if match := kindAndKey.FindStringSubmatch(e.Text); match != nil && !mayStandFor(match[1], object.Kind) {
		return true
	}
	if e.syncsANamesake(object) {
		return true
	}
	// A line may well name another object too, or give a kind's field a remote name.
	if e.reconciledName() == object.Name || object.Namespace != "" && symptom.Mentions(e.Text, object.Path()) {
		return false
	}
	namespace := e.field("ns", "resourceNamespace")
	if namespace != "" && object.Namespace != "" && namespace != object.Namespace {
		return true
	}
	if name := e.field(object.Kind+".name", object.Kind); name != "" && !symptom.Mentions(name, object.Name) {
		return true
	}
	if match := workItem.FindStringSubmatch(e.Text); match != nil && match[1] == object.Namespace {
		return true
	}
	match := inNamespace.FindStringSubmatch(e.Text)
	return match != nil && match[1] == object.Name && object.Namespace != "" && match[2] != object.Namespace
}

// syncsANamesake reports whether a line first gives an object's key as that of another kind which is being synced.
// A later one may be an operand's, which mostly has the object's name.
func (e entry) syncsANamesake(object model.Ref) bool {
	before, found := symptom.BeforeMention(e.Text, object.Path())
	match := syncedKind.FindStringSubmatch(before)
	if !found || match == nil || e.reconciledName() != "" || symptom.SoundsFailed(match[1]) {
		return false
	}
	return !mayStandFor(match[1], object.Kind) && !naming.Alike(strings.ToLower(match[1]), strings.ToLower(object.Kind))
}

// mayStandFor is true of a kind, of its end, and of any abbreviation.
func mayStandFor(word, kind string) bool {
	return strings.HasSuffix(kind, word) || word == strings.ToUpper(word)
}
