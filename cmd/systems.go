package cmd

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/crossplane"
	"github.com/limbo/limbo/model/systems/gitops"
	"github.com/limbo/limbo/model/systems/helm"
	"github.com/limbo/limbo/model/systems/karmada"
	"github.com/limbo/limbo/model/systems/keiko"
	"github.com/limbo/limbo/model/systems/kubernetes"
	"github.com/limbo/limbo/model/systems/ocm"
)

// Systems is the one list of what limbo knows. Core Kubernetes goes last.
var Systems = model.Systems{
	ocm.System{}, karmada.System{}, capi.System{}, keiko.System{}, helm.System{}, crossplane.System{},
	gitops.System{}, kubernetes.System{},
}
