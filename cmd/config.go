package cmd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/themes"
)

const (
	configVersion    = "1"
	maxConfigBytes   = 1 << 20
	defaultRetention = 90 * 24 * time.Hour
)

// config is the config file, checked.
type config struct {
	rules      []plan.Rule
	finalizers []model.FinalizerEntry
	retention  time.Duration
	theme      themes.Name
	members    pairs.List
}

// configFile keeps values as nodes, so that an error can name its line.
type configFile struct {
	Version    yaml.Node              `yaml:"version"`
	Theme      yaml.Node              `yaml:"theme"`
	Policies   []ruleEntry            `yaml:"policies"`
	Finalizers []model.FinalizerEntry `yaml:"finalizers"`
	Members    map[string]yaml.Node   `yaml:"members"`
	Journal    journalEntry           `yaml:"journal"`
}

type journalEntry struct {
	Retention yaml.Node `yaml:"retention"`
}

type ruleEntry struct {
	Chart     yaml.Node `yaml:"chart"`
	Release   yaml.Node `yaml:"release"`
	Selector  yaml.Node `yaml:"selector"`
	Kind      yaml.Node `yaml:"kind"`
	Namespace yaml.Node `yaml:"namespace"`
	Cascade   yaml.Node `yaml:"cascade"`
}

// loadConfig reads the file that was named, or else the usual one if that exists.
func loadConfig(named string) (config, error) {
	path := cmp.Or(named, userPath("XDG_CONFIG_HOME", ".config", "config.yaml"))
	file, err := os.Open(path)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		return config{retention: defaultRetention}, nil
	} else if err != nil {
		return config{}, err
	}
	defer file.Close()
	cfg, err := parseConfig(file)
	if err != nil {
		return config{}, fmt.Errorf("%s: %w", path, err)
	}
	return cfg, nil
}

func parseConfig(from io.Reader) (config, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxConfigBytes+1))
	if err != nil || len(data) > maxConfigBytes {
		return config{}, cmp.Or(err, errors.New("it is larger than the limit of 1 MiB"))
	}
	var file configFile
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return config{}, reword(err)
	}
	if second := (yaml.Node{}); decoder.Decode(&second) == nil && second.Content[0].Tag != "!!null" {
		return config{}, fmt.Errorf("line %d: a second document starts here; the config is one", second.Line)
	}

	cfg := config{retention: defaultRetention, finalizers: file.Finalizers}
	var version string
	errs := []error{
		scalar(file.Version, &version, parseVersion),
		scalar(file.Theme, &cfg.theme, themes.Parse),
		scalar(file.Journal.Retention, &cfg.retention, parseRetention),
	}
	for i, entry := range file.Policies {
		rule, err := entry.rule()
		if cfg.rules = append(cfg.rules, rule); err != nil {
			errs = append(errs, fmt.Errorf("policies, rule %d: %w", i+1, err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(file.Members)) {
		member := pairs.Pair{Key: name}
		errs = append(errs, scalar(file.Members[name], &member.Value, asText))
		cfg.members = append(cfg.members, member)
	}
	for i, entry := range file.Finalizers {
		if err := catalogue.Validate(entry); err != nil {
			errs = append(errs, fmt.Errorf("finalizers, entry %d: %w", i+1, err))
		}
	}
	return cfg, cmp.Or(errs...)
}

func (e ruleEntry) rule() (plan.Rule, error) {
	var rule plan.Rule
	err := cmp.Or(
		scalar(e.Chart, &rule.Chart, asText), scalar(e.Release, &rule.Release, asText), scalar(e.Kind, &rule.Kind, asText),
		scalar(e.Namespace, &rule.Namespace, asText), scalar(e.Cascade, &rule.Policy, model.ParsePolicy),
		scalar(e.Selector, &rule.Selector, func(value string) (labels.Selector, error) { return labels.Parse(value) }),
	)
	if err == nil && rule.Policy == "" {
		err = errors.New("it needs a cascade: background, foreground or orphan")
	}
	return rule, err
}

// scalar parses a key's value if the key is there. An empty one is an error: in a rule it would match everything.
func scalar[T any](node yaml.Node, into *T, parse func(string) (T, error)) (err error) {
	var value string
	switch {
	case node.IsZero():
		return nil
	case node.Decode(&value) != nil:
		err = errors.New("one value goes here, not a list or a map")
	case strings.TrimSpace(value) == "":
		err = errors.New("the value is empty")
	default:
		*into, err = parse(strings.TrimSpace(value))
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

func asText(value string) (string, error) { return value, nil }

func parseVersion(text string) (string, error) {
	if text != configVersion {
		return "", fmt.Errorf("this limbo reads version %s of the config, not %q", configVersion, text)
	}
	return text, nil
}

func parseRetention(text string) (time.Duration, error) {
	const day, century = 24 * time.Hour, 36500
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && days >= 0 &&
		(days == 0 || strings.HasSuffix(text, "d")) {
		return time.Duration(min(days, century)) * day, nil
	}
	if retention, err := time.ParseDuration(text); err == nil && retention >= 0 {
		return retention, nil
	}
	return 0, fmt.Errorf("a retention is a time such as 90d or 12h, or 0 to keep everything, not %q", text)
}

var (
	unknownKey = regexp.MustCompile(`field (.+) not found in type .*`)
	wrongShape = regexp.MustCompile(`cannot unmarshal .* into (\S+)`)
)

// reword says what the YAML library does, without the names of Go types.
func reword(err error) error {
	text := unknownKey.ReplaceAllString(dump.YAMLError(err).Error(), `unknown key "$1"`)
	return errors.New(wrongShape.ReplaceAllStringFunc(text, func(match string) string {
		switch wanted := wrongShape.FindStringSubmatch(match)[1]; {
		case strings.HasPrefix(wanted, "[]"):
			return "a list goes here"
		case wanted == "bool":
			return "true or false goes here"
		case wanted == "string" || wanted == "model.Risk":
			return "one value goes here"
		}
		return "keys with their values go here"
	}))
}
