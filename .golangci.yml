version: "2"

run:
  tests: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/limbo/limbo]

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, lll, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], text: 'time\.(Now|Since|Until|After)', path-except: ^model/}
  settings:
    lll: {line-length: 120, tab-width: 1}
    forbidigo:
      forbid:
        - {pattern: '^time\.Sleep$', msg: wait for a condition}
        - {pattern: '^time\.(Now|Since|Until|After)$', msg: the model has no clock}
    # The import rules of docs/architecture.md. Tests may wire the parts together.
    depguard:
      rules:
        model:
          list-mode: strict
          files: ["**/model/**", "!$test"]
          allow:
            - $gostd
            - github.com/limbo/limbo/model
            - k8s.io/apimachinery
            - go.yaml.in/yaml/v3
            - google.golang.org/protobuf/encoding/protowire
            - al.essio.dev/pkg/shellescape
            - gopkg.in/evanphx/json-patch.v4
        model-does-no-io:
          list-mode: lax
          files: ["**/model/**", "!$test"]
          allow: [net/netip]
          deny: [{pkg: os, desc: the model does no I/O}, {pkg: net, desc: the model does no I/O}]
        systems-are-listed-once:
          list-mode: lax
          files: ["!**/cmd/systems.go", "!$test"]
          deny: [{pkg: github.com/limbo/limbo/model/systems, desc: only cmd/systems.go names a system}]
        tui:
          list-mode: strict
          files: ["**/tui/**", "!$test"]
          allow:
            - $gostd
            - github.com/limbo/limbo/model$
            - github.com/limbo/limbo/model/incident
            - github.com/limbo/limbo/model/narrate
            - github.com/limbo/limbo/model/pairs
            - github.com/limbo/limbo/model/phrase
            - github.com/limbo/limbo/model/read
            - github.com/limbo/limbo/model/rootcause
            - github.com/limbo/limbo/themes
            - github.com/charmbracelet
            - github.com/sahilm/fuzzy
            - sigs.k8s.io/yaml
            - k8s.io/apimachinery/pkg/labels
        themes:
          list-mode: strict
          files: ["**/themes/**", "!$test"]
          allow: [$gostd, github.com/charmbracelet/lipgloss]
        metrics:
          list-mode: strict
          files: ["**/metrics/**", "!$test"]
          allow: [$gostd, github.com/limbo/limbo/model, github.com/prometheus/client_golang]
        engine-and-journal:
          list-mode: strict
          files: ["**/kube/engine/**", "**/kube/fleet/**", "**/kube/journal/**", "!$test"]
          allow: [$gostd, github.com/limbo/limbo/model, golang.org/x/sync, k8s.io/utils/clock, k8s.io/apimachinery/pkg/util/wait, gopkg.in/evanphx/json-patch.v4]
        sources:
          list-mode: strict
          files: ["**/kube/live/**", "**/kube/dump/**", "!$test"]
          allow: [$gostd, github.com/limbo/limbo/model, k8s.io, golang.org/x/text, google.golang.org/protobuf/encoding/protowire, go.yaml.in/yaml/v3, gopkg.in/evanphx/json-patch.v4]
