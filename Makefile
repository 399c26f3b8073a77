export CGO_ENABLED = 0

# The peer that the benchmarks compare with: one on PATH, or one that get-atuin unpacks.
ATUIN ?= $(or $(shell command -v atuin),$(CURDIR)/.tools/atuin/bin/atuin)
BENCH ?= .
CLIENTS_DIR ?= $(CURDIR)/.tools/clients
TORTURE_ROUNDS ?= 30

.PHONY: build tools lint test torture test-clients test-sync eval bench

build:
	go build -o bin/shellmem ./cmd/shellmem

tools:
	.ci/tools

lint: tools
	go build ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	go vet -tags bench,clients,eval ./...
	.tools/golangci-lint run
	shellcheck install.sh .ci/run .ci/tools hooks/bash/*.bash
	for hook in hooks/zsh/*.zsh; do zsh -n "$$hook" || exit; done

# A fixed seed makes the property tests the same on every run.
test: lint build
	RAPID_SEED=1 go test -count=1 -timeout 30m ./...

torture: tools build
	go test -count=1 -timeout 2h ./e2e -run Torture -torture.rounds $(TORTURE_ROUNDS) -torture.seed $$(date +%s) -v

# Needs Node 26 and Linux network namespaces.
test-clients: build
	npm install --no-audit --no-fund --prefix "$(CLIENTS_DIR)" \
		@anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0 @google/gemini-cli@0.72.0 @modelcontextprotocol/inspector@2.19.0
	CLIENTS="$(CLIENTS_DIR)/node_modules/.bin" go test -count=1 -timeout 20m -tags clients ./internal/assistant/clients

# Two real Syncthing instances on loopback.
test-sync: tools build
	go test -count=1 -tags clients -run Syncthing ./memory

eval: tools build
	go test -count=1 -timeout 1h -tags eval -run Eval -v ./...

bench: tools build $(ATUIN)
	ATUIN="$(ATUIN)" go test -timeout 2h -tags bench -run '^$$' -bench '$(BENCH)' -benchtime 1x ./bench

$(CURDIR)/.tools/atuin/bin/atuin:
	@test -x ../shared/get-atuin || { echo 'install Atuin, or run: make bench ATUIN=/path/to/atuin' >&2; exit 1; }
	../shared/get-atuin .tools/atuin
