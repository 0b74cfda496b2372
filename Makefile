BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
COMPILE := $(BIN)/python -m compileall -q classifier consumers db monitor producers stream trackside

.PHONY: setup demo lint test bench chaos fuzz servers up down
.NOTPARALLEL:

# Puts the command at .venv/bin/trackside.
setup: .venv/installed
	@scripts/install.sh postgres

demo: setup
	@$(BIN)/trackside demo

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint setup
	@for tool in java maven chromium; do \
		scripts/install.sh $$tool || echo "The tests that need $$tool will be skipped." >&2; \
	done
	$(BIN)/pytest

# Options go in ARGS, as in `make bench ARGS="--posts 200000"`.
bench: servers .cache/peers/installed
	$(BIN)/python -m benchmarks.throughput .cache/peers/bin/python $(ARGS)

chaos: servers
	$(BIN)/python -m tests.chaos.run $(ARGS)

fuzz: .venv/installed-dev
	@$(INSTALL) atheris
	$(BIN)/python -m tests.fuzz.run wire $(ARGS)
	$(BIN)/python -m tests.fuzz.run archives $(ARGS)

servers: .venv/installed-dev setup
	@scripts/install.sh java
	@scripts/install.sh maven

up: .env
	docker compose up --detach --build --wait
	docker compose run --rm cli status
	@echo "Dashboard: http://$$(docker compose port dashboard 8470)/ (its token is in .env)"

# Keeps the volumes, and so the data.
down: .env
	docker compose --profile '*' down

.env: | trackside.toml
	@scripts/new-env.sh

trackside.toml:
	@echo "# Your watches and settings. See docs/settings.md." > $@
	@chmod a+r $@

$(BIN)/pip:
	@scripts/new-venv.sh

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Trackside and its libraries into .venv." >&2
	@$(INSTALL) --editable .
	@$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Trackside, its libraries and the test tools into .venv." >&2
	@$(INSTALL) --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/installed

.cache/peers/installed: benchmarks/peers/requirements.txt | $(BIN)/pip
	@echo "Installing the peers into .cache/peers." >&2
	@$(BIN)/python -m venv .cache/peers
	@.cache/peers/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
