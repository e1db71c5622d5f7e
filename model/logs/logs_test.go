package logs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/logs"
)

var database = model.Ref{Kind: "Database", Namespace: "shop", Name: "orders"}

const stamp = "2026-01-01T12:00:00.5Z "

func TestEachFormatGivesItsError(t *testing.T) {
	for _, test := range []struct{ format, line, want string }{
		{
			"zap", `{"level":"error","msg":"Reconciler error","namespace":"shop","name":"orders","error":"no quorum"}`,
			"no quorum",
		},
		{
			"zap console",
			"2026-01-01T12:00:00Z\tERROR\tdrop failed\t" + `{"Database": {"name":"orders","namespace":"shop"}, "error": "busy"}`,
			"drop failed: busy",
		},
		{"klog", `E0101 12:00:00.000001       1 sync.go:41] syncing shop/orders: busy`, "syncing shop/orders: busy"},
		{
			"structured klog", `E0101 12:00:00.000001 1 c.go:3] "Reconciler error" err="no \"x\"" Database="shop/orders"`,
			`no "x"`,
		},
		{
			"klog with a value of several lines",
			`E0101 12:00:00.000001 1 c.go:3] "Reconciler error" err=<` + "\n" + stamp + "\tdenied:\n" + stamp +
				"\tno \"x\"\n" + stamp + ` > Database="shop/orders"`,
			`denied: no "x"`,
		},
		{
			"logrus", `time="2026-01-01T12:00:00Z" level=error msg="cannot drop" error=busy db=shop/orders`,
			"cannot drop: busy",
		},
		{
			"Java",
			"2026-01-01 12:00:00 ERROR Reconciler:88 - cleanup of shop/orders failed\n" +
				stamp + "java.io.IOException: busy\n" + stamp + "\tat a.B.c(B.java:1)",
			"cleanup of shop/orders failed: java.io.IOException: busy",
		},
		{"logrus with colours", `ERRO[0002] cannot drop - msg=busy db=shop/orders`, "cannot drop - msg=busy db=shop/orders"},
		{
			"logback", `{"level":"ERROR","message":"cleanup of shop/orders failed","stack_trace":"a.Busy: no\n\tat a.B"}`,
			"cleanup of shop/orders failed: a.Busy: no",
		},
		{
			"Python, with an exception of any name", "[ERROR] Handler of shop/orders failed\n" + stamp + "db.InUse: busy",
			"Handler of shop/orders failed: db.InUse: busy",
		},
		{"a warning", `level=warning msg="cannot drop a backup of shop/orders: backup not found"`, ""},
		{"pino", `{"level":50,"name":"orders","err":{"message":"busy"},"msg":"cannot drop"}`, "cannot drop: busy"},
		{"capnslog", `2026-01-01 12:00:00.000001 E | db: shop/orders is busy`, "db: shop/orders is busy"},
		{"zap console in lower case", "1.7e+09\terror\tshop/orders is busy", "shop/orders is busy"},
		{
			"kube-rs", `2026-01-01T12:00:00Z ERROR db: failed error=object Database.v1.db.io/orders.shop is busy`,
			"db: failed error=object Database.v1.db.io/orders.shop is busy",
		},
		{
			"Python",
			"[2026-01-01 12:00:00,5] kopf.objects [ERROR   ] Handler of shop/orders failed\n" + stamp +
				"Traceback (most recent call last):\n" + stamp + `  File "a.py", line 1` + "\n" + stamp + "KeyError: 'id'",
			"Handler of shop/orders failed: KeyError: 'id'",
		},
		{
			"Python as JSON", `{"message":"shop/orders failed","exc_info":"Traceback:\n  File a.py\nKeyError: id\n"}`,
			"shop/orders failed: KeyError: id",
		},
		{"a lost Event", `E0101 12:00:00.000001 1 e.go:3] "Server rejected event" err="forbidden" db="shop/orders"`, ""},
		{"no error", `{"level":"info","msg":"deleting","name":"orders","error":null}`, ""},
	} {
		lines := logs.Parse(stamp + test.line + "\n").About(database)
		if len(lines) != 1 || lines[0].Error != test.want || lines[0].Time.IsZero() {
			t.Errorf("%s: got %+v, want %q", test.format, lines, test.want)
		}
	}
}

func TestAnObjectIsFoundInProse(t *testing.T) {
	for _, line := range []string{
		`ERROR Database(shop/orders): busy`,
		`ERROR DB(shop/orders): busy`,
		`{"controllerKind":"Database","Database":{"name":"orders","namespace":"shop"},"name":"orders","name":"db1"}`,
		`E0101 12:00:00.000001 1 a.go:4] "x" controllerKind="Database" Database="shop/orders" name="orders" name="db1"`,
		`{"controllerKind":"Database","namespace":"shop","name":"orders","error":"Secret(shop/key) is busy"}`,
		`{"Database":{"name":"orders","namespace":"shop"},"error":"cannot drop acme/orders"}`,
		`{"resource.name":"orders","resource.namespace":"shop","error":"cannot drop acme/orders"}`,
		`{"object":{"name":"orders","namespace":"shop"},"error":"cannot drop acme/orders"}`,
		`{"level":"error","namespace":"shop","name":"orders","error":"cannot drop acme/orders: busy"}`,
		`E0101 12:00:00.000001 1 sync.go:41] "cannot drop acme/orders" namespace="shop" name="orders"`,
		`ERROR syncing Server shop/orders-main: cannot release shop/orders`,
		`ERROR Reconciling Failed shop/orders: busy`,
		`ERROR syncing shop/orders: reconciling StatefulSet shop/orders: busy`,
		`{"level":"error","namespace":"shop","name":"orders","error":"reconciling StatefulSet shop/orders: busy"}`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing Database shop/orders: busy`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing PostgresDatabase shop/orders: busy`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing Server shop/main: cannot release shop/orders`,
		`{"level":"error","controller":"server","namespace":"shop","name":"main","error":"orders is busy"}`,
		`{"level":"error","namespace":"shop","name":"orders","database":"orders_prod","error":"x"}`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing user shop/ann: cannot release shop/orders`,
		`E0101 12:00:00.000001 1 sync.go:41] cannot drop shop/orders: secret "orders" in namespace "sys" is forbidden`,
		`E0101 12:00:00.000001 1 sync.go:41] cannot drop "orders" in namespace "shop": busy`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing 'shop/orders': shop/carts is busy`,
		`ERROR Error during event processing ExecutionScope{ resource id: ResourceID{name='orders', namespace='shop'}}`,
	} {
		if lines := logs.Parse(stamp + line).About(database); len(lines) != 1 {
			t.Errorf("%s is left out", line)
		}
	}
}

func TestANeighboursLineIsLeftOut(t *testing.T) {
	for _, line := range []string{
		`{"level":"error","namespace":"shop","name":"orders-2","error":"x"}`,
		`{"level":"error","namespace":"staging","name":"orders","error":"x"}`,
		`{"level":"error","namespace":"orders","name":"carts","error":"x"}`,
		`{"level":"error","controllerKind":"User","namespace":"shop","name":"orders","error":"x"}`,
		`{"level":"error","controllerKind":"Database","namespace":"shop","name":"carts","error":"orders is busy"}`,
		`E0101 12:00:00.000001 1 sync.go:41] syncing staging/orders: busy`,
		`E0101 12:00:00.000001 1 sync.go:41] syncing orders/carts: busy`,
		`level=error msg="cannot drop old-orders"`,
		`{"controllerKind":"Database","Database":{"name":"carts","namespace":"shop"},"name":"carts","name":"orders"}`,
		`{"logger":"controller.user","namespace":"shop","name":"orders","error":"cannot drop acme/orders"}`,
		`{"controller":"backup","namespace":"shop","name":"orders","error":"cannot drop acme/orders"}`,
		`{"Request.Namespace":"staging","Request.Name":"orders","namespace":"shop","name":"orders","error":"x"}`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing staging/orders: namespace=shop name=orders`,
		`ERROR User(shop/orders): user orders does not exist`,
		`E0101 12:00:00.000001 1 sync.go:41] cannot drop "orders" in namespace "staging": busy`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing 'shop/carts': database orders is busy`,
		`ERROR processing ResourceID{name='orders', namespace='staging'} failed`,
		`level=error msg=busy database=carts project=orders`,
		`{"level":"error","database.Namespace":"staging","database.Name":"orders","error":"x"}`,
		`ERROR object Database.v1.db.io/orders.shop-2 is busy`,
		`ERROR failed to sync Backup shop/orders: snapshot not found`,
		`E0101 12:00:00.000001 1 sync.go:41] error syncing Server shop/orders: busy`,
		`E0101 12:00:00.000001 1 sync.go:41] Reconciling Server "shop/orders" failed`,
		`{"level":"error","controller":"database","namespace":"shop","name":"carts","error":"orders is busy"}`,
	} {
		if lines := logs.Parse(stamp + line).About(database); len(lines) > 0 {
			t.Errorf("%s is taken", line)
		}
	}
}

func TestANameThatIsAnEverydayWordHasToBeMarkedAsOne(t *testing.T) {
	main := model.Ref{Kind: "Database", Namespace: "shop", Name: "main"}
	for line, isAbout := range map[string]bool{
		`ERROR [main] a.Operator - cannot open a port`:       false,
		`ERROR the main loop has stopped`:                    false,
		`ERROR [main] a.Operator - cannot drop shop/main`:    true,
		`ERROR cannot drop Database main`:                    true,
		`ERROR cannot drop "main"`:                           true,
		`level=error msg=busy name=main`:                     true,
		`{"level":"error","namespace":"shop","name":"main"}`: true,
	} {
		if lines := logs.Parse(stamp + line).About(main); len(lines) > 0 != isAbout {
			t.Errorf("%s: got %v", line, lines)
		}
	}
	info := model.Ref{Kind: "Database", Namespace: "shop", Name: "info"}
	if lines := logs.Parse(stamp + `level=info msg="cannot drop"`).About(info); len(lines) > 0 {
		t.Errorf("a level is taken for a name in %v", lines)
	}
}

func TestAPodIsKnownByItsFolderOnTheNode(t *testing.T) {
	pod := model.Ref{Kind: "Pod", Namespace: "shop", Name: "orders", UID: "7f"}
	for folder, want := range map[string]int{"7f": 1, "7fa": 0} {
		log := logs.Parse(stamp + "ERROR cannot unmount /var/lib/kubelet/pods/" + folder + "/volumes/keys")
		if got := log.About(pod); len(got) != want {
			t.Errorf("%s: got %v", folder, got)
		}
	}
}

func TestAVolumeIsKnownAfterTheNameOfItsPool(t *testing.T) {
	volume := model.Ref{Kind: "Volume", Namespace: "sys", Name: "pvc-6f3e71c1-e4d2-4e00-9823-8efece3c3345"}
	if lines := logs.Parse(stamp + "ERROR cannot destroy tank/" + volume.Name).About(volume); len(lines) != 1 {
		t.Errorf("got %+v", lines)
	}
}

func TestErrorsWithNoFieldForAnObjectAreCounted(t *testing.T) {
	entries := logs.Parse(stamp + strings.Join([]string{
		`level=error msg="cannot finalize the cluster"`,
		`level=error msg="cannot finalize" name=other`,
		`level=info msg="finalizing"`,
	}, "\n"+stamp))
	logged := entries.All()[0].Time
	if since, later := entries.Unnamed(logged), entries.Unnamed(logged.Add(time.Second)); since != 1 || later != 0 {
		t.Errorf("got %d, and %d after them; want 1 and 0", since, later)
	}
}

func TestFieldsThatGiveAnotherKindOrNamespace(t *testing.T) {
	for line, isAbout := range map[string]bool{
		`level=error msg=busy kind=Database name=orders`:                                       true,
		`level=error msg=busy Kind=Secret Request.Name=orders`:                                 true,
		`{"reconciler kind":"Database","kind":"Secret","name":"orders"}`:                       true,
		`level=error name=orders namespace=shop Namespace=yard`:                                true,
		`Event(v1.ObjectReference{Kind:"Queue", Namespace:"shop", Name:"orders"}): busy`:       false,
		`Event(v1.ObjectReference{Kind:"Database", Namespace:"shop", Name:"orders"}): busy`:    true,
		`ERROR controllers.Queue busy {"queue": "shop/orders"}`:                                false,
		`ERROR controllers.Main busy {"database": "shop/orders"}`:                              true,
		`DEBUG events busy {"object": {"kind":"Database","namespace":"yard","name":"orders"}}`: false,
		`ERROR busy {"it": {"kind":"Database","metadata":{"name":"orders"}}}`:                  true,
		`ERROR busy {"name":"orders","it": {"kind":"Role","metadata":{"name":"orders"}}}`:      true,
		`ERROR busy {"it": {"kind":"Role","metadata":{"name":"orders"}}}`:                      false,
		`ERROR busy {"it": {"metadata":{"namespace":"yard","name":"orders"}}}`:                 false,
		`ERROR controllers.Data busy {"data": "shop/orders"}`:                                  true,
		`level=error msg=busy object=databases/orders`:                                         true,
		`level=error msg=busy kind=Queue name=orders`:                                          false,
		`level=error msg=busy kind=Secret name=key database=orders`:                            true,
		`level=error msg=busy controller=service namespace=shop name=orders`:                   false,
		`level=error msg=busy controller=sql namespace=shop name=orders`:                       true,
		`level=error msg=busy resource_name=orders resource_namespace=yard`:                    false,
		"ERROR busy controllerKind=Queue name=orders\n" + stamp + "\tat orders":                false,
	} {
		if got := logs.Parse(stamp + line).About(database); len(got) > 0 != isAbout {
			t.Errorf("%q gives %v", line, got)
		}
	}
}
