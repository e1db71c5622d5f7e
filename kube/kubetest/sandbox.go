package kubetest

// SandboxMember is the name of the hub's member, and of its context.
const SandboxMember = "plant-2"

// Sandbox is a hub that is full of stuck deletions, and one member.
type Sandbox struct {
	// Kubeconfig has both, and the hub as its current context.
	Kubeconfig  string
	hub, member *Client
}

// StartSandbox returns once every deletion has stuck.
func StartSandbox(t T) *Sandbox {
	t.Helper()
	hub, member := Start(t, Options{}), Start(t, Options{})
	s := &Sandbox{
		Kubeconfig: Kubeconfig(t, Context{Name: "sandbox", Plane: hub}, Context{Name: SandboxMember, Plane: member}),
		hub:        hub.Client(t),
		member:     member.Client(t),
	}
	s.hub.StuckOnMember(SandboxMember, s.member)
	s.hub.Sandbox()
	return s
}

// AnswerFixes starts the stand-ins that finish a deletion once its cause has been fixed.
func (s *Sandbox) AnswerFixes() {
	s.hub.StandInKubelet("data")
	s.hub.StandInOperator("db-system", "db-operator", "database", "shop")
	s.hub.StandInKarmada("store", "store-member")
	s.member.StandInOperator("billing-system", "db-operator", "database", "billing")
}

// Sandbox makes a case of each system, and then the scenarios.
func (c *Client) Sandbox() {
	c.t.Helper()
	c.ManagedCluster("edge-7")
	c.DeleteManagedCluster("edge-7")

	c.Karmada("store")
	c.SetStatus("cluster.cluster.karmada.io store-member",
		`conditions: [{type: Ready, status: "False", reason: ClusterNotReachable, message: cluster is not reachable}]`)
	c.load("karmada-stuck", "store")
	c.Delete("work karmada-es-store-member/search-5d8f7")

	c.Namespaces("capi-system")
	c.RunningDeployment("capi-system", "capi-controller-manager")
	c.ClusterAPI("fleet")
	c.DeleteClusterAPI("fleet")
	c.InstanceGroup("instance-manager")
	c.RunningDeployment("instance-manager", "instance-manager")
	c.Helm("apps")
	c.CacheRelease("cache-system")
	c.Scenarios()
}
