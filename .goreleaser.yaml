version: 2
project_name: limbo
dist: .dist

builds:
  - main: ./cmd/limbo
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [kustomize_disable_go_plugin_support]
    ldflags: ["-s -w -X github.com/limbo/limbo/cmd.release={{ .Version }}"]

archives:
  - files: [README.md, docs, screenshots/*.png]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
