package kubernetes_test

import (
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestTheUsersOfAClassAndOfAnAddressRange(t *testing.T) {
	const (
		class = `{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass,
  metadata: {name: fast, deleted: 1h, finalizers: [kubernetes.io/vac-protection]}}`
		cidr = `{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [10.9.0.0/24]},
  metadata: {name: extra, deleted: 1h, finalizers: [networking.k8s.io/service-cidr-finalizer]}}`
		wider   = "{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: all}, spec: {cidrs: [10.0.0.0/8]}}"
		service = "{apiVersion: v1, kind: Service, metadata: {name: a/web}}"
	)
	claim := func(fields string) string {
		return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a/db}, " + fields + "}"
	}
	address := func(ip string) string {
		return `{apiVersion: networking.k8s.io/v1, kind: IPAddress,
  metadata: {name: ` + ip + `, labels: {ipaddress.kubernetes.io/managed-by: ipallocator.k8s.io}},
  spec: {parentRef: {resource: services, namespace: a, name: web}}}`
	}
	usedBy := func(user string) []string { return []string{"certain still-referenced " + user + ": inspect force"} }
	unused := []string{"unknown controller-unknown: inspect force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "a claim asks for the class",
			Manifests: []string{class, claim("spec: {volumeAttributesClassName: fast}")},
			Want:      usedBy("PersistentVolumeClaim a/db"),
		},
		{
			Name:      "a claim still has it",
			Manifests: []string{class, claim("status: {currentVolumeAttributesClassName: fast}")},
			Want:      usedBy("PersistentVolumeClaim a/db"),
		},
		{
			Name:      "a claim has another",
			Manifests: []string{class, claim("spec: {volumeAttributesClassName: slow}")},
			Want:      unused,
		},
		{Name: "a Service is in it", Manifests: []string{cidr, address("10.9.0.7"), service}, Want: usedBy("Service a/web")},
		{Name: "it has left its address", Manifests: []string{cidr, address("10.9.0.7")}, Want: usedBy("IPAddress 10.9.0.7")},
		{Name: "it is out of range", Manifests: []string{cidr, address("10.8.0.7"), service}, Want: unused},
		{Name: "another range has it too", Manifests: []string{cidr, wider, address("10.9.0.7"), service}, Want: unused},
	})
}
