.PHONY: soak bench build run cluster test lint generate generate-spec

build:
	go build -o bin/cometmq ./cmd/cometmq

run: build
	bin/cometmq serve $(ARGS)

cluster: build
	go build -o bin/localcluster ./cmd/localcluster
	bin/localcluster $(ARGS)

# Go's test cache cannot see the binary that the end-to-end tests build, hence -count=1.
test:
	go test -count=1 -timeout 20m ./...

# About eight minutes. ARGS="-rows single,batch -rounds 1" runs a part; ARGS=-help lists the flags.
bench: build
	go build -C cmd/peerbench -o $(CURDIR)/bin/peerbench .
	bin/peerbench $(ARGS)

# A minute or two: what a unit of work costs at ten times the size.
.PHONY: tenfold
tenfold:
	go test -p 1 -run '^$$' -bench Tenfold -benchtime 1x ./store ./namesrv ./service/catalog ./service/produce ./service/consume

# Ten minutes of mixed load while retention turns over. Linux only.
soak:
	go test -count=1 ./service/consume -run '^TestOneUnacked' -ackedBehind 2000000
	go test -count=1 -timeout 0 -tags soak -run '^TestSoak' -v ./cmd/cometmq/e2e $(ARGS)

bin/golangci-lint: .ci/tools/go.mod
	go build -C .ci/tools -o $(CURDIR)/$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

lint: bin/golangci-lint
	bin/golangci-lint run
	cd openapi/sdk/go && $(CURDIR)/bin/golangci-lint run
	cd cmd/peerbench && $(CURDIR)/bin/golangci-lint run

generate: generate-spec generate-sdks generate-typescript generate-console

generate-spec:
	go run ./cmd/generate

.PHONY: generate-sdks
generate-sdks: generate-spec
	go tool -C openapi/sdk/generators/go oapi-codegen -config config.yaml ../../../openapi.json
	"$$(go env GOROOT)/bin/gofmt" -w -r 'serverURL.Parse(operationPath) -> resolve(serverURL, operationPath)' openapi/sdk/go/api/api.gen.go
	python3 openapi/sdk/generators/python.py

# These two need Node.js. What they write is committed, so nothing else does.
.PHONY: generate-typescript generate-console
generate-typescript: generate-spec openapi/sdk/typescript/node_modules/.package-lock.json
	npm --prefix openapi/sdk/typescript run --silent generate

generate-console: generate-typescript web/node_modules/.package-lock.json
	npm --prefix web run --silent build

%/node_modules/.package-lock.json: %/package-lock.json
	npm --prefix $* ci --ignore-scripts --no-audit --no-fund --loglevel=error

VERSION ?= $(or $(shell git describe --tags --always --dirty 2>/dev/null),devel)

# TARGETS="linux/amd64 windows/amd64", or TARGETS=host, narrows it.
.PHONY: dist
dist:
	go run ./cmd/dist -version "$(VERSION)" -targets "$(TARGETS)"

# About ten minutes; make test has a short run of the first three. SEED picks the order of faults.
SEED ?= 1
.PHONY: torture
torture:
	go test -count=1 -timeout 30m ./cmd/cometmq -run '^TestTortureOneNode$$' -torture.seed=$(SEED) -torture.stall=2s -torture.runs=8 -torture.rounds=4
	go test -count=1 -timeout 30m ./cmd/cometmq -run '^TestTortureCluster$$' -torture.seed=$(SEED) -torture.stall=2s -torture.clusterRounds=8
	go test -count=1 -timeout 30m ./cmd/cometmq/e2e -run '^TestReplicasKeepThePromises' -faults.seed=$(SEED) -faults.rounds=5
	go test -count=1 -timeout 30m ./cmd/cometmq -run '^TestTortureCatchesMutants$$' -tags mutants -v
