# Every target sets up what it needs in .venv. Choose the interpreter with `make PYTHON=python3.12`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# constraints.txt holds the versions that made the committed results.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PAPERS := ecfcm ecfcm-literal deflection-forest enwsvm enwsvm-order enwsvm-random akmeans akmeans-alpha dpcr-elm dpcr-elm-rates
LEADERBOARDS := leaderboard leaderboard-applied leaderboard-multi-class leaderboard-large

.PHONY: run install test test-wheel test-oldest test-upgrade lint reproduce-all leaderboard bench rivals docs

run: install
	$(BIN)/imbbench run configs/ecfcm.yaml

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q --numprocesses auto --dist worksteal

# Builds the wheel, and runs it in an environment of its own, outside the checkout.
test-wheel: | $(BIN)/python
	PYTHON=$(abspath $(BIN)/python) bash .ci/wheel

test-oldest: | $(BIN)/python
	PYTHON=$(abspath $(BIN)/python) bash .ci/oldest

# Fits models under the oldest allowed libraries, and opens them under the newest.
test-upgrade: $(VENV)/.installed-dev
	PYTHON=$(abspath $(BIN)/python) bash .ci/upgrade

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce-all: install
	$(BIN)/imbbench run $(PAPERS:%=configs/%.yaml)
	$(BIN)/imbbench audit results
	$(BIN)/imbbench plot results
	$(BIN)/imbbench report results

# A failed fit stops this with an error, once all four have run and are saved.
leaderboard: $(VENV)/.installed-leaderboard
	$(BIN)/imbbench run $(LEADERBOARDS:%=configs/%.yaml)
	for name in $(LEADERBOARDS); do $(BIN)/imbbench rank results/$$name || exit; done

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

# Installs three AutoML systems, each in an environment of its own, and measures blend against them.
rivals: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.bench_rivals
	$(BIN)/python -m benchmarks rivals

docs: $(VENV)/.installed-dev
	$(BIN)/python -m docs.refresh
	$(BIN)/python -m docs.gallery
	$(BIN)/mkdocs build --strict

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "imbbench needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-leaderboard: $(VENV)/.installed
	$(INSTALL) --editable ".[boost,data]"
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) --editable ".[test,lint,docs]"
	@touch $@
