package kubetest

import (
	"cmp"
	"crypto/rand"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Context is one of a kubeconfig's. Address stands in for the Plane's own, if it is set.
type Context struct {
	Name    string
	Plane   *Plane
	Address string
}

// Kubeconfig writes Admin's for several contexts, the first of them current. It goes with that one's Plane.
func Kubeconfig(t T, contexts ...Context) string {
	t.Helper()
	config := api.NewConfig()
	config.CurrentContext = contexts[0].Name
	for _, c := range contexts {
		server := "https://" + cmp.Or(c.Address, c.Plane.Address)
		config.Contexts[c.Name] = &api.Context{Cluster: c.Name, AuthInfo: c.Name}
		config.Clusters[c.Name] = &api.Cluster{Server: server, InsecureSkipTLSVerify: true}
		config.AuthInfos[c.Name] = &api.AuthInfo{Token: c.Plane.Token(Admin)}
	}
	path := contexts[0].Plane.path("kubeconfig-" + rand.Text())
	check(t, clientcmd.WriteToFile(*config, path))
	return path
}

// ClosedAddress is one on 127.0.0.1 that nothing listens on.
func ClosedAddress(t T) string { return FreeAddress(t) }
