// Package logs reads the lines of controllers: zap as JSON or for the console, klog, logrus and Java.
package logs

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/symptom"
)

// entry is a line with its parts, as far as its format shows them.
type entry struct {
	model.LogLine
	// fields holds the values of a structured line. Those of a nested object have its key and a dot before theirs.
	fields         map[string]string
	level, message string
}

// reconciledName is that of the object which a structured line is about. A controller may add a second "name", for
// something remote, so that comes last.
func (e entry) reconciledName() string {
	underKind := ""
	if kind := e.reconciledKind(); kind != "" {
		underKind = cmp.Or(e.fields[kind+".name"], subjectAt(kind, e.fields[kind]).name)
	}
	return cmp.Or(underKind, e.fields["Request.Name"], e.fields["name"])
}

// reconciledKind is that of the object which a line of controller-runtime is about.
func (e entry) reconciledKind() string {
	return cmp.Or(e.fields["controllerKind"], e.fields["reconciler kind"])
}

// field returns the value of the first of some keys that a line has, as it is spelt or else in whichever case.
func (e entry) field(keys ...string) string {
	for _, key := range keys {
		if e.fields[key] != "" {
			return e.fields[key]
		}
		for _, written := range slices.Sorted(maps.Keys(e.fields)) {
			if strings.EqualFold(written, key) && e.fields[written] != "" {
				return e.fields[written]
			}
		}
	}
	return ""
}

var (
	klogHeader = regexp.MustCompile(`^([IWEF])\d{4} [\d:.]+ +\d+ [^\]]*\] `)
	// logrusHeader is what logrus writes where it is told to use colours: a level of four letters, and a time.
	logrusHeader = regexp.MustCompile(`^([IWEFD])(?:NFO|ARN|RRO|ATA|EBU)\[[^\]]*\] `)
	// levelWord is a level that stands by itself near the start of a line, as zap and Java write it, or a letter
	// before a bar. In lower case it has only a time before it, since a message may have the word too.
	levelWord = regexp.MustCompile(`^(?:.{0,60}?(?:^|[\s\[])(ERROR|SEVERE|FATAL|PANIC|WARN|WARNING|INFO|DEBUG)|` +
		`[\d\sTZe:.,/+\[\]-]*?(?:^|[\s\[])(error|warn|info|debug|[EWID] \|))[\s\]:]+`)
	keyValue = regexp.MustCompile(`"?([\w.-]+)"?=("(?:[^"\\]|\\.)*"|[^\s{]\S*)`)
	// exception starts the lines that Java and Python write under an entry, apart from the frames of a stack.
	exception = regexp.MustCompile(
		`^(Caused by: )?(([a-z]\w*\.)*[A-Z]\w*(Exception|Error)(:|$)|([a-z]\w*\.)+[A-Z]\w+: )`)
	frame = regexp.MustCompile(`^(\s|Traceback \()`)
	// javaSource is the logger and the thread that come before a Java message.
	javaSource = regexp.MustCompile(`^((\[[^\]]*\]|\([^)]*\)|[\w.$]+:\d+|\d+|-+)\s*)+`)
	failing    = regexp.MustCompile(`(?i)\b(cannot|can.t|could ?n.?t|unable|fail(ed|ure)?|error(ed)?|unsuccessful)\b`)
	// lostEvent is what client-go logs for each Event in a namespace that is being deleted. No cleanup stops at it.
	lostEvent  = regexp.MustCompile(`Server rejected event|Unable to write event`)
	endsTheRun = regexp.MustCompile(`^(panic|fatal error|flag provided but not defined|(Error: )?unknown flag): `)
	colour     = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// Entries are those of one log.
type Entries []entry

// Parse splits a log whose lines start with the kubelet's timestamp.
func Parse(log string) Entries {
	var all []entry
	// failed is the error that a stack trace may follow.
	failed := -1
	for line := range strings.Lines(joinBlocks(colour.ReplaceAllString(log, ""))) {
		stamp, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		at, err := time.Parse(time.RFC3339Nano, stamp)
		if err != nil {
			text = strings.TrimRight(line, "\r\n")
		}
		switch {
		case text == "":
		case failed >= 0 && exception.MatchString(text):
			all[failed].Text += " " + text
			all[failed].Error += ": " + strings.TrimPrefix(text, "Caused by: ")
		case failed >= 0 && frame.MatchString(text) && !levelWord.MatchString(text):
			// It is about the same object as the line that it goes on from.
			all = append(all, entry{LogLine: model.LogLine{Time: at, Text: text}, fields: all[failed].fields})
		default:
			all, failed = append(all, parse(at, text)), -1
			if all[len(all)-1].Error != "" {
				failed = len(all) - 1
			}
		}
	}
	explainFailedTasks(all)
	return all
}

// block is how klog writes a value that has several lines: indented, between "=<" and " >".
var block = regexp.MustCompile(`=<\r?\n((?:\S* ?\t.*\n)+)\S*  ?>`)

// joinBlocks quotes each such value on the line of its entry.
func joinBlocks(log string) string {
	return block.ReplaceAllStringFunc(log, func(whole string) string {
		var parts []string
		for line := range strings.Lines(block.FindStringSubmatch(whole)[1]) {
			_, text, _ := strings.Cut(line, "\t")
			parts = append(parts, strings.TrimSpace(text))
		}
		return "=" + strconv.Quote(strings.Join(parts, " "))
	})
}

func parse(at time.Time, text string) entry {
	e := entry{LogLine: model.LogLine{Time: at, Text: text}, fields: map[string]string{}}
	var level, message string
	rest := text
	if header := klogHeader.FindStringSubmatch(text); header != nil {
		level, rest = header[1], text[len(header[0]):]
	} else if header := logrusHeader.FindStringSubmatch(text); header != nil {
		level, rest = header[1], text[len(header[0]):]
	} else if word := levelWord.FindStringSubmatch(text); word != nil && !strings.HasPrefix(text, "{") &&
		!strings.Contains(text, "level=") {
		level = strings.TrimSuffix(word[1]+word[2], " |")
		rest = javaSource.ReplaceAllString(text[len(word[0]):], "")
	}
	if start := strings.Index(rest, `{"`); start >= 0 && addJSON(e.fields, "", []byte(rest[start:])) {
		unwrap(e.fields)
		message = strings.Join(strings.Fields(rest[:start]), " ")
		if strings.HasSuffix(message, "=") {
			// The object was only the value of the last pair.
			addPairs(e.fields, rest[:start])
			message = leadingMessage(message, e.fields)
		}
	} else {
		addPairs(e.fields, rest)
		message = leadingMessage(rest, e.fields)
	}
	level = cmp.Or(level, e.fields["level"], e.fields["severity"], e.fields["log.level"])
	message = cmp.Or(e.fields["msg"], e.fields["message"], message)
	e.level, e.message, e.Fatal = level, message, isFatal(level) || endsTheRun.MatchString(text)
	thrown, _, _ := strings.Cut(cmp.Or(e.fields["stack_trace"], e.fields["exception"]), "\n")
	failure := cmp.Or(
		e.fields["error"], e.fields["err"], e.fields["error.message"], e.fields["err.message"],
		lastLine(e.fields["exc_info"]), thrown)
	if failure == "null" || failure == "<nil>" {
		failure = ""
	}
	switch {
	case lostEvent.MatchString(text):
	case failure != "" && (message == "" || strings.HasSuffix(message, "Reconciler error")):
		e.Error = failure
	case failure != "" && strings.Contains(message, "error="+failure):
		e.Error = message
	case failure != "":
		e.Error = message + ": " + failure
	case isSevere(level), isWarning(level) && tellsOfFailure(message) && isAnError(message) &&
		!symptom.SaysAbsent(message):
		e.Error = message
	case isAnError(e.fields["reason"]):
		e.Error = message + ": " + e.fields["reason"]
	case failing.MatchString(e.fields["reason"]):
		e.Remark = message + ": " + e.fields["reason"]
	case tellsOfFailure(message) || symptom.HoldsBack(message) || symptom.SaysAbsent(message):
		e.Remark = message
	}
	return e
}

// noFailure matches a count of none, and an empty field of a struct that Go has printed.
var noFailure = regexp.MustCompile(` 0 failed|Error:(\([^)]*\)\(|<)?nil\b`)

func tellsOfFailure(message string) bool {
	return failing.MatchString(noFailure.ReplaceAllString(message, ""))
}

// isAnError tells an error, which some loggers give as the reason at any level, from a condition's reason, which is
// one word, and from good news such as "already deleted" or "no longer in use".
func isAnError(reason string) bool {
	switch symptom.Of(reason, "") {
	case model.CleanupFailed:
		return false
	case model.AlreadyGone, model.StillInUse, model.ObjectNotFound, model.DeletionProtected:
		return strings.Contains(reason, " ") && symptom.SoundsFailed(reason)
	default:
		return strings.Contains(reason, " ")
	}
}

// lastLine is where a Python traceback has its exception.
func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func isSevere(level string) bool {
	return isFatal(level) || slices.Contains([]string{"e", "error", "severe", "dpanic"}, strings.ToLower(level))
}

func isWarning(level string) bool {
	return slices.Contains([]string{"w", "warn", "warning"}, strings.ToLower(level))
}

func isFatal(level string) bool {
	return slices.Contains([]string{"f", "fatal", "panic"}, strings.ToLower(level))
}

// leadingMessage returns the quoted message that structured klog starts with, or else all the text.
func leadingMessage(text string, fields map[string]string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && len(fields) > 0 {
		message, _ := strconv.Unquote(quoted)
		return message
	}
	return text
}

func addPairs(fields map[string]string, text string) {
	for _, pair := range keyValue.FindAllStringSubmatch(text, -1) {
		value, err := strconv.Unquote(pair[2])
		if err != nil && (pair[1] == "message" || pair[1] == "msg") && !strings.Contains(text, "level=") {
			// Outside logfmt, that is the first word of something that the line quotes.
			continue
		}
		if err != nil {
			// Java writes {name='a', namespace='b'}.
			value = strings.Trim(pair[2], "',}")
		}
		fields[pair[1]] = value
	}
}

// addJSON reports whether the text is a JSON object.
func addJSON(fields map[string]string, prefix string, text []byte) bool {
	var object map[string]json.RawMessage
	if json.Unmarshal(text, &object) != nil {
		return false
	}
	for key, raw := range object {
		var value string
		if json.Unmarshal(raw, &value) == nil {
			fields[prefix+key] = value
		} else if prefix == "" || key == "metadata" && !strings.HasSuffix(prefix, "metadata.") {
			// Each level parses the rest again, so the depth has a bound.
			addJSON(fields, prefix+key+".", raw)
		}
	}
	return true
}

// wrappers are the keys under which some loggers put all the fields of an entry.
var wrappers = naming.NewSet("context fields mdc")

// unwrap gives the fields under a wrapper the names that they would have outside it, where those are free.
func unwrap(fields map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if wrapper, inner, _ := strings.Cut(key, "."); wrappers[wrapper] && inner != "" && fields[inner] == "" {
			fields[inner] = fields[key]
		}
	}
}
