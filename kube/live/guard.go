package live

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
)

type permission int

const (
	mayRead permission = iota
	mayDryRun
	mayWrite
)

var errNotADryRun = errors.New("a preview tried to send a real write, and limbo stopped it")

// guard keeps a request that it does not permit from leaving the process.
type guard struct {
	may  permission
	next http.RoundTripper
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	switch {
	case request.Method == http.MethodGet || g.may == mayWrite:
	case g.may == mayRead:
		return nil, model.ErrReadOnly
	case !isDryRun(request):
		return nil, errNotADryRun
	}
	return g.next.RoundTrip(request)
}

// isDryRun looks where the server does: a DELETE that has a body takes no option from its query.
func isDryRun(request *http.Request) bool {
	if request.Method != http.MethodDelete {
		return request.URL.Query().Get("dryRun") == metav1.DryRunAll
	}
	if request.GetBody == nil {
		return false
	}
	body, err := request.GetBody()
	if err != nil {
		return false
	}
	var options metav1.DeleteOptions
	return json.NewDecoder(body).Decode(&options) == nil && slices.Contains(options.DryRun, metav1.DryRunAll)
}
