package kubetest

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/cert"
)

// Operator is a stand-in that depends on what a real one does. It runs only while its Deployment has a Pod, acts with
// its account's own token, reads what an object's spec names, and has its updates checked by its own webhook.
type Operator struct {
	Namespace, Name string
	Group, Kind     string
	// Label goes on all of its manifests, as the value of "install".
	Label   string
	Webhook bool

	certificate, key []byte
	passes           atomic.Int64
}

// cleanupPasses is how long a cleanup takes, with all that it needs in place throughout.
const cleanupPasses = 8

// Resource is the plural of the operator's kind.
func (o *Operator) Resource() string { return strings.ToLower(o.Kind) + "s" }

// Labels is the labels of its manifests, in YAML.
func (o *Operator) Labels() string { return "{install: " + cmp.Or(o.Label, o.Name) + "}" }

// CABundle is what the API server checks the webhook's certificate with.
func (o *Operator) CABundle() string { return base64.StdEncoding.EncodeToString(o.certificate) }

// Manifests returns all that the operator is made of.
func (o *Operator) Manifests(t T) string {
	t.Helper()
	if o.Webhook && o.key == nil {
		var err error
		o.certificate, o.key, err = cert.GenerateSelfSignedCertKey(o.Name+"."+o.Namespace+".svc", nil, nil)
		check(t, err)
	}
	var manifests strings.Builder
	check(t, cases.ExecuteTemplate(&manifests, "operator.yaml", o))
	return manifests.String()
}

// Instance returns the manifest of an object that the operator has to release. Its cleanup reads what the spec's
// credentialsSecretRef and storeRef name.
func (o *Operator) Instance(name, spec string) string {
	return fmt.Sprintf("{apiVersion: %[1]s/v1, kind: %s, spec: {%s}, metadata: {name: %s, labels: %s, "+
		"finalizers: [%[1]s/cleanup]}}", o.Group, o.Kind, spec, name, o.Labels())
}

// Settle returns once the operator has had the time for a whole cleanup.
func (o *Operator) Settle(t T) {
	t.Helper()
	enough := o.passes.Load() + cleanupPasses + 2
	Eventually(t, o.Name+" has had its time", func() bool { return o.passes.Load() > enough })
}

// Run starts an operator whose manifests have been created.
func (c *Client) Run(o *Operator) {
	c.t.Helper()
	pods := c.Resource("pod", o.Namespace)
	running := func(ctx context.Context) []Object {
		return slices.DeleteFunc(items(ctx, pods), func(pod Object) bool {
			return pod.GetLabels()["app"] != o.Name || pod.GetDeletionTimestamp() != nil
		})
	}
	Eventually(c.t, o.Name+" has its Pod", func() bool { return len(running(background)) > 0 })
	pod := "pod " + o.Namespace + "/" + running(background)[0].GetName()
	c.SetStatus(pod, `{phase: Running, conditions: [{type: Ready, status: "True"}]}`)
	c.AwaitCondition("deployment "+o.Namespace+"/"+o.Name, "Available", "True")
	if o.Webhook {
		c.serveWebhook(o, func(ctx context.Context) bool { return len(running(ctx)) > 0 })
	}
	account := c.AsAccount(o.Namespace, o.Name)
	worked := map[types.UID]int{}
	c.standIn(func(ctx context.Context) {
		defer o.passes.Add(1)
		if len(running(ctx)) == 0 {
			clear(worked)
			return
		}
		kind := account.Resource(schema.GroupVersionResource{Group: o.Group, Version: "v1", Resource: o.Resource()})
		for _, object := range items(ctx, kind) {
			uid := object.GetUID()
			if worked[uid]++; object.GetDeletionTimestamp() == nil || !c.hasWhatItNames(ctx, account, &object) {
				worked[uid] = 0
			}
			if worked[uid] >= cleanupPasses {
				merge(ctx, kind.Namespace(object.GetNamespace()), object.GetName(), noFinalizers)
			}
		}
	})
}

// AsAccount returns a client with the token of a ServiceAccount.
func (c *Client) AsAccount(namespace, name string) dynamic.Interface {
	c.t.Helper()
	request := Decode(c.t, "{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: "+name+"}}")[0]
	accounts := c.Resource("serviceaccount", namespace)
	answer := must(accounts.Create(background, request, metav1.CreateOptions{}, "token"))(c.t)
	config := c.plane.Config()
	config.BearerToken = fmt.Sprint(Field(answer, "status.token"))
	return dynamic.NewForConfigOrDie(config)
}

func (c *Client) hasWhatItNames(ctx context.Context, account dynamic.Interface, object *Object) bool {
	exists := func(client dynamic.Interface, resource schema.GroupVersionResource, name string) bool {
		_, err := client.Resource(resource).Namespace(object.GetNamespace()).Get(ctx, name, metav1.GetOptions{})
		return name == "" || err == nil
	}
	text := func(path string) string {
		value, _ := Field(object, "spec."+path).(string)
		return value
	}
	store, _ := meta.UnsafeGuessKindToResource(
		schema.FromAPIVersionAndKind(text("storeRef.apiVersion"), text("storeRef.kind")),
	)
	secrets := schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	return exists(account, secrets, text("credentialsSecretRef.name")) && exists(c.Dynamic, store, text("storeRef.name"))
}

// serveWebhook allows every request while the operator runs, and keeps its Service's EndpointSlice.
func (c *Client) serveWebhook(o *Operator, runs func(context.Context) bool) {
	c.t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct{ Request struct{ UID string } }
		if json.NewDecoder(r.Body).Decode(&review) != nil || !runs(r.Context()) {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true}}`,
			review.Request.UID)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(o.certificate, o.key))(c.t)}}
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	c.t.Cleanup(server.Close)
	_, port, _ := strings.Cut(server.Listener.Addr().String(), ":")
	// A slice of type IPv4 cannot hold 127.0.0.1.
	c.Create(o.Namespace, fmt.Sprintf(`
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: %[1]s
  labels: {kubernetes.io/service-name: %[1]s}
  ownerReferences: [{apiVersion: v1, kind: Service, name: %[1]s}]
addressType: FQDN
ports: [{name: https, port: %s}]
endpoints: [{addresses: [127.0.0.1], conditions: {ready: true}}]`, o.Name, port))
	endpoints := c.Resource("endpointslice", o.Namespace)
	c.standIn(func(ctx context.Context) {
		if !runs(ctx) && ctx.Err() == nil {
			merge(ctx, endpoints, o.Name, `{"endpoints":[]}`)
		}
	})
}
