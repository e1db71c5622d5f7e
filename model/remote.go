package model

// Workload is the manifests that a hub hands to another cluster, cut down to their names.
type Workload struct {
	Manifests []Manifest `json:"manifests,omitempty"`
}

// Manifest names an object on another cluster.
type Manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Namespace string `json:"namespace,omitempty"`
		Name      string `json:"name"`
	} `json:"metadata"`
}

// Ref points at the object.
func (m Manifest) Ref() Ref {
	return Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name}
}

// RemoteEffect is the fate of an object on another cluster: FateDeleted or FateKept.
type RemoteEffect struct {
	Cluster string `json:"cluster"`
	// Ref has a UID and a context if limbo has seen the object there.
	Ref  Ref  `json:"object"`
	Fate Fate `json:"fate"`
	// Via is the object here that stands for it.
	Via UID `json:"via"`
	// MayBeKept says that a deleted object could stay after all, by a race or by a rule that limbo cannot read.
	MayBeKept bool `json:"mayBeKept,omitempty"`
	// Follows says that the hub sends nothing for the object: it goes with another, by the member's own forecast.
	Follows bool `json:"follows,omitempty"`
}

// RemotePlace names an object on another cluster.
type RemotePlace struct {
	Cluster string
	Key     Key
}

// Place is the same whether or not the member was read.
func (e RemoteEffect) Place() RemotePlace { return RemotePlace{e.Cluster, e.Ref.Key()} }
