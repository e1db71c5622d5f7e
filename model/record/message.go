package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

const withheld = "(the rest is withheld, since it may quote a Secret)"

var (
	// denial ends where a webhook's or a policy's own words begin.
	denial = regexp.MustCompile(`^(?s:.*?)(denied (the )?request|failed calling webhook "[^"]*")`)
	// secretRefusal is the start of the server's refusal to write a Secret.
	secretRefusal = regexp.MustCompile(`(?i)\bsecrets? "[^"]*" is (forbidden|invalid)`)
	// harmless refusals are worded by the server alone, from names.
	harmless = regexp.MustCompile(`^[\w.-]+ "[^"]*" (not found|is forbidden: User "[^"]*" cannot \w+ resource [^:]*)$`)
)

// Message cuts a controller's message where it starts to relay a refusal about a Secret, or to list env entries.
func Message(text string) string {
	text = withoutEnv(text)
	for _, at := range secretRefusal.FindAllStringIndex(text, -1) {
		if !strings.HasPrefix(text[at[1]:], `: User "`) {
			text = text[:at[1]] + denial.FindString(text[at[1]:]) + " " + withheld
			break
		}
	}
	// A Namespace relays what a webhook said of any of its contents, and a webhook need not name the kind.
	const webhookDenial = "denied the request"
	before, _, denied := strings.Cut(text, webhookDenial)
	if denied && strings.HasPrefix(text, "Failed to delete all resource types") {
		return before + webhookDenial + " " + withheld
	}
	return text
}

// withoutEnv cuts a text where it starts to list env entries.
func withoutEnv(text string) string {
	if at := embeddedEnv.FindStringIndex(text); at != nil {
		return text[:at[0]] + "env " + Mask
	}
	return text
}

// Redact masks some values in a text. One that is very short is a setting, and would match by chance.
func Redact(text string, values []string) string {
	const shortest = 6
	longestFirst := slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) })
	for _, value := range longestFirst {
		if len(value) >= shortest {
			escaped := strings.Trim(string(model.JSON(value)), `"`)
			text = strings.NewReplacer(value, Mask, escaped, Mask).Replace(text)
		}
	}
	return text
}

// Censor knows what the server's errors about one object must not show.
type Censor struct {
	// Withhold keeps only the name of whoever refused, since any other part can echo a Secret.
	Withhold bool
	Values   []string
}

// Refusal makes the server's error for a write safe to show.
func (c Censor) Refusal(text string) string {
	// Further lines are a diff of the object, and a rejected value can be all of it.
	text, _, _ = strings.Cut(withoutEnv(Redact(text, c.Values)), "\n")
	if before, _, found := strings.Cut(text, `Invalid value: "{`); found {
		text = before + "Invalid value"
	}
	if !c.Withhold || harmless.MatchString(text) {
		return text
	}
	return cmp.Or(denial.FindString(text), "the server refused") + " " + withheld
}

// event is what limbo reads of an Event, in either of its two APIs.
type event struct {
	Metadata struct {
		UID               model.UID `json:"uid"`
		Name              string    `json:"name"`
		CreationTimestamp time.Time `json:"creationTimestamp"`
	} `json:"metadata"`
	InvolvedObject model.Ref `json:"involvedObject"`
	Regarding      model.Ref `json:"regarding"`
	Type           string    `json:"type"`
	Reason         string    `json:"reason"`
	Message        string    `json:"message"`
	Note           string    `json:"note"`
	Source         struct {
		Component string `json:"component"`
	} `json:"source"`
	ReportingComponent  string    `json:"reportingComponent"`
	ReportingController string    `json:"reportingController"`
	LastTimestamp       time.Time `json:"lastTimestamp"`
	EventTime           time.Time `json:"eventTime"`
	Series              struct {
		LastObservedTime time.Time `json:"lastObservedTime"`
	} `json:"series"`
}

// Notice records an Event.
func Notice(tree Tree) (model.Notice, error) {
	var e event
	if err := convert(tree, &e); err != nil {
		return model.Notice{}, err
	}
	about := cmp.Or(e.InvolvedObject, e.Regarding)
	message := Message(cmp.Or(e.Message, e.Note))
	if about.Kind == model.KindSecret.Kind || embeddedSecret.MatchString(message) {
		message = strings.TrimSpace(denial.FindString(message) + " " + withheld)
	}
	return model.Notice{
		ID:       cmp.Or(e.Metadata.UID, model.UID(e.Metadata.Name)),
		About:    about.UID,
		Warning:  e.Type == "Warning",
		Reporter: cmp.Or(e.Source.Component, e.ReportingComponent, e.ReportingController),
		Reason:   e.Reason,
		Message:  message,
		Last:     cmp.Or(e.Series.LastObservedTime, e.LastTimestamp, e.EventTime, e.Metadata.CreationTimestamp).UTC(),
	}, nil
}
