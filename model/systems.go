package model

import "slices"

// Systems is the list of systems, in the order in which they are asked.
type Systems []System

// Annotations lists the prefixes of the annotations that any system reads.
func (s Systems) Annotations() []string {
	var prefixes []string
	for _, system := range s {
		prefixes = append(prefixes, system.Profile().Annotations...)
	}
	return prefixes
}

// Cleanup asks the first system that claims a Hold. Of one that none claims, only its controller can tell.
func (s Systems) Cleanup(v View, o *Object, hold Hold) Cleanup {
	for _, system := range s {
		if cleanup, mine := system.Cleanup(v, o, hold); mine {
			return cleanup
		}
	}
	return Cleanup{AskController: true}
}

// Package returns the first answer of any system.
func (s Systems) Package(o *Object) Package {
	for _, system := range s {
		if find := system.Profile().Package; find != nil {
			if found := find(o); found != (Package{}) {
				return found
			}
		}
	}
	return Package{}
}

// Facts gathers what every system knows of the object. What rests on a failed read is no fact.
func (s Systems) Facts(v View, o *Object) []Fact {
	var facts []Fact
	for _, system := range s {
		var found []Fact
		if doubts := Track(v, func() { found = system.Facts(v, o) }); len(doubts.Assumed) == 0 {
			facts = append(facts, found...)
		}
	}
	return facts
}

// IsCluster reports whether the object stands for a whole cluster.
func (s Systems) IsCluster(o *Object) bool {
	return slices.ContainsFunc(s, func(system System) bool {
		fleet := system.Profile().Fleet
		return fleet != nil && fleet.IsCluster(o)
	})
}

// PrioritizerOf returns the system that gives a kind a cleanup priority, or nil.
func (s Systems) PrioritizerOf(kind Kind) Prioritizer {
	for _, system := range s {
		if prioritizer := system.Profile().Prioritizer; prioritizer != nil && prioritizer.HasPriority(kind) {
			return prioritizer
		}
	}
	return nil
}

// Installer returns the system that has releases, or nil.
func (s Systems) Installer() Installer {
	for _, system := range s {
		if installer := system.Profile().Installer; installer != nil {
			return installer
		}
	}
	return nil
}

// ClusterOf returns the cluster in whose queue an object can be, or nil.
func (s Systems) ClusterOf(v View, o *Object) *Object {
	for _, system := range s {
		if fleet := system.Profile().Fleet; fleet != nil {
			if cluster := fleet.ClusterOf(v, o); cluster != nil && cluster != o {
				return cluster
			}
		}
	}
	return nil
}

// Hubs returns the systems that have members.
func (s Systems) Hubs() []Hub {
	var hubs []Hub
	for _, system := range s {
		if hub := system.Profile().Hub; hub != nil {
			hubs = append(hubs, hub)
		}
	}
	return hubs
}
