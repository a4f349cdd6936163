# Each target sets up what it needs in a local virtual environment.
#   make test PYTHON=python3.13 VENV=.venv-3.13      another Python, beside the first
#   make test ARGS="-k hota"                         arguments for pytest, or for the benchmark

PYTHON ?= python3
VENV ?= .venv

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
KERNELS := $(shell find src -name '*.pyx' -o -name '*.pxd')
# An empty file here records when each set-up step last ran.
DONE := $(VENV)/.done

.PHONY: demo test sanitize lint lint-scripts docs benchmark clean same-python

CLIP := examples/basketball

demo: $(DONE)/package
	$(BIN)/trackscore explain examples/two-players/gt.txt examples/two-players/tracker.txt
	$(BIN)/trackscore eval $(CLIP)/gt.txt $(CLIP)/last-box.txt $(CLIP)/motion.txt
	$(BIN)/trackscore report $(CLIP)/gt.txt $(CLIP)/last-box.txt $(CLIP)/motion.txt -o report.html

test: $(DONE)/package $(DONE)/group-test
	$(BIN)/python -m pytest -n auto $(ARGS)

# The kernels' tests under AddressSanitizer, with bounds checks, on a copy so that the usual build is left alone.
# A failed check in a function that cannot raise is only reported, so such reports are made errors.
sanitize: $(DONE)/package $(DONE)/group-test $(DONE)/group-build
	rm -rf build/sanitize && mkdir -p build/sanitize
	cp -R src tests examples setup.py pyproject.toml README.md LICENSE build/sanitize
	find build/sanitize -name '*.so' -delete
	cd build/sanitize && TRACKSCORE_SANITIZE=1 $(abspath $(BIN))/python setup.py --quiet build_ext --inplace
	cd build/sanitize && PYTHONPATH=src ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
		$(abspath $(BIN))/python -m pytest -q -W error::pytest.PytestUnraisableExceptionWarning \
		tests/matching tests/similarity tests/metrics tests/tracks tests/parity tests/analysis/suspects \
		tests/formats/test_numbers.py $(ARGS)

# cython-lint looks for pycodestyle on the PATH.
lint: $(DONE)/package $(DONE)/group-lint lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" $(BIN)/cython-lint $(KERNELS)
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

lint-scripts: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 src/trackscore/html_report/scripts

docs: $(DONE)/package $(DONE)/group-test
	PYTHONPATH=tests $(BIN)/python -m support.reference

benchmark: $(DONE)/package $(DONE)/group-benchmark
	@$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf $(VENV) node_modules build dist src/*.egg-info
	find src \( -name '*.so' -o -name '*.pyd' \) -delete

node_modules/.package-lock.json: package.json package-lock.json
	@echo "Installing ESLint in node_modules. It needs Node.js 18.18 or later, and npm." >&2
	@npm ci --ignore-scripts --loglevel error

# Cython does not notice new directives in setup.py, so its output is thrown away then.
$(DONE)/package: pyproject.toml setup.py $(KERNELS) | $(DONE)/pip
	$(if $(filter setup.py,$?),@rm -rf build/cython)
	@echo "Installing trackscore in $(VENV) and compiling its kernels." >&2
	@$(INSTALL) --editable .
	@touch $@

# After the package, because two pips at once under `make -j` would corrupt the environment.
$(DONE)/group-%: pyproject.toml | $(DONE)/package
	@echo "Installing the $* tools in $(VENV)." >&2
	@$(INSTALL) --group $*
	@touch $@

# pip reads dependency groups from 25.1 on. Testing for pip also catches an environment left half made.
$(DONE)/pip: | same-python
	@test -x $(BIN)/pip || { \
		$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
			echo "trackscore needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1 | grep '^Python' || echo missing)." >&2; \
			echo "Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }; \
		$(PYTHON) -m venv $(VENV); }
	@$(INSTALL) 'pip>=25.1'
	@mkdir -p $(DONE) && touch $@

# An environment that exists is never replaced unasked, so a different PYTHON would otherwise be ignored.
same-python:
ifeq ($(origin PYTHON),command line)
	@test ! -x $(BIN)/pip || test "$$($(BIN)/python -V)" = "$$($(PYTHON) -V 2>&1)" || { \
		echo "$(VENV) holds $$($(BIN)/python -V), not $(PYTHON). Run 'make clean', or add VENV=.venv-other." >&2; exit 1; }
endif
