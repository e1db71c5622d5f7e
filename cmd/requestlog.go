package cmd

import (
	"log/slog"
	"net/http"
	"time"
)

// requestLog logs no header and no body, since either can hold a secret.
type requestLog struct {
	next http.RoundTripper
	log  *slog.Logger
}

// WrappedRoundTripper lets client-go reach the connections, to close them.
func (l requestLog) WrappedRoundTripper() http.RoundTripper { return l.next }

func (l requestLog) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := l.next.RoundTrip(request)
	if err != nil {
		l.log.Warn(request.Method, "uri", request.URL.RequestURI(), "error", err)
	} else {
		l.log.Info(request.Method, "uri", request.URL.RequestURI(), "status", response.StatusCode, "took", time.Since(began))
	}
	return response, err
}
