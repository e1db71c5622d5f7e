package tui_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model"
)

// catchUp hands over the messages that have come, and waits for none.
func (s *story) catchUp() {
	for len(s.messages) > 0 {
		s.send(<-s.messages)
	}
}

func TestNoRunOfKeysBreaksTheFrame(t *testing.T) {
	keys := strings.Fields("1 2 3 4 5 6 7 j j j j k g G J K enter enter esc esc esc space ctrl-a tab right left " +
		"s o x f ctrl-d T p r y d l c u n ? / : ctrl-o Y")
	random := rand.New(rand.NewPCG(1, 9))
	s, width, height := demo(t), 120, 30
	for press := range 1500 {
		if press%100 == 99 {
			width, height = 80+random.IntN(140), 24+random.IntN(30)
			s.resize(width, height)
		}
		key := keys[random.IntN(len(keys))]
		s.press(key).catchUp()
		lines := strings.Split(s.screen(), "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > width || len(lines) != height {
				t.Fatalf("after key %d, %s, the screen is not %d×%d:\n%s", press, key, width, height, s.screen())
			}
		}
	}
}

func TestEveryActionOnEveryKindOfObjectHasAPlanOrAReason(t *testing.T) {
	s := demo(t)
	monitor, _ := s.Connect()
	defer monitor.Close()
	var objects []*model.Object
	err := monitor.Read(t.Context(), func(v model.View) { objects, _ = v.List(model.Query{}) })
	if err != nil || len(objects) == 0 {
		t.Fatalf("the demo has %d objects: %v", len(objects), err)
	}
	type sort struct {
		kind     model.Kind
		deleting bool
	}
	samples := map[sort]model.Ref{}
	var targets []model.Ref
	for _, o := range objects {
		if of := (sort{o.Type.GroupKind(), o.Deleting()}); samples[of].Name == "" || o.Name < samples[of].Name {
			samples[of] = o.Ref()
		}
		if release := o.Labels.Get("name"); o.Labels.Get("owner") == "helm" {
			targets = append(targets, model.ReleaseRef(o.Namespace, release))
		}
	}
	for _, sample := range samples {
		targets = append(targets, sample)
	}

	yes, last := true, 100
	for _, intent := range []model.Intent{
		{Action: model.ActionDelete},
		{Action: model.ActionDelete, Preserve: &yes},
		{Action: model.ActionFinalize, AllFinalizers: true},
		{Action: model.ActionPolicy, Policy: model.Foreground},
		{Action: model.ActionPriority, Priority: &last},
		{Action: model.ActionSweep},
		{Action: model.ActionTeardown, IncludeDependents: true},
	} {
		for _, target := range targets {
			if target.IsRelease() && intent.Action != model.ActionTeardown {
				continue
			}
			intent.Targets = []model.Ref{target}
			// A new engine has read nothing, so the rules also meet every answer while it is pending.
			cold, _ := s.Connect()
			p, err := cold.Plan(t.Context(), intent)
			_ = cold.Close()
			if err == nil && !p.Runnable() && p.Guard == "" && len(p.Skipped) == 0 {
				t.Errorf("%s of %s sends nothing, and does not say why", intent.Action, target)
			}
		}
	}
}
