PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: demo test lint bench cluster lock sandbox

demo: .venv/.installed sandbox
	$(BIN)/sqbench demo

# One worker more than cores, since some tests wait for a clock.
test: .venv/.installed-dev sandbox
	$(BIN)/pytest -q -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) --dist loadgroup

lint: .venv/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	.ci/as-installed lint-imports --no-cache
	.ci/as-installed mypy sqbench_pipeline

bench: .venv/.installed
	$(BIN)/python benchmarks/side_by_side.py $(BENCH)

# PROJECT is the folder with sqbench.yaml, and CLUSTER holds options such as --port 0.
cluster: .venv/.installed-cluster sandbox
	@command -v redis-server >/dev/null || command -v valkey-server >/dev/null || \
		.ci/install-system $$(command -v apt-get >/dev/null && echo redis-server || echo redis)
	@command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || \
		.ci/install-system $$(command -v dnf >/dev/null && echo postgresql-server || echo postgresql)
	cd "$(or $(PROJECT),.)" && exec "$(CURDIR)/$(BIN)/sqbench" cluster $(CLUSTER)

# Needs uv. The lock holds versions alone, so it works with any package index.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

# Tasks that run no code work without it, so a failure here is only reported.
sandbox:
	@command -v bwrap >/dev/null || .ci/install-system bubblewrap || true

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11+ is needed: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || .ci/install-system "$$($(PYTHON) -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.installed-cluster: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[cluster]'
	@touch $@ .venv/.installed

.venv/.installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[dev,cluster]'
	@touch $@ .venv/.installed
