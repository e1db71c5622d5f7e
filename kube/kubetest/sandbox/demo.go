package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// ages says how long ago each case's deletion is to have begun, by a part of its namespace or name.
var ages = []struct {
	part string
	age  time.Duration
}{
	{"reports", 74 * time.Hour},
	{"stats", 75 * time.Hour},
	{"queue", 26 * time.Hour},
	{"team-", 26 * time.Hour},
	{"dns", 9 * time.Hour},
	{"edge-7", 134 * time.Minute},
	{"store", 95 * time.Minute},
	{"shop", 47 * time.Minute},
	{"instance-manager", 38 * time.Minute},
	{"edge", 31 * time.Minute},
	{memberName, 23 * time.Minute},
	{"billing", 23 * time.Minute},
	{"fleet", 18 * time.Minute},
	{"web", 12 * time.Minute},
	{"data", 4 * time.Minute},
}

const (
	lifetime   = 41 * 24 * time.Hour
	memberName = kubetest.SandboxMember
)

var (
	timestamp = regexp.MustCompile(`"(creationTimestamp|deletionTimestamp|lastTransitionTime|time)":"([^"]+)"`)
	// builtIn picks what every API server makes for itself, some of it named for the machine.
	builtIn = regexp.MustCompile(
		`bootstrapping|automanaged|"kube-system"|"(FlowSchema|PriorityLevelConfiguration|IPAddress|ServiceCIDR)"`,
	)
)

// writeDemo takes an ordinary snapshot, and moves its times back.
func writeDemo(kubeconfig, path string) error {
	var taken bytes.Buffer
	args := []string{"limbo", "snapshot", "--kubeconfig", kubeconfig, "--member", memberName + "=" + memberName}
	if cmd.Run(context.Background(), args, cmd.Streams{Out: &taken, Err: os.Stderr}) != 0 {
		return errors.New("no snapshot could be taken")
	}
	var compact bytes.Buffer
	var snapshot model.Snapshot
	if err := errors.Join(json.Compact(&compact, taken.Bytes()), json.Unmarshal(compact.Bytes(), &snapshot)); err != nil {
		return err
	}
	tidy(&snapshot)
	// Karmada's member has no proxy here, and the error would name a port.
	snapshot.Members = slices.DeleteFunc(snapshot.Members, func(m model.MemberSnapshot) bool { return m.Snapshot == nil })
	for _, member := range snapshot.Members {
		tidy(member.Snapshot)
	}
	// An item on each line keeps the file's diffs readable.
	text := strings.ReplaceAll(string(model.JSON(snapshot)), `},{"apiVersion":`, "},\n"+`{"apiVersion":`)
	return os.WriteFile(path, []byte(text+"\n"), 0o644)
}

func tidy(snapshot *model.Snapshot) {
	snapshot.Items = slices.DeleteFunc(snapshot.Items, func(item json.RawMessage) bool { return builtIn.Match(item) })
	for i, item := range snapshot.Items {
		snapshot.Items[i] = aged(item)
	}
}

func aged(item json.RawMessage) json.RawMessage {
	var o kubetest.Object
	var age time.Duration
	if json.Unmarshal(item, &o.Object) == nil {
		for _, candidate := range slices.Backward(ages) {
			if strings.Contains(cmp.Or(o.GetNamespace(), o.GetName()), candidate.part) {
				age = candidate.age
			}
		}
	}
	return timestamp.ReplaceAllFunc(item, func(match []byte) []byte {
		parts := timestamp.FindSubmatch(match)
		moment, _ := time.Parse(time.RFC3339, string(parts[2]))
		if string(parts[1]) == "creationTimestamp" {
			moment = moment.Add(-lifetime)
		}
		return bytes.Replace(match, parts[2], []byte(moment.Add(-age).Format(time.RFC3339)), 1)
	})
}
