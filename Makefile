VERSION ?= $(shell git describe --always --dirty 2>/dev/null || echo source)
PREFIX  ?= $(HOME)/.local
BUILD   := CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$(VERSION)"
TARGETS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
LINTER  := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build demo install dist test lint test-agents test-herdr test-page soak bench

build:
	$(BUILD) -o bin/council ./cmd/council

demo: build
	bin/council demo

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install bin/council "$(DESTDIR)$(PREFIX)/bin/council"

dist:
	rm -rf dist
	set -e; for target in $(TARGETS); do \
		GOOS=$${target%-*} GOARCH=$${target#*-} $(BUILD) -o dist/council ./cmd/council; \
		tar -czf dist/council-$(VERSION)-$$target.tar.gz README.md docs -C dist council; \
	done
	rm dist/council
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

test:
	go test -count=1 ./...

lint: .tools/golangci-lint
	go vet -tags agents,browser ./...
	.tools/golangci-lint run
	shellcheck .ci/run scripts/*

.tools/golangci-lint:
	GOBIN="$(CURDIR)/.tools" go install $(LINTER)

test-agents:
	scripts/test-agents

test-herdr:
	COUNCIL_TEST_HERDR=real go test -count=1 -v ./herdr/ ./internal/agent/ ./internal/rig/panes/

test-page:
	go test -count=1 -tags browser ./internal/page/

soak:
	COUNCIL_SOAK=full go test -count=1 -timeout 60m -v -run 'Soak|AtOnce' ./cmd/council/ ./internal/rig/panes/

bench:
	CGO_ENABLED=0 go test -p 1 -run '^$$' -bench . -benchtime 1x ./cmd/council ./internal/rig/panes ./internal/chamber ./internal/change ./internal/sandbox ./internal/memory ./transcript
