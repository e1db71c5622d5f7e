package cmd

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/shell"
)

// uninstall runs helm on the cluster that limbo is looking at, as the same user.
func (a *app) uninstall(ctx context.Context, origin model.Origin, release model.Ref) error {
	program, err := exec.LookPath("helm")
	if err != nil {
		return fmt.Errorf("%w, since it is not on the PATH", model.ErrNoHelm)
	}
	flags, complete := shell.For(origin).HelmFlags()
	// In a Pod, helm would ignore the flags and act as the Pod's account.
	inPod := !origin.Flags.Has("context") && !origin.Flags.Has("server")
	if !complete || inPod && len(flags) > 0 {
		return fmt.Errorf("%w as the same user, since helm lacks a connection flag that limbo was given", model.ErrNoHelm)
	}
	helm := exec.CommandContext(ctx, program, "uninstall", "--namespace="+release.Namespace)
	helm.Env = slices.DeleteFunc(os.Environ(), redirectsHelm)
	for _, flag := range flags {
		if flag.Key == "kube-token" {
			// Other users of this machine can read a process's arguments.
			helm.Env = append(helm.Env, "HELM_KUBETOKEN="+*a.kube.BearerToken)
		} else {
			helm.Args = append(helm.Args, "--"+flag.Key+"="+flag.Value)
		}
	}
	helm.Args = append(helm.Args, "--", release.Name)
	if output, err := helm.CombinedOutput(); err != nil {
		return fmt.Errorf("helm uninstall: %w: %s", err, bytes.TrimSpace(output))
	}
	return nil
}

// redirectsHelm reports whether a variable would send helm to another cluster, user or store of records.
func redirectsHelm(variable string) bool {
	return strings.HasPrefix(variable, "HELM_KUBE") || strings.HasPrefix(variable, "HELM_DRIVER=")
}
