package controllers

import (
	"slices"
	"strings"
)

// projectWords returns the labels of a finalizer's domain that may be the project's name.
func projectWords(finalizer string) []string {
	domain, _, _ := strings.Cut(strings.ToLower(finalizer), "/")
	labels := strings.Split(domain, ".")
	words := slices.DeleteFunc(labels[:len(labels)-1], func(label string) bool { return genericWords[label] })
	return words[:min(len(words), 2)]
}

// hasWords reports whether words is a whole part of a name that is written with dashes or dots.
func hasWords(name, words string) bool {
	dashed := func(text string) string { return "-" + strings.ReplaceAll(text, ".", "-") + "-" }
	return strings.Contains(dashed(name), dashed(words))
}

var genericWords = set(
	"manager", "controller", "controller-manager", "operator", "main", "app", "server", "agent",
	"finalizer", "finalizers", "example", "k8s", "x-k8s", "kubernetes",
)

// appliers write the finalizers that a manifest lists, and never remove them.
var appliers = set(
	"helm", "argocd-controller", "argocd-application-controller", "argocd-server", "kustomize-controller",
	"helm-controller", "terraform", "pulumi-kubernetes", "kapp", "k9s", "limbo", "curl", "kopf", "go-http-client",
	"openapi-generator", "swagger-codegen", "okhttp", "fabric8-kubernetes-client", "python-requests", "node-fetch",
	"mozilla", "unknown", "before-first-apply", "work-agent",
)

func namesAController(manager string) bool {
	manager = strings.ToLower(manager)
	return !genericWords[manager] && !appliers[manager] && !strings.HasPrefix(manager, "kubectl")
}

func set(words ...string) map[string]bool {
	members := map[string]bool{}
	for _, word := range words {
		members[word] = true
	}
	return members
}
