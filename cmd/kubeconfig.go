package cmd

import (
	"cmp"
	"errors"
	"net/url"
	"slices"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/limbo/limbo/model/pairs"
)

var errNoKubeconfig = errors.New("no kubeconfig with a current context was found; set KUBECONFIG or --context, " +
	"or try limbo --demo")

// repeatedFlags are those that say where to connect and as whom, and none that is a credential.
// They always name the context, so that a command still means this cluster when it is pasted later.
func repeatedFlags(flags *genericclioptions.ConfigFlags, context string) pairs.List {
	all := pairs.List{
		{Key: "kubeconfig", Value: *flags.KubeConfig},
		{Key: "context", Value: context},
		{Key: "cluster", Value: *flags.ClusterName},
		{Key: "user", Value: *flags.AuthInfoName},
		{Key: "server", Value: withoutPassword(*flags.APIServer)},
		{Key: "certificate-authority", Value: *flags.CAFile},
		{Key: "client-certificate", Value: *flags.CertFile},
		{Key: "client-key", Value: *flags.KeyFile},
		{Key: "tls-server-name", Value: *flags.TLSServerName},
		{Key: "proxy-url", Value: withoutPassword(*flags.ProxyURL)},
		{Key: "as", Value: *flags.Impersonate},
		{Key: "as-uid", Value: *flags.ImpersonateUID},
	}
	for _, group := range *flags.ImpersonateGroup {
		all = append(all, pairs.Pair{Key: "as-group", Value: group})
	}
	if *flags.BearerToken != "" {
		// With no token at all, the command would run as the context's user.
		all = append(all, pairs.Pair{Key: "token", Value: "THE-TOKEN-THAT-YOU-GAVE-LIMBO"})
	}
	if *flags.Insecure {
		all = append(all, pairs.Pair{Key: "insecure-skip-tls-verify", Value: "true"})
	}
	return slices.DeleteFunc(all, func(flag pairs.Pair) bool { return flag.Value == "" })
}

func withoutPassword(server string) string {
	parsed, err := url.Parse(server)
	if err != nil || parsed.User == nil {
		return server
	}
	parsed.User = nil
	return parsed.String()
}

// restConfig is that of a context or, with none and no server, that of the Pod that limbo runs in.
func restConfig(flags *genericclioptions.ConfigFlags, context string) (*rest.Config, error) {
	if context == "" && *flags.APIServer == "" && *flags.ClusterName == "" {
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, errNoKubeconfig
		}
		return config, applyFlags(config, flags)
	}
	config, err := flags.ToRawKubeConfigLoader().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoKubeconfig
	}
	return config, err
}

// applyFlags does for a Pod's own configuration what client-go does for a kubeconfig. Left to itself,
// client-go would drop --as there, and act with the account's full rights.
func applyFlags(config *rest.Config, flags *genericclioptions.ConfigFlags) (err error) {
	config.Impersonate = rest.ImpersonationConfig{
		UserName: *flags.Impersonate, UID: *flags.ImpersonateUID, Groups: *flags.ImpersonateGroup,
	}
	if *flags.BearerToken != "" {
		config.BearerToken, config.BearerTokenFile = *flags.BearerToken, ""
	}
	config.CAFile = cmp.Or(*flags.CAFile, config.CAFile)
	config.ServerName = *flags.TLSServerName
	config.Timeout, err = clientcmd.ParseTimeout(*flags.Timeout)
	return err
}
