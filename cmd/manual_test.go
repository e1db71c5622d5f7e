package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
)

func page(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", path))
	check(t, err)
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	docs, err := filepath.Glob("../docs/*.md")
	check(t, err)
	for i, path := range docs {
		docs[i] = strings.TrimPrefix(path, "../")
	}
	return append(docs, "README.md")
}

// codeBlocks returns those of one language. It fails the test if there are none.
func codeBlocks(t *testing.T, text, language string) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("there is no block of %s", language)
	}
	return blocks
}

// showsLines reports whether an output has some lines, in order. In those, … stands for any text.
func showsLines(output string, lines []string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(lines, "\n")), "…", ".*")
	return regexp.MustCompile(strings.ReplaceAll(pattern, "\n", `(?s:.*)`)).MatchString(output)
}

func TestTheWalkthroughs(t *testing.T) {
	t.Parallel()
	path := strings.Join([]string{kubetest.Bin(t), filepath.Dir(binary()), os.Getenv("PATH")}, ":")
	sandbox := kubetest.StartSandbox(t)
	sandbox.AnswerFixes()
	home := t.TempDir()
	local := strings.NewReplacer("127.0.0.1:9464", kubetest.FreeAddress(t), " /tmp", " "+home)
	transcript := strings.Join(codeBlocks(t, page(t, "docs/walkthroughs.md"), "console"), "")

	for step := range strings.SplitSeq(strings.TrimSpace(transcript)[len("$ "):], "\n$ ") {
		lines := strings.Split(step, "\n")
		line, inBackground := strings.CutSuffix(local.Replace(lines[0]), " &")
		if inBackground {
			line = "exec " + line
		}
		shell := exec.Command("sh", "-c", line)
		shell.Env = append(os.Environ(), "PATH="+path, "KUBECONFIG="+sandbox.Kubeconfig, "HOME="+home, "XDG_STATE_HOME="+home)
		if inBackground {
			check(t, shell.Start())
			t.Cleanup(func() { _, _ = shell.Process.Kill(), shell.Wait() })
			continue
		}
		if output, err := shell.CombinedOutput(); err != nil || !showsLines(string(output), lines[1:]) {
			t.Fatalf("the manual has:\n$ %s\nand the sandbox gives (%v):\n%s", step, err, output)
		}
	}
}

func TestTheManualsCommandsOnTheDemo(t *testing.T) {
	var commands []string
	for _, path := range pages(t) {
		commands = append(commands, regexp.MustCompile(`(?m)^limbo --demo .*`).FindAllString(page(t, path), -1)...)
	}
	if len(commands) == 0 {
		t.Fatal("the manual has none")
	}
	for _, command := range commands {
		user{T: t}.run(strings.TrimPrefix(command, "limbo")).exits(0).lacks("does not exist.")
	}
}

func TestTheExampleSystemIsTheOneThatIsCompiled(t *testing.T) {
	compiled := page(t, "model/systems/example_test.go")
	for _, block := range codeBlocks(t, page(t, "docs/adding-a-system.md"), "go") {
		if !strings.Contains(compiled, block) {
			t.Errorf("this is not in the compiled example:\n%s", block)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	for _, path := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(page(t, path), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			text := page(t, target)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(match[2], "-", `\W+`) + `\W*$`)
			if match[2] != "" && !heading.MatchString(text) {
				t.Errorf("%s links to #%s, which %s does not have", path, match[2], target)
			}
		}
	}
}
