BUILD := .build
# The folder of etcd, kube-apiserver and kube-controller-manager, which is installed when first needed.
WITH_PLANE = bin=$$(kube/kubetest/install.sh) && LIMBO_CONTROL_PLANE=$$bin
GOBIN := $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/limbo/tools
LINT := $(TOOLS)/golangci-lint-v2.15.0/golangci-lint
FREEZE := $(TOOLS)/freeze-v0.2.2/freeze
ETCD := $(TOOLS)/etcd-v3.6.17/etcd
# kubectl's reader of manifests brings in kustomize, whose Go plugins add 34 MB to a program and slow every link.
export GOFLAGS := $(shell go env GOFLAGS) -tags=kustomize_disable_go_plugin_support
# The race detector needs a C compiler.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
SAY_SKIPPED = test -d ../shared || echo "There is no ../shared, so the tests on upstream's CRDs and whole captures are skipped." >&2

.PHONY: run demo sandbox sandbox-shell build install test test-fast lint docs demo-data screenshots bench dist

run: build
	@$(BUILD)/limbo $(ARGS)

demo: build
	@$(BUILD)/limbo --demo $(ARGS)

sandbox: build
	@go build -o $(BUILD)/ ./kube/kubetest/sandbox
	@$(WITH_PLANE) exec $(BUILD)/sandbox $(BUILD)/limbo --stuck-after 10s --member plant-2=plant-2 $(ARGS)

sandbox-shell: build
	@go build -o $(BUILD)/ ./kube/kubetest/sandbox
	@$(WITH_PLANE) PATH="$(abspath $(BUILD)):$$PATH" exec $(BUILD)/sandbox "$${SHELL:-sh}"

build:
	@go build -o $(BUILD)/ ./cmd/limbo

install:
	go install ./cmd/limbo
	ln -sf limbo "$(GOBIN)/kubectl-limbo"

# The tests mostly wait for controllers, so more of them run at once than there are cores.
test:
	@$(SAY_SKIPPED)
	@$(WITH_PLANE) go test $(RACE) -p 1 -parallel 8 -timeout 30m ./... $(ARGS)

# Every test that needs no control plane. Much of the time would go to collecting small heaps, the linker's too.
# The dashboard's tests mostly wait, so they start first.
test-fast:
	@$(SAY_SKIPPED)
	@LIMBO_CONTROL_PLANE= CI= GOGC=400 go test -short -p 4 -parallel 8 ./tui ./... $(ARGS)

lint: $(LINT)
	go vet ./...
	$(LINT) run
	$(LINT) fmt --diff
	go mod tidy -diff

docs:
	go test ./cmd -run TestTheGeneratedPagesAreCurrent -update

demo-data:
	$(WITH_PLANE) go run ./kube/kubetest/sandbox -demo kube/dump/demo.json

screenshots: build $(FREEZE)
	go build -o $(BUILD)/ ./kube/kubetest/sandbox
	$(WITH_PLANE) $(BUILD)/sandbox screenshots/take.sh $(BUILD)/limbo $(FREEZE)

bench: build $(ETCD)
	go test -run '^$$' -bench . -benchtime 5s ./tui ./kube/metrics
	go test -run '^$$' -bench . -benchtime 5x ./model/teardown
	go test -run '^$$' -bench Shapes -benchtime 3x -timeout 30m ./cmd
	$(WITH_PLANE) go test -run '^$$' -bench 'Bulk|Dump' -benchtime 5x -timeout 30m ./kube/engine
	go test -run '^$$' -bench Scale -benchtime 51x ./kube/engine
	$(WITH_PLANE) go run ./kube/kubetest/bench -limbo $(BUILD)/limbo -etcd $(ETCD) $(ARGS)

dist:
	@command -v goreleaser >/dev/null || { echo "make dist needs GoReleaser 2 on the PATH; conda-forge has it as goreleaser" >&2; exit 1; }
	goreleaser release --snapshot --clean

$(LINT):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

$(FREEZE):
	GOBIN="$(@D)" go install github.com/charmbracelet/freeze@v0.2.2

# etcd has a module of its own, to keep it out of limbo's.
$(ETCD):
	mkdir -p "$(@D)" && cd "$(@D)" && echo 'module etcd' >go.mod && \
		go get -tool go.etcd.io/etcd/server/v3@v3.6.17 && go build -o etcd go.etcd.io/etcd/server/v3
