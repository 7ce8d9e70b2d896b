# Each target works alone on a new machine: it first makes .venv and installs what it needs.

PYTHON ?= python3
VENV ?= .venv
TORCH ?= torch==2.13.0
# The URL of the PyTorch index to take it from, for a CPU or another CUDA build. Empty means pip's usual index.
TORCH_INDEX ?=
MOMENTS ?= 5

BIN := $(VENV)/bin
HAS_TORCH := $(VENV)/.has-torch
RUNNABLE := $(VENV)/.runnable
INSTALLED := $(VENV)/.installed

.PHONY: help install install-light demo test lint format test-browser test-install test-cluster soak

help:  ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

install: $(RUNNABLE)  ## Install claimsift into .venv

install-light:  ## The same without PyTorch, which only a GPU and models other than the defaults need
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python scripts/light_requirements.py > $(VENV)/light-requirements.txt
	$(BIN)/pip install --requirement $(VENV)/light-requirements.txt
	$(BIN)/pip install --no-deps --editable .

demo: $(RUNNABLE)  ## Index the example spec pages and verify three descriptions
	$(BIN)/claimsift index examples/spec-pages --index specs.index
	$(BIN)/claimsift verify examples/descriptions.jsonl --index specs.index

test: $(INSTALLED)  ## Run the tests that need only Python
	$(BIN)/pytest

lint: $(INSTALLED)  ## Check style, formatting and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: $(INSTALLED)  ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

test-browser: $(INSTALLED)  ## Test the review page; needs chromium on PATH
	$(BIN)/pytest -m browser

test-install: $(INSTALLED)  ## Install from a wheel and from git, outside the checkout
	TORCH="$(TORCH)" TORCH_INDEX="$(TORCH_INDEX)" $(BIN)/pytest -m install tests/install

test-cluster: $(INSTALLED)  ## Test batches on a local Ray cluster
	$(BIN)/pytest -m cluster

soak: $(RUNNABLE)  ## Kill indexing and verifying at seeded moments; MOMENTS=100 for the full run
	$(BIN)/python benchmarks/soak.py --moments $(MOMENTS)

include mk/llama.mk

# PyTorch goes first, or pip would choose the newest build, which is several gigabytes.
$(HAS_TORCH):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "claimsift needs Python 3.11 or newer. Name one: make PYTHON=python3.11" >&2; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install "$(TORCH)" $(if $(TORCH_INDEX),--index-url "$(TORCH_INDEX)")
	@touch $@

$(RUNNABLE): pyproject.toml | $(HAS_TORCH)
	$(BIN)/pip install --editable .
	@touch $@

$(INSTALLED): pyproject.toml | $(HAS_TORCH)
	$(BIN)/pip install --editable ".[dev,eval,mcp,ocr,ray,serve]"
	@touch $@ $(RUNNABLE)
