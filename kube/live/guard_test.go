package live

import (
	"net/http"
	"strings"
	"testing"
)

func TestTheGuardLetsThroughOnlyWhatIsPermitted(t *testing.T) {
	for _, c := range []struct {
		method, query, body string
		needs               permission
	}{
		{http.MethodGet, "", "", mayRead},
		{http.MethodPatch, "dryRun=All", "{}", mayDryRun},
		{http.MethodDelete, "", `{"dryRun":["All"]}`, mayDryRun},
		{http.MethodPatch, "", "{}", mayWrite},
		{http.MethodPut, "dryRun=", "{}", mayWrite},
		// The server would really delete this one.
		{http.MethodDelete, "dryRun=All", `{"propagationPolicy":"Background"}`, mayWrite},
	} {
		for _, may := range []permission{mayRead, mayDryRun, mayWrite} {
			request, _ := http.NewRequestWithContext(t.Context(), c.method, "/api?"+c.query, strings.NewReader(c.body))
			if _, err := (guard{may, nowhere{}}).RoundTrip(request); (err == nil) != (may >= c.needs) {
				t.Errorf("%s ?%s %s with permission %d: %v", c.method, c.query, c.body, may, err)
			}
		}
	}
}
