package logs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/logs"
)

func TestTheNewestErrorIsCountedSinceTheDeletion(t *testing.T) {
	at := func(minute int, failure string) model.LogLine {
		return model.LogLine{Time: time.Date(2026, 1, 1, 12, minute, 0, 0, time.UTC), Error: failure}
	}
	log := model.Log{
		Since: at(1, "").Time,
		Lines: []model.LogLine{at(0, "busy, id 7a"), at(2, "busy, id 8b"), at(3, "other"), at(4, "busy, id 9c"), at(5, "")},
	}
	if quote, _ := logs.Newest([]model.Log{log}); quote.Text != "busy, id 9c" || quote.Count != 2 {
		t.Errorf("got %+v", quote)
	}
}

func TestThePartingWordsOfARunAreWhatItExitedOn(t *testing.T) {
	const inMain = "ERROR\tno clay\n" + stamp + "main.main\n" + stamp + "\t/src/cmd/main.go:7"
	for last, want := range map[string]int{
		inMain:                                                         1,
		inMain + "\n" + stamp + "INFO\tgoing on":                       0,
		inMain + "\n" + stamp + "panic: no fire":                       0,
		inMain + "\n" + stamp + "going on":                             0,
		"E0101 12:00:00.5 1 main.go:7] syncing yard/pot: no clay":      0,
		"ERROR\tsetup\tno clay":                                        1,
		"ERROR\tfailed to setup the oven":                              0,
		`E0101 12:00:00.5 1 main.go:7] no clay`:                        1,
		`{"level":"error","stacktrace":"main.main\n"}`:                 0,
		`{"level":"error","msg":"no clay","stacktrace":"main.main\n"}`: 1,
		"2026/01/01 12:00:00 failed to connect":                        1,
		`level=info msg="failed to connect"`:                           0,
		"2026/01/01 12:00:00 http: TLS handshake error":                0,
		"2026/01/01 12:00:00 failed to sync other/thing":               0,
		"2026/01/01 12:00:00 connected":                                0,
	} {
		if got := logs.Parse(stamp + "cannot start\n" + stamp + last).PartingWords(); len(got) != want {
			t.Errorf("%s: got %v", last, got)
		}
	}
}

func TestARemarkIsQuotedWhereThereIsNoError(t *testing.T) {
	const (
		waits   = `level=info msg="waiting for the backups of shop/orders"`
		fails   = `level=error msg="shop/orders is locked"`
		plain   = `level=info msg="reconciled shop/orders"`
		exits   = `level=error msg="syncing shop/orders: exit status 1, requeuing"`
		denied  = `{"level":"info","msg":"again shop/orders","reason":"connection refused"}`
		wrapped = `{"level":"ERROR","msg":"Reconciler error","context":{"name":"orders","error":"no clay"}}`
		hidden  = `{"level":"info","msg":"requeuing shop/orders","reason":"error unmounting"}`
		klogr   = `E0101 12:00:00.000001 1 c.go:5] "msg"="Reconciler error" "error"="no glaze" "request"={"Name":"orders"}`
		quotes  = `E0101 12:00:00.000001 1 c.go:5] shop/orders got [code=500, message=no lid]`
		counts  = `level=info msg="shop/orders: 1 succeeded; 0 failed"`
		skips   = `{"level":"info","msg":"skipping a record of shop/orders","reason":"already deleted"}`
		freed   = `{"level":"info","msg":"releasing shop/orders","reason":"no longer in use"}`
	)
	for want, lines := range map[string][]string{
		"waiting for the backups of shop/orders":        {waits, plain},
		"shop/orders is locked":                         {fails, waits, skips, freed, exits},
		"syncing shop/orders: exit status 1, requeuing": {exits},
		"requeuing shop/orders: error unmounting":       {hidden},
		"shop/orders got [code=500, message=no lid]":    {quotes},
		"the run for shop/orders has errored":           {`level=info msg="the run for shop/orders has errored"`},
		"shop/orders requires manual confirmation":      {`level=info msg="shop/orders requires manual confirmation"`},
		"no glaze":                              {klogr},
		"no clay":                               {wrapped},
		"again shop/orders: connection refused": {denied, waits},
		"":                                      {plain, counts},
	} {
		log := model.Log{Lines: logs.Parse(stamp + strings.Join(lines, "\n"+stamp)).About(database)}
		if quote, _ := logs.Newest([]model.Log{log}); quote.Text != want {
			t.Errorf("got %q, want %q", quote.Text, want)
		}
	}
}

func TestTheControllersOwnTroubleIsQuotedLast(t *testing.T) {
	const (
		panics    = `panic: runtime error: index out of range`
		forbidden = `W0101 12:00:00.000001 1 reflector.go:5] failed to list *v1.Secret: secrets is forbidden`
		neighbour = `{"level":"error","msg":"Observed a panic","namespace":"shop","name":"carts"}`
		unnamed   = `level=error msg="cannot drop carts"`
		starting  = `I0101 12:00:00.000001 1 shared_informer.go:5] Waiting for caches to sync for pots`
		waits     = `level=info msg="waiting for shop/orders"`
		dies      = `level=fatal msg="no clay" name=carts`
		conflict  = `level=error msg="status of shop/orders: the object has been modified"`
		own       = `level=error msg="shop/orders is locked"`
	)
	bareConflict := strings.Replace(conflict, "status of ", "", 1)
	for want, lines := range map[string][]string{
		"Recovered from panic: no map": {`level=error msg="Recovered from panic: no map"`},
		panics:                         {panics, "goroutine 7 [running]:", unnamed},
		"failed to list *v1.Secret: secrets is forbidden": {forbidden},
		"shop/orders is full":                             {`level=error msg="shop/orders is full"`, conflict},
		"shop/orders is busy":                             {`level=error msg="shop/orders is busy"`, bareConflict},
		"shop/orders: the object has been modified":       {own, starting, starting, bareConflict},
		"no clay":                 {waits, dies},
		"waiting for shop/orders": {dies, waits},
		"shop/orders is locked":   {own, panics},
		"":                        {neighbour, unnamed, starting},
		"shop/orders is late":     {"  ERROR shop/orders is early", "  ERROR shop/orders is late"},
	} {
		var text string
		for second, line := range lines {
			text += time.Unix(int64(second), 0).UTC().Format(time.RFC3339) + " " + line + "\n"
		}
		log := model.Log{Lines: logs.Parse(text).About(database), Troubles: logs.Parse(text).Troubles()}
		log.Previous = true
		if quote, _ := logs.Newest([]model.Log{log}); quote.Text != want {
			t.Errorf("got %q, want %q", quote.Text, want)
		}
	}
}

func TestAnErrorIsOutdatedOnceLaterTriesHaveHadNone(t *testing.T) {
	failed := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		later []time.Duration
		want  bool
	}{
		{nil, false},
		{[]time.Duration{time.Hour, time.Hour + time.Second}, false},
		{[]time.Duration{10 * time.Minute, time.Hour}, true},
	} {
		log := model.Log{Lines: []model.LogLine{{Time: failed, Error: "busy"}}}
		for _, after := range test.later {
			log.Lines = append(log.Lines, model.LogLine{Time: failed.Add(after), Text: "deleting"})
		}
		if quote, _ := logs.Newest([]model.Log{log}); quote.Outdated != test.want {
			t.Errorf("with lines after %v, got %+v", test.later, quote)
		}
	}
}

func TestAFatalLineOfARunThatGoesOnIsQuotedOnlyForWantOfAnother(t *testing.T) {
	const waits, dies = `level=info msg="waiting for shop/orders"`, `level=fatal msg="no clay"`
	for want, lines := range map[string][]string{"waiting for shop/orders": {waits, dies}, "no clay": {dies}} {
		entries := logs.Parse(stamp + strings.Join(lines, "\n"+stamp))
		log := model.Log{Lines: entries.About(database), Troubles: entries.Troubles()}
		if quote, _ := logs.Newest([]model.Log{log}); quote.Text != want {
			t.Errorf("got %q, want %q", quote.Text, want)
		}
	}
}

func TestAnExitStatusYieldsOnlyToTheOutputOfItsOwnTry(t *testing.T) {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		before     time.Duration
		last, want string
	}{
		"the same try":   {time.Second, "destroy: exit status 1", "no clay"},
		"an earlier try": {time.Minute, "destroy: exit status 1", "destroy: exit status 1"},
		"it says more":   {time.Second, "BucketNotEmpty: exit status 1", "BucketNotEmpty: exit status 1"},
	} {
		lines := []model.LogLine{{Time: now.Add(-test.before), Error: "no clay"}, {Time: now, Error: test.last}}
		if quote, _ := logs.Newest([]model.Log{{Lines: lines}}); quote.Text != test.want {
			t.Errorf("%s: got %q", name, quote.Text)
		}
	}
}

func TestWhatOnlySoundsFailedAndWhatEndsARunAtOnce(t *testing.T) {
	const dump = `I0101 12:00:00.5 1 sync.go:7] shop/orders is {Ready:true, Error:`
	for line, want := range map[string]string{
		dump + "(*v1.Fault)(nil)}":          "",
		dump + "<nil>}":                     "",
		dump + "no clay}":                   "shop/orders is {Ready:true, Error:no clay}",
		"flag provided but not defined: -x": "flag provided but not defined: -x",
		"unknown flag: --heat":              "unknown flag: --heat",
	} {
		entries := logs.Parse(stamp + line + "\n" + stamp + "Usage of kiln:")
		log := model.Log{Lines: entries.About(database), Troubles: entries.Troubles()}
		if quote, _ := logs.Newest([]model.Log{log}); quote.Text != want {
			t.Errorf("got %q, want %q", quote.Text, want)
		}
	}
}

func TestACrashFromBeforeTheDeletionCountsUntilTheNextRun(t *testing.T) {
	crashed := model.Log{
		LogWant:  model.LogWant{Container: "main", Previous: true},
		Since:    time.Date(2026, 1, 1, 12, 5, 0, 0, time.UTC),
		Troubles: logs.Parse(stamp + "panic: no clay").Troubles(),
	}
	if quote, _ := logs.Newest([]model.Log{crashed}); quote.Text != "panic: no clay" {
		t.Errorf("in a crash loop, got %q", quote.Text)
	}
	running := model.Log{LogWant: model.LogWant{Container: "main"}, Since: crashed.Since}
	if quote, found := logs.Newest([]model.Log{crashed, running}); found {
		t.Errorf("once it runs again, got %q", quote.Text)
	}
}

func TestAnErrorIsOutdatedOnceTheDeletionIsAccepted(t *testing.T) {
	failed := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]bool{"Successfully requested deletion of pot": true, "deleting pot": false} {
		lines := []model.LogLine{{Time: failed, Error: "busy"}, {Time: failed.Add(5 * time.Second), Text: text}}
		if quote, _ := logs.Newest([]model.Log{{Lines: lines}}); quote.Outdated != want {
			t.Errorf("after %q, got %+v", text, quote)
		}
		loop := append([]model.LogLine{{Time: failed.Add(-time.Minute), Text: text}}, lines...)
		if quote, _ := logs.Newest([]model.Log{{Lines: loop}}); quote.Outdated {
			t.Errorf("between two of %q, got %+v", text, quote)
		}
	}
}
