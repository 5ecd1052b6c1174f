PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
PACKAGES := app cluster corpus evolution fitness planner realizer
FILES := $(sort $(shell find $(PACKAGES) -type f ! -path '*/__pycache__/*' ! -name '.*'))
# A strict editable install links each file, so its stamp is named after the list of files.
LINKED := build/linked-$(firstword $(shell echo $(FILES) | cksum))

.PHONY: install test demo lint quality expected bench bench-alignment test-install test-rays test-deploy fixture manual constraints wordnet

install: $(LINKED)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Plansmith needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) install --quiet -c constraints.txt setuptools
	$(PIP) install --quiet -c constraints.txt --no-build-isolation -e '.[dev]'
	touch $@

$(LINKED): .venv/installed
	$(PIP) install --quiet --no-index --no-deps --no-build-isolation -e . --config-settings editable_mode=strict
	rm -f build/linked-*
	touch $@

test: install
	$(BIN)/python -m pytest $(PYTEST_FLAGS)

demo: install
	$(BIN)/plansmith demo

lint: install
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The public corpora, the cases and their scorers must be in ../shared. `make quality CORPORA=e2e` scores one.
CORPORA ?= webnlg e2e weather basketball shirts
quality: install
	@set -e; for name in $(CORPORA); do echo "== $$name"; $(BIN)/python ../shared/tools/yardstick.py $$name; done
	@echo "== cases"; $(BIN)/python ../shared/tools/cases.py ../shared/cases

# Rewrites the texts that tests/quality expects. Read the difference.
expected: install
	$(BIN)/python -m tests.quality.corpora

.venv/peers: .venv/installed
	$(PIP) install --quiet -c constraints.txt parasail pyopal pyrealb stringzillas-cpus
	touch $@

bench-alignment: install .venv/peers
	$(BIN)/python -m benchmarks.alignment

# The public corpora must be in ../shared/data. `make bench BENCHMARKS=commands` runs one beside the aligner's.
BENCHMARKS ?= invented custom_rules commands writing serving tagging realizer search plain_deap scaling soak
bench: bench-alignment
	set -e; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name; done

# Needs the network, and python3.11, python3.12 and python3.13 on the PATH or in pyenv.
test-install: install
	$(BIN)/python -m pytest tests/installs/installed.py $(PYTEST_FLAGS)

# Needs the network. Each Ray goes in front of the one in .venv.
RAYS ?= 2.52.1 2.55.1
test-rays: install
	set -e; for ray in $(RAYS); do \
	  test -d .venv/ray-$$ray || $(PIP) install --quiet --no-deps --target .venv/ray-$$ray ray==$$ray; \
	  PYTHONPATH=$(CURDIR)/.venv/ray-$$ray $(BIN)/python -m pytest tests/cluster/test_local.py \
	    tests/cluster/test_faults.py tests/cluster/test_jobs.py $(PYTEST_FLAGS); \
	done

# Needs weed, etcd and kube-apiserver on the PATH: conda-forge's seaweedfs, etcd and kubernetes-server.
test-deploy: install
	$(BIN)/python -m pytest tests/cluster/on_servers.py $(PYTEST_FLAGS)

# Needs WordNet 3.0's files, which Debian's wordnet-base puts there.
WORDNET ?= /usr/share/wordnet
wordnet: install
	$(BIN)/python -m plansmith.corpus.languages.en.wordnet.building $(WORDNET)

# The run folder that later versions must still open. Make it again only before its format is released.
fixture: install
	$(BIN)/python -m tests.app.make_fixture

# Puts today's output into the manual's examples.
manual: install
	$(BIN)/python -m tests.docs.manual

# Pins what is installed in .venv.
constraints:
	$(PIP) list --format=freeze --exclude plansmith --exclude pip > constraints.txt
