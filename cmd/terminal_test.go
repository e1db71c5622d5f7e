package cmd_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/limbo/limbo/kube/kubetest"
)

// terminal is the built binary in a pseudo-terminal, with an emulator to read its screen.
type terminal struct {
	*testing.T
	process  *exec.Cmd
	keyboard *os.File
	drained  chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
}

func openDashboard(t *testing.T, args ...string) *terminal {
	t.Helper()
	term := &terminal{
		T:       t,
		process: exec.Command(binary(), args...),
		screen:  vt.NewEmulator(120, 30),
		drained: make(chan struct{}),
	}
	// Under this name Bubble Tea does not wait for the terminal to tell its colours.
	term.process.Env = append(os.Environ(), "TERM=tmux-256color")
	var err error
	if term.keyboard, err = pty.StartWithSize(term.process, &pty.Winsize{Cols: 120, Rows: 30}); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(term.drained)
		_, _ = io.Copy(term, term.keyboard)
	}()
	t.Cleanup(func() {
		_ = term.process.Process.Kill()
		_ = term.keyboard.Close()
		if t.Failed() {
			t.Log("\n" + term.text())
		}
	})
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.Write(output)
}

func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// press waits for the first frame, before which the terminal is not yet raw.
func (term *terminal) press(keys string) *terminal {
	term.Helper()
	return term.shows(" deleting · ").answer(keys)
}

func (term *terminal) answer(text string) *terminal {
	term.Helper()
	if _, err := term.keyboard.WriteString(text); err != nil {
		term.Fatal(err)
	}
	return term
}

func (term *terminal) shows(phrase string) *terminal {
	term.Helper()
	kubetest.Eventually(term.T, "the screen shows "+phrase, func() bool { return strings.Contains(term.text(), phrase) })
	return term
}

// exits also checks that the terminal was given back.
func (term *terminal) exits(code int) *terminal {
	term.Helper()
	_ = term.process.Wait()
	<-term.drained
	equal(term.T, "exit code", term.process.ProcessState.ExitCode(), code)
	equal(term.T, "still on the alternate screen", term.screen.IsAltScreen(), false)
	return term
}

func TestFilterAndFinalizeInATerminal(t *testing.T) {
	u, client := inNamespace(t, "terminal")
	client.Create("terminal", configMap("orders", held)+configMap("invoices", held)+configMap("live"))
	client.Delete("configmap terminal/orders", "configmap terminal/invoices")

	screen := openDashboard(t, u.with("--stuck-after", "0s").flags...)
	screen.shows("2 stuck").press("2s/invoices\r").shows("/invoices · stuck only")
	screen.press("f").shows("Press Y to do this in sandbox").shows("dry run accepted").press("Y")
	client.AwaitGone("configmap terminal/invoices")
	client.AwaitDeleting("configmap terminal/orders")

	screen.shows("1 deleting").shows("1 gone  Remove")
	screen.press("6/live\r").shows("ConfigMap terminal/live")
	screen.press("\x04").shows("[Background]").shows("Press Y")
	screen.press("Y")
	client.AwaitGone("configmap terminal/live")
	screen.shows("gone  Delete")
	screen.press("7").shows("Remove example.com/hold from ConfigMap terminal/invoices")
	screen.press("q").exits(0)
}

// No diagnosis reads these objects, so only Browse itself asks to hear of them.
func TestBrowseFollowsLiveObjects(t *testing.T) {
	u, client := inNamespace(t, "browse")
	client.Create("browse", configMap("first"))
	screen := openDashboard(t, u.flags...).shows("· live").press("6").shows("browse/first")
	for _, name := range []string{"second", "third"} {
		client.Create("browse", configMap(name))
		screen.shows("browse/" + name)
	}
	client.Delete("configmap browse/first")
	kubetest.Eventually(t, "its row has gone", func() bool { return !strings.Contains(screen.text(), "browse/first") })
}

func TestACommandAsksForTheNameOfWhatIsWide(t *testing.T) {
	u, client := inNamespace(t, "asks")
	client.Create("asks", configMap("owner")+configMap("child", blocking("owner")))
	args := append(u.flags, "delete", "cm/owner")

	openDashboard(t, args...).shows("Type owner to do this in sandbox").answer("y\n").exits(3)
	equal(t, "the owner is still there", client.Get("configmap asks/owner") != nil, true)
	openDashboard(t, args...).shows("Type owner").answer("owner\n").exits(0)
	client.AwaitGone("configmap asks/owner", "configmap asks/child")
}

func TestAServerThatIsDownGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	refused := at(t, plane.Kubeconfig).run("list --token wrong").exits(1, "refused the credentials")
	equal(t, "lines", strings.Count(refused.stderr, "\n"), 1)

	plane.StopAPIServer()
	screen := openDashboard(t, "--kubeconfig", plane.Kubeconfig).exits(1).shows("limbo: cannot reach https://127.0.0.1")
	equal(t, "lines", strings.Count(strings.TrimSpace(screen.text()), "\n"), 0)
}

func editKubeconfig(t *testing.T, path string, edit func(*api.Config)) {
	t.Helper()
	config, err := clientcmd.LoadFromFile(path)
	if err == nil {
		edit(config)
		err = clientcmd.WriteToFile(*config, path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestACredentialPluginPromptsFirstAndThenKeepsOffTheScreen(t *testing.T) {
	_, client := inNamespace(t, "plugin")
	client.Create("plugin", configMap("orders", held))
	client.Delete("configmap plugin/orders")
	plane := healthy(t)
	// Its credential has always expired, so it is run again for each request.
	script := file(t, "plugin", fmt.Sprintf(`
if [ ! -e "$0.code" ]; then
  printf 'Enter your code: ' >&2; read -r code; echo "$code" >"$0.code"
else echo NOISE >&2; fi
echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential",
  "status":{"token":"%s","expirationTimestamp":"2020-01-01T00:00:00Z"}}'`,
		plane.Token(kubetest.Admin)))
	kubeconfig, log := plane.KubeconfigFor(t, kubetest.Admin, plane.Address, "plugin"), filepath.Join(t.TempDir(), "log")
	editKubeconfig(t, kubeconfig, func(config *api.Config) {
		config.AuthInfos[kubetest.Admin] = &api.AuthInfo{Exec: &api.ExecConfig{
			APIVersion:      "client.authentication.k8s.io/v1",
			Command:         "sh",
			Args:            []string{script},
			InteractiveMode: api.IfAvailableExecInteractiveMode,
		}}
	})

	screen := openDashboard(t, "--kubeconfig", kubeconfig, "-n", "plugin", "--log-file", log).shows("Enter your code:")
	screen.answer("1234\n")
	screen.shows("· live").press("2").shows("plugin/orders")
	equal(t, "the plugin wrote on the screen", strings.Contains(screen.text(), "NOISE"), false)
	screen.press(":ns default\r").shows("namespace default").press("q").exits(0)
	code, _ := os.ReadFile(script + ".code")
	logged, _ := os.ReadFile(log)
	equal(t, "the code", string(code), "1234\n")
	equal(t, "its output is in the log", strings.Contains(string(logged), "NOISE"), true)
}

func TestSwitchingContextStopsTheOldWatches(t *testing.T) {
	_, client := inNamespace(t, "switch")
	client.Create("switch", configMap("orders", held))
	client.Delete("configmap switch/orders")
	first, second := healthy(t), kubetest.Start(t, kubetest.Options{Bare: true})
	proxy := first.Proxy(t)
	var open atomic.Int64
	proxy.Inject(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		open.Add(1)
		defer open.Add(-1)
		server.ServeHTTP(w, r)
	})
	kubeconfig := first.KubeconfigFor(t, kubetest.Admin, proxy.Address, "switch")
	editKubeconfig(t, kubeconfig, func(config *api.Config) {
		config.Clusters["other"] = &api.Cluster{Server: "https://" + second.Address, InsecureSkipTLSVerify: true}
		config.AuthInfos["other"] = &api.AuthInfo{Token: second.Token(kubetest.Admin)}
		config.Contexts["staging"] = &api.Context{Cluster: "other", AuthInfo: "other"}
	})

	screen := openDashboard(t, "--kubeconfig", kubeconfig, "-n", "switch").shows("1 deleting")
	screen.press("2 ").shows("1 marked")
	kubetest.Eventually(t, "it watches", func() bool { return open.Load() > 10 })
	screen.press(":ctx\r").shows("staging")
	screen.press("stg\r").shows("staging  all namespaces").shows("Nothing is being deleted")
	kubetest.Eventually(t, "the old watches have stopped", func() bool { return open.Load() == 0 })
	screen.press("f").shows("f: there is no row here").press("q").exits(0)
}

func TestAResultThatWasHeldTurnsToGone(t *testing.T) {
	u, client := inNamespace(t, "result")
	client.Create("result", configMap("orders", held))
	screen := openDashboard(t, u.flags...).shows("· live").press("6").shows("result/orders")
	screen.press("\x04").shows("Press Y").press("Y").shows("still held by example.com/hold  Delete")
	client.Release("configmap result/orders")
	screen.shows("gone  Delete")
}
