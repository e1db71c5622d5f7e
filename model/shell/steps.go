package shell

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// Tasks writes the steps of some tasks as one command.
func (s Shell) Tasks(tasks []model.Task) string {
	var commands []string
	for _, task := range tasks {
		for _, step := range task.Steps {
			commands = append(commands, s.Step(step))
		}
	}
	return Then(commands...)
}

// Step writes a step as kubectl would take it. Only the patch of finalizers can carry the UID.
func (s Shell) Step(step model.Step) string {
	switch ref := step.Ref; step.Verb {
	case model.VerbDelete:
		return s.delete(step)
	case model.VerbRemoveFinalizer:
		return s.on(ref, "patch", "--type=json", "-p", string(patch.Finalizers(step.Object, step.Finalizers...)))
	case model.VerbFinalizeNamespace:
		return pipe(
			s.on(ref, "get", "-o", "json"),
			Quote("jq", ".spec.finalizers -= "+string(model.JSON(step.Finalizers))),
			s.kubectl("replace", "--raw", "/api/v1/namespaces/"+ref.Name+"/finalize", "-f", "-"),
		)
	case model.VerbPatch:
		return s.set(ref, step.Fields())
	case model.VerbRestart:
		return s.on(ref, "rollout restart")
	case model.VerbUninstall:
		return s.Look(model.Look{Verb: model.HelmUninstall, Object: step.Release})
	case model.VerbCreate:
		return s.create(step)
	default:
		return s.await(step)
	}
}

func (s Shell) delete(step model.Step) string {
	if step.Object.Is(model.KindAPIService) && step.Policy == model.Background {
		// Everyone knows this one by its short form.
		return s.kubectl("delete", "apiservice/"+step.Ref.Name)
	}
	args := []string{"--cascade=" + strings.ToLower(string(step.Policy)), "--wait=false"}
	if grace := step.GraceSeconds; grace != nil {
		args = append(args, fmt.Sprint("--grace-period=", *grace))
		if *grace == 0 {
			args = append(args, "--force")
		}
	}
	return s.on(step.Ref, "delete", args...)
}

func (s Shell) create(step model.Step) string {
	if step.Object.Is(model.KindNamespace) {
		return s.kubectl("create", "namespace", step.Ref.Name)
	}
	return pipe(Quote("printf", "%s", string(step.Manifest)), s.kubectl("create", "-f", "-"))
}

func (s Shell) await(step model.Step) string {
	if step.Condition != "" {
		return s.on(step.Ref, "wait", "--for=condition="+step.Condition)
	}
	value := strings.Trim(string(step.Field.Value), `"`)
	return s.on(step.Ref, "wait", fmt.Sprintf("--for=jsonpath={.%s}=%s", step.Field.Place(), value))
}

// set uses kubectl's own verb for each field that has one, and one merge patch for all the others.
func (s Shell) set(ref model.Ref, fields []model.Field) string {
	var commands []string
	var others []model.Field
	for _, field := range fields {
		if command := s.setByVerb(ref, field); command != "" {
			commands = append(commands, command)
		} else {
			others = append(others, field)
		}
	}
	if len(others) > 0 {
		commands = slices.Insert(commands, 0, s.on(ref, "patch", "--type=merge", "-p", string(patch.Merge(nil, others...))))
	}
	return Then(commands...)
}

func (s Shell) setByVerb(ref model.Ref, field model.Field) string {
	if key, found := field.Under("metadata", "annotations"); found {
		return s.on(ref, "annotate", assignment(key, field)...)
	}
	if key, found := field.Under("metadata", "labels"); found {
		return s.on(ref, "label", assignment(key, field)...)
	}
	switch {
	case field.Is("spec", "replicas"):
		return s.on(ref, "scale", "--replicas="+string(field.Value))
	case field.Is("spec", "taints") && field.Removes():
		return s.on(ref, "taint", field.Entry.Name+"-")
	case field.Is("spec", "taints"):
		var taint struct{ Key, Value, Effect string }
		_ = json.Unmarshal(field.Value, &taint)
		return s.on(ref, "taint", taint.Key+"="+taint.Value+":"+taint.Effect)
	case field.Entry != nil:
		return s.on(ref, "patch", "--type=json", "-p", string(patch.Entry(field)))
	}
	return ""
}

func assignment(key string, field model.Field) []string {
	if field.Removes() {
		return []string{key + "-"}
	}
	return []string{"--overwrite", key + "=" + field.Text()}
}
