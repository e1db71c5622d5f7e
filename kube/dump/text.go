package dump

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/limbo/limbo/model/phrase"
)

const howToDump = "make a dump with: kubectl get TYPES -A -o yaml --show-managed-fields > dump.yaml"

// headBytes is how much of a file decides whether it may hold objects.
const headBytes = 16 << 10

var (
	// startsAsObject matches the first field that kubectl, the API server or a manifest writes.
	startsAsObject = regexp.MustCompile(
		`^(\s*(#.*|---.*)\n)*\s*(\[\s*)?(\{\s*|- )?"?(apiVersion|kind|items|metadata)"?\s*:`)
	mentionsAPIVersion = regexp.MustCompile(`\bapiVersion"?\s*:`)
	// An audit log's entries have a kind too, and are no objects.
	auditEntry = regexp.MustCompile(`^.*"apiVersion":"audit\.k8s\.io/`)

	// A template has actions where a manifest has values, and nothing that only a server writes.
	templateAction  = regexp.MustCompile(`(?m)(^|: |- )\s*["']?\{\{`)
	writtenByServer = regexp.MustCompile(`(?m)^(items:|[ -]*(uid|resourceVersion|deletionTimestamp): [^{]*$)`)
)

// slips are the ways in which something else ends up where a dump should be.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`(?m)^(Warning: |[WEI]\d{4} \d\d:\d\d:)`), "a warning from kubectl's standard error is mixed in"},
	{regexp.MustCompile(`(?m)^(Error from server|error: |No resources found)`), "this is an error message of kubectl's"},
	{
		regexp.MustCompile(`(?m)^((\S.{0,80})?[$#%>❯➜] +)(kubectl|oc|k|cat) |^(\S*[$%>❯]|\S+@\S+.{0,80}[$#%]) *\r?$`),
		"a shell prompt was pasted with the output",
	},
	{regexp.MustCompile(`(?m)^(NAMESPACE +)?NAME +[A-Z]`), "this is a table from kubectl get, which has no finalizers"},
	{regexp.MustCompile(`(?m)^Name: +\S+\r?\n(Namespace|Labels|Roles): `), "this is the output of kubectl describe"},
}

// slipIn looks at both ends of a text that could not be read. It returns nil if it knows no cause.
func slipIn(data []byte) error {
	for _, from := range []int{0, max(len(data)-headBytes, 0)} {
		// A line's end must not pass for a whole line.
		if from > 0 {
			from += bytes.IndexByte(data[from:], '\n') + 1
		}
		end := data[from:min(from+headBytes, len(data))]
		for _, slip := range slips {
			if at := slip.pattern.FindIndex(end); at != nil {
				line := 1 + bytes.Count(data[:from+at[0]], []byte("\n"))
				return fmt.Errorf("line %d: %s; %s", line, slip.cause, howToDump)
			}
		}
	}
	return nil
}

// readText reads a file that is no archive. Among others, it is a stray unless it holds objects or begins to.
func (b *builder) readText(f file) error {
	text := bufio.NewReaderSize(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	begun := startsAsObject.Match(head) || mentionsAPIVersion.Match(head) && hasPastedStart(head)
	if f.among && !mayHoldObjects(f.name, head, begun) {
		b.strays = append(b.strays, f.name)
		return nil
	}

	data, readErr := withoutLogs(text, b.parseRoom)
	if errors.Is(readErr, errTooLarge) && f.among && !begun || f.among && isTemplate(data) {
		b.strays = append(b.strays, f.name)
		return nil
	}
	if readErr != nil && !errors.Is(readErr, errLogCutShort) {
		return readErr
	}
	earlier := b.recognised
	b.lenient, b.recognised = f.among, false
	err = cmp.Or(b.parse(data), readErr)
	holdsObjects := b.recognised
	b.recognised = b.recognised || earlier
	if f.among && !holdsObjects && (err == nil || !begun) {
		b.strays = append(b.strays, f.name)
		return nil
	}
	b.parseRoom -= int64(len(data))
	if err != nil {
		return cmp.Or(slipIn(data), err)
	}
	if bytes.HasPrefix(data, []byte("Warning: ")) {
		// In YAML, such a line is only one more field.
		b.warned = true
	}
	return nil
}

// hasPastedStart is true of a dump with a prompt or a warning before it.
func hasPastedStart(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	return slipIn(first) != nil && (startsAsObject.Match(rest) || hasPastedStart(rest))
}

func mayHoldObjects(name string, head []byte, begun bool) bool {
	switch path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".log":
		return false
	case ".yaml", ".yml", ".json":
		return (begun || mentionsAPIVersion.Match(head)) && !auditEntry.Match(head)
	}
	return begun && !auditEntry.Match(head)
}

func isTemplate(data []byte) bool {
	return bytes.Contains(data, []byte("{{")) && !startsJSON.Match(data) && !writtenByServer.Match(data) &&
		templateAction.Match(data)
}

// Skipped says in a sentence which files held no objects. It is empty if there were none.
func (s *Source) Skipped() string {
	var strays, warning string
	if len(s.strays) > 0 {
		strays = "Skipped " + phrase.Plural(len(s.strays), "file") + " with no Kubernetes objects: " +
			phrase.Few(s.strays) + "."
	}
	if s.warned {
		warning = "Skipped a Warning: line from kubectl's standard error; " + howToDump
	}
	return phrase.Sentences(strays, warning)
}
