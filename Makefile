BIN := .venv/bin
