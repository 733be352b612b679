PYTHON ?= python3
BIN := .venv/bin
TAGGER := en_core_web_sm

.PHONY: setup demo test bench gpu

# pip compiles what it installs, but not an editable package.
setup: .venv/.ready
	@$(BIN)/python -m compileall -q vsum

# Where spaCy's own download cannot be reached, conda-forge has the same model.
.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/pip show --quiet $(TAGGER) 2>/dev/null || $(BIN)/python -m spacy download $(TAGGER) 2>/dev/null || { \
	  micromamba create --quiet --yes --no-deps --prefix $(CURDIR)/.venv/tagger --channel conda-forge spacy-model-$(TAGGER) && \
	  mv .venv/tagger/$(TAGGER)* .venv/lib/python3*/site-packages/; }
	touch $@

demo: setup
	$(BIN)/python -m vsum.cli.demo

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/pytest

bench: setup
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ONLY)

# Installs and downloads nothing, so it also runs in a cluster's own environment.
gpu: RUN := $(firstword $(wildcard $(BIN)/python) $(PYTHON))
gpu:
	$(RUN) -m pytest tests/test_gpu.py
	$(RUN) -m benchmarks gpu training
