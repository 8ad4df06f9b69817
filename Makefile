PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip
RUNNABLE := .venv/.runnable
INSTALLED := .venv/.installed

.PHONY: install run test check lock footprint schema interop

define install
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Engram needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) install --quiet $(1) --editable .
	$(BIN)/python -m compileall -q $(dir $(wildcard */__init__.py)) clients/python
endef

$(RUNNABLE): pyproject.toml requirements.lock
	$(call install,--constraint requirements.lock)
	touch $@

# With the tools for testing and checking.
install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	$(call install,--no-deps --requirement requirements.lock)
	touch $@ $(RUNNABLE)

run: $(RUNNABLE)
	$(BIN)/engram serve

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps the versions that still fit. `make lock UPGRADE=--upgrade` takes the newest.
lock:
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet $(UPGRADE) --output-file requirements.lock

footprint: install
	$(BIN)/python -m benchmarks.footprint

# Schemathesis has an environment of its own, so that its dependencies never meet ours.
schema: install
	test -x .venv/schemathesis/bin/schemathesis || { $(PYTHON) -m venv .venv/schemathesis && \
		.venv/schemathesis/bin/pip install --quiet schemathesis==4.32.5; }
	$(BIN)/python -m benchmarks.schema --schemathesis .venv/schemathesis/bin/schemathesis

# Needs Node 22.
interop: install
	$(BIN)/python -m benchmarks.interop
