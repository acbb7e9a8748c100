PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# One worker a core, so the linear algebra should not spread over the cores as well.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist worksteal

.PHONY: run test quick lint bench reference

run: $(VENV)/.run
	$(BIN)/markov-lab $(ARGS)

test: $(VENV)/.test
	$(PYTEST) $(ARGS)

quick: $(VENV)/.test
	$(PYTEST) -m "not slow" --ignore tests/browser $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

reference: $(VENV)/.test
	$(BIN)/python -m docs.reference

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

# Each of the other stamps stands for one extra of pyproject.toml.
$(VENV)/.%: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[$*]"
	@touch $@
