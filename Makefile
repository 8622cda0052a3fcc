# Each command does its own set-up, once, in .venv.
#   make train [GAME=black_jack] [MINUTES=5]   train an opponent into a new folder under runs/, and evaluate it
#   make quick                                 lint, check types and run the quick tests, in about a minute
#   make test                                  lint, check types and run the tests, and build the docs
#   make docs                                  build the manual as a site, in build/docs
#   make bench [EARLIER=path/to/python]        run the benchmarks beside the peers, and beside another install
#   make learners                              train with TorchRL and Tianshou, in an environment of their own
#   make portability                           try the newest Vite, Next.js and torch, and the oldest torch and ONNX Runtime
#   make firefox                               play at the card table in Firefox, from Debian's package
#   make vectors                               write models/test_vectors.json, after a model has changed

PYTHON ?= python3
GAME = crazy_eights
MINUTES = 2

BIN := .venv/bin
PINS := pyproject.toml constraints.txt
JS := frontends/js
PACKAGES := $(patsubst %/__init__.py,-p eights.%,$(wildcard */__init__.py))
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# Every warning is an error, so a broken link fails the build.
build-docs = $(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs . build/docs

# Python compiles the few modules it imports far sooner than pip compiles them all, if it may keep them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: train quick test docs bench learners portability firefox vectors lint system-packages
.NOTPARALLEL:

train: .venv/installed-train
	opponent=$$($(BIN)/eights train --game '$(GAME)' --minutes '$(MINUTES)') && \
	  $(BIN)/eights eval "$$opponent" --vs greedy --game '$(GAME)'

quick: lint
	$(BIN)/pytest -n 2 --dist loadfile --quiet -p quick

# A file's tests stay in one process, so that the training runs they share are made once.
test: system-packages $(JS)/node_modules/.package-lock.json lint
	$(build-docs)
	$(BIN)/pytest -n 2 --dist loadfile

docs: .venv/installed-docs
	$(build-docs)
	@echo 'Open build/docs/index.html'

portability: system-packages $(JS)/node_modules/.package-lock.json .venv/installed-dev
	$(BIN)/pytest tests/*/portability.py

firefox: .venv/installed-firefox
	$(call install-programs,firefox-esr)
	$(BIN)/pytest tests/table/firefox.py

vectors: .venv/installed-dev
	$(BIN)/python tests/write_vectors.py

bench: .venv/installed-bench
	$(BIN)/python benchmarks/run_all.py $(EARLIER)

learners: .venv/learners/installed
	for example in torchrl_ppo tianshou_ppo; do .venv/learners/bin/python examples/$$example.py || exit; done

# Apart, and pinned only in part, because Tianshou needs older packages than constraints.txt names.
.venv/learners/installed: $(PINS) | $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile --editable '.[train]' $$(grep '^torch==' constraints.txt) \
	  torchrl==0.15.0 tianshou==2.1.0
	@touch $@

# The checkout is the package `eights`, so mypy needs to find it under that name.
lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && ln -s "$(CURDIR)" "$$scratch/eights" && \
	  cd "$$scratch" && "$(CURDIR)/$(BIN)/mypy" --config-file eights/pyproject.toml \
	  --cache-dir "$(CURDIR)/.mypy_cache" $(PACKAGES)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo 'Eights needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)' >&2; exit 1; }
	$(PYTHON) -m venv .venv

# One stamp for each extra.
.venv/installed-train .venv/installed-dev .venv/installed-bench .venv/installed-docs .venv/installed-firefox: .venv/installed-%: $(PINS) | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[$*]'
	@touch $@

$(JS)/node_modules/.package-lock.json: $(wildcard $(JS)/package*.json) | system-packages
	cd $(JS) && npm $(if $(wildcard $(JS)/package-lock.json),ci,install) --no-audit --no-fund

system-packages:
	$(call install-programs,chromium npm)

# Those that are not on PATH, each from the Debian package of its name.
define install-programs
	@missing=$$(for program in $(1); do command -v $$program >/dev/null || echo $$program; done); \
	[ -z "$$missing" ] || { \
	  command -v apt-get >/dev/null && $(SUDO) apt-get update -qq && \
	  $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing; \
	} || { echo 'The tests need these programs on PATH, and apt did not install them:' $$missing >&2; exit 1; }
endef
