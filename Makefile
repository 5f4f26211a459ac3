PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# The text reaches the program through the environment, so neither make nor the shell reads it.
override DEMO_TEXT := $(value TEXT)
export DEMO_TEXT
unexport TEXT

.PHONY: demo test lint setup

demo: $(READY)
	@$(BIN)/python scripts/demo.py

test: lint
	$(BIN)/pytest -q

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(READY)

$(READY): requirements.txt setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/python scripts/install_pipeline.py
	@touch $@
