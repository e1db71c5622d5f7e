package cmd

import (
	"testing"
	"time"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
)

func TestFlagsApplyToAPodsOwnConfiguration(t *testing.T) {
	flags := genericclioptions.NewConfigFlags(false)
	*flags.Impersonate, *flags.Timeout = "viewer", "7s"
	config := &rest.Config{BearerTokenFile: "token"}
	err := applyFlags(config, flags)
	if err != nil || config.Impersonate.UserName != "viewer" || config.Timeout != 7*time.Second ||
		config.BearerTokenFile != "token" {
		t.Errorf("got %+v, %v", config, err)
	}
}
