package symptom

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model/naming"
)

const (
	absence = `not ?(?:be )?found|(?:does ?n[o']t|\bnot) exist|already (?:been )?(?:deleted|removed)|` +
		`no longer exists?|` +
		`(?:status|code|http|error|response|got)\W{0,3}404\b`
	removal = `delet|detach|unpublish|destroy|deprovision|terminat|remov|drop|revok|clean ?up`
)

var (
	absent   = anyOf(absence, `NoSuch[A-Z]\w+`, `there is no such`)
	removing = anyOf(removal)
	// cloudCode matches the codes of cloud APIs, and holds what they miss in one of its groups.
	cloudCode = regexp.MustCompile(`\b(?:([A-Z]\w*)NotFound(?:Exception|Fault)?|Invalid(\w+)\.NotFound|` +
		`(?:NoSuch|\w*Non[eE]xistent)([A-Z]\w+)|(\w+)DoesNotExist(?:Exception)?)\b`)
	// absentClause holds what is missed: the words before the absence, back to the start of their clause.
	absentClause = regexp.MustCompile(`(?i)([^:=,;()]*?)\b(?:` + absence + `)|\bno ([a-z ]+) found|there is no such (\w+)`)
	// removalClause holds what is being removed: the word before "deletion failed", or the verb's and a few more.
	removalClause = regexp.MustCompile(
		`(?i)\w+ (?:` + removal + `)\w* (?:error|fail)|\w*(?:` + removal + `)\w*(?: [\w-]+){0,4}`)
	// notANoun matches names, IDs and addresses.
	notANoun = regexp.MustCompile(`\\*["'][^"']*["']|\S*[\d/@]\S*`)
	filler   = naming.NewSet(`the a an this that it its specified given requested with id name named was were is are be
		has have could can wasn t resource object entity item exception fault rpc http status api error 404
		unable failed cannot not to get getting find read reading expected wanted but got you accessing due`)
	// making is in the error of a create or an update, after which the remote thing may well be there.
	making = anyOf(`creat(e|ing|ion)|updat(e|ing)|modify|deploy(ing)?\b`)
	// saving is a step before the removal, which fails on something else than what is to be removed.
	saving = anyOf(
		`\b(to|cannot|not) (take|export|upload|copy|archive|back ?up|pull)\b`,
		`\b(taking|exporting|uploading|copying|archiving|backing up|pulling)\b`,
		`: (final )?backup failed`, `\bdelete hook\b`,
	)
	// needed is what a cleanup reads or calls on its way. That such a thing is absent leaves the remote one in place.
	needed = anyOf(
		`"[^" ]+" not found`, `secret|credential|token|config|\brole\b|account|endpoint|\bhost\b|executable|\bfile\b`,
		`sh: .*not found|exit (status|code) 127`,
		`page not found|<html|requested resource|no matches for|plugin|driver|webhook|backend|\bthe cache\b`,
		`'projects/[^/']+' was not found`,
	)
)

// SaysAbsent reports whether an error says that something is not there.
func SaysAbsent(text string) bool { return absent.MatchString(text) }

// failedRead holds the first few words of what a controller could not read, and the rest of the line.
var failedRead = regexp.MustCompile(`(?i)\b(?:cannot|can.t|could ?n.?t|unable to|failed to|error) ` +
	`(?:get|retriev|load|fetch|read|find|resolv)\w*((?: [\w-]+){1,3})(.*)`)

// FailsToRead reports whether an error says that an object could not be read. It has to give the kind, and either
// the name or no reason, since another thing of that kind may be meant.
func FailsToRead(text, kind, name string) bool {
	return slices.ContainsFunc(failedRead.FindAllStringSubmatch(text, -1), func(match []string) bool {
		isMeant := Mentions(match[0], name) || !strings.Contains(match[2], ":")
		return isMeant && naming.HasWhole(naming.Dashed(match[1]), naming.Dashed(kind))
	})
}

// unresolved leaves out a reference that is quoted, which is that of an image.
var unresolved = anyOf(`(cannot|could not|unable to|failed to) resolve (\w+ )?references?(:|$)`, `reference resolution`)

// FailsToResolve reports whether an error says that one of an object's references leads nowhere.
func FailsToResolve(text string) bool { return unresolved.MatchString(text) }

var unknownTopic = anyOf(`unknown[ _]?topic[ _]?or[ _]?partition`)

// isAlreadyGone reports whether all that an error misses is the very thing being removed.
func isAlreadyGone(text, kind string) bool {
	if needed.MatchString(text) || making.MatchString(text) || saving.MatchString(text) {
		return false
	}
	if unknownTopic.MatchString(text) {
		return strings.HasSuffix(kind, "Topic")
	}
	var missed []string
	for _, code := range cloudCode.FindAllStringSubmatch(text, -1) {
		missed = append(missed, strings.Join(code[1:], ""))
	}
	if slices.ContainsFunc(missed, func(thing string) bool { return isPartOf(thing, kind) }) {
		return false
	}
	// A cleanup often meets a cloud's code as it reads what it is about to delete. Plain words need a verb.
	if len(missed) == 0 && !removing.MatchString(text) {
		return false
	}
	plain := notANoun.ReplaceAllStringFunc(cloudCode.ReplaceAllString(text, ""), keepStatus)
	// A dash ends a clause as a colon does.
	plain = strings.ReplaceAll(plain, " - ", ": ")
	for _, at := range absentClause.FindAllStringIndex(plain, -1) {
		clause := absentClause.FindStringSubmatch(plain[at[0]:at[1]])
		thing := strings.Join(clause[1:], "")
		if len(tellingWords(thing)) == 0 {
			// A bare 404 is the answer to whichever step met it.
			thing = strings.Join(step.FindAllString(plain[:at[0]], -1), " ")
		}
		missed = append(missed, thing)
	}
	isAnother := func(thing string) bool { return !isRemoved(thing, text, kind) }
	return len(missed) > 0 && !slices.ContainsFunc(missed, isAnother)
}

// isPartOf reports whether what an error misses is a kind with more words after it, as BucketPolicy is.
func isPartOf(thing, kind string) bool {
	rest, found := strings.CutPrefix(strings.Join(tellingWords(thing), ""), strings.ToLower(kind))
	return kind != "" && found && rest != "" && rest != "s"
}

// step matches a clause about something that a cleanup does on its way.
var step = regexp.MustCompile(`(?i)[^:]*\b` +
	`(?:list|log ?in|get|read(?:[^y]|$)|fetch|authenticat|connect|quer|describ)[^:]*`)

func tellingWords(text string) []string {
	return slices.DeleteFunc(naming.Words(text), func(word string) bool { return filler[word] })
}

// keepStatus drops a name, but neither the status 404 nor the colon that ends a clause.
func keepStatus(word string) string {
	if strings.TrimRight(word, ":,") == "404" {
		return word
	}
	return word[len(strings.TrimRight(word, ":,")):]
}

// ofManyParts matches the kinds whose cleanup removes one thing after another. One may be gone, and not the rest.
var ofManyParts = regexp.MustCompile(`(Cluster|ControlPlane|Stack|Application|Release|Workspace|Terraform)$`)

// settings are parts of a remote thing. Any other word after its kind may be its name.
var settings = naming.NewSet("policy acl tag tags rule rules attachment binding")

// isRemoved reports whether some words stand for an object of a kind, or for what a text says is being removed.
func isRemoved(thing, text, kind string) bool {
	words := tellingWords(thing)
	removed := naming.Words(kind)
	if !ofManyParts.MatchString(kind) {
		removed = append(removed, naming.Words(strings.Join(removalClause.FindAllString(text, -1), " "))...)
	}
	if len(words) > 1 && settings[words[len(words)-1]] && isPartOf(thing, kind) {
		return false
	}
	// RDS puts "DB" before each of its kinds.
	isOther := func(word string) bool {
		return !slices.Contains(removed, word) && !slices.Contains(removed, strings.TrimPrefix(word, "db"))
	}
	startsAsKind := kind != "" && strings.HasPrefix(strings.Join(words, ""), strings.ToLower(kind))
	return !slices.ContainsFunc(words, isOther) || startsAsKind
}

// notFound is how the API server and its clients miss an object. It holds the kind or the resource.
// A lister writes it in the singular, which only an API group or a built-in kind tells from a remote thing.
var notFound = regexp.MustCompile(`\b(?:([A-Z]\w+|[a-z]+s|secret|configmap|serviceaccount|persistentvolume)` +
	`(?:\.[a-z0-9.-]+)?|([a-z]+)\.[a-z0-9-]+\.[a-z0-9.-]+) \\*"[a-z0-9][a-z0-9.:-]*\\*" not found`)

// operands are what a cleanup deletes, and hardly ever needs.
var operands = naming.NewSet("pod node job deployment statefulset daemonset persistentvolumeclaim persistentvolume")

// lacksAnObject reports whether a cleanup misses a Kubernetes object that it reads, and not one that it removes.
func lacksAnObject(text, kind string) bool {
	match := notFound.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	missed := strings.TrimSuffix(strings.ToLower(match[1]+match[2]), "s")
	removed := strings.ToLower(strings.Join(removalClause.FindAllString(text, -1), " "))
	isOwn := missed == strings.TrimSuffix(strings.ToLower(kind), "s")
	return !isOwn && !strings.Contains(" "+removed, " "+missed) && (removed == "" || !operands[missed])
}

var noCredentials = anyOf(`\b(secrets?|credentials) (is|are) (empty|missing|required)`,
	`\b(missing|empty|no) (secrets?|credentials)\b`)

// LacksCredentials reports whether an error says that a call came with none.
func LacksCredentials(text string) bool { return noCredentials.MatchString(text) }
