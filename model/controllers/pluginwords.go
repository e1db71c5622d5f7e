package controllers

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model/naming"
)

var (
	// clouds have several CSI drivers each, and other workloads besides.
	clouds = naming.NewSet("aws azure gke openstack alibabacloud ibm")
	// ofAnyPlugin are in the names and the images of many.
	ofAnyPlugin = naming.NewSet("cni driver storage")
)

// pluginWords are those by which a CNI plugin or a CSI driver is known in the names of its workloads.
type pluginWords struct {
	words []string
	// product tells a driver from its vendor's others, as ebs does in ebs.csi.aws.com.
	product string
}

func wordsOfPlugin(plugin string) pluginWords {
	var named pluginWords
	all := naming.Words(plugin)
	if at := slices.Index(all, "csi"); at > 0 && at < len(all)-1 {
		named.product = all[at-1]
	}
	named.words = slices.DeleteFunc(naming.Telling(plugin), func(word string) bool {
		return ofAnyPlugin[word] || named.product != "" && clouds[word]
	})
	return named
}

// in returns those that a name has. The product may also start a word or follow a cloud's name, as it does in
// csi-rbdplugin and csi-azuredisk-node.
func (p pluginWords) in(name string) []string {
	shared := naming.Among(name, p.words)
	hasProduct := func(word string) bool {
		before, _, found := strings.Cut(word, p.product)
		return found && (before == "" || clouds[before])
	}
	if p.product != "" && strings.Contains(name, "csi") && slices.ContainsFunc(naming.Words(name), hasProduct) {
		shared = append(shared, p.product)
	}
	return shared
}

// areTelling reports whether some shared words say more than that a workload has to do with CSI.
func areTelling(shared []string) bool {
	return slices.ContainsFunc(shared, func(word string) bool { return word != "csi" })
}
