PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bank-check wheel-check bench

run: .venv/run-ready
	@$(BIN)/quizzer practice

test: .venv/dev-ready
	$(BIN)/pytest -n auto

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bank-check: .venv/dev-ready
	$(BIN)/quizzer bank check questions
	$(BIN)/quizzer bank check examples/bank

wheel-check: .venv/dev-ready
	$(BIN)/python .ci/wheel_check.py

bench: .venv/bench-ready
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev-ready: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev,pdf,postgres]"
	@touch $@

.venv/bench-ready: .venv/dev-ready
	$(BIN)/pip install --quiet --editable ".[bench]"
	@touch $@
