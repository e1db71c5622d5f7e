package plan

import (
	"fmt"
	"strings"

	"github.com/limbo/limbo/model"
)

// command writes a step as kubectl would take it. Only the patch of finalizers can carry the UID.
func command(sh model.Shell, step model.Step) model.Script {
	o := step.Object
	switch step.Verb {
	case model.VerbDelete:
		args := []string{"--cascade=" + strings.ToLower(string(step.Policy)), "--wait=false"}
		if grace := step.GraceSeconds; grace != nil {
			args = append(args, fmt.Sprint("--grace-period=", *grace))
			if *grace == 0 {
				args = append(args, "--force")
			}
		}
		return sh.On(o, "delete", args...)
	case model.VerbRemoveFinalizer:
		return sh.Force(o, step.Finalizers...)
	case model.VerbFinalizeNamespace:
		return sh.On(o, "get", "-o", "json").
			Pipe(model.Command("jq", ".spec.finalizers -= "+string(model.JSON(step.Finalizers)))).
			Pipe(sh.Kubectl("replace", "--raw", "/api/v1/namespaces/"+o.Name+"/finalize", "-f", "-"))
	case model.VerbPatch:
		return sh.Set(o, step.Field)
	default:
		if step.Condition != "" {
			return sh.On(o, "wait", "--for=condition="+step.Condition)
		}
		return sh.On(o, "wait", fmt.Sprintf("--for=jsonpath={.%s}=%s", strings.Join(step.Field.Path, "."), strings.Trim(string(step.Field.Value), `"`)))
	}
}
