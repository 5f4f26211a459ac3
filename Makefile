PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# The text reaches the program through the environment, so neither make nor the shell reads it.
override DEMO_TEXT := $(value TEXT)
export DEMO_TEXT
unexport TEXT

.PHONY: demo test pytest lint setup bench check-install check-gpu

demo: $(READY)
	@$(BIN)/python scripts/demo.py

test: lint pytest

pytest: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks "$${DATA:?Name the folder of test sets: make bench DATA=...}" --only "$$ONLY" $(if $(LONG),--long)

check-install: $(READY)
	$(BIN)/python scripts/check_install.py

check-gpu: $(READY)
	$(BIN)/python scripts/check_gpu.py

setup: $(READY)

$(READY): requirements.txt requirements-extras.txt setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --no-deps --target .venv/extras -r requirements-extras.txt
	$(BIN)/python scripts/install_pipeline.py
	@touch $@
