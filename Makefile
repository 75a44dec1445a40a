PYTHON ?= python3
PREPARE = $(PYTHON) resources/packaging/prepare.py
BIN = .venv/bin

.PHONY: run test test-oldest lint bench screenshots app dev

# Open the window. ARGS="data.csv --x time --y level" opens a file in it.
run:
	@$(PREPARE) run
	@$(BIN)/python main.py $(ARGS)

test: dev
	QT_QPA_PLATFORM=offscreen $(BIN)/python -m pytest -n 2 $(ARGS)

# The same on the lowest releases that pip may choose, which have no wheels beyond Python 3.12.
test-oldest: dev
	$(PYTHON) -m venv build/oldest
	build/oldest/bin/pip install --quiet --constraint resources/packaging/oldest.txt --editable '.[test]'
	QT_QPA_PLATFORM=offscreen build/oldest/bin/python -m pytest -n 2 $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

screenshots: dev
	$(BIN)/python -m tests.screenshots

app:
	$(PYTHON) resources/packaging/bundle.py

dev:
	@$(PREPARE) dev
