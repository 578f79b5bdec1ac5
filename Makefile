PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# One thread for each library, since the tests already run on all cores.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal
NATIVE := pyproject.toml CMakeLists.txt $(shell find cpp -type f)

.PHONY: run test lint clang sanitize install

run: install
	$(BIN)/vcdim dimension ising:13

test: $(VENV)/.test install
	$(PYTEST) -q

lint: $(VENV)/.lint $(VENV)/.test install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(filter %.cpp %.hpp,$(NATIVE))

# Builds the project into build/NAME with other settings, and runs the tests on that build. The
# Python of an empty environment runs them, since that of .venv would find the editable install.
# Arguments: NAME, settings for pip, settings for the environment, tests.
define test_another_build
	$(BIN)/pip install -q --no-deps --upgrade --target build/$(1) . --config-settings=build-dir=build/$(1)-objects $(2)
	$(PYTHON) -m venv --without-pip .venv-empty
	$(3) PYTHONPATH="$(CURDIR)/build/$(1):$$(echo $(abspath $(VENV))/lib/python*/site-packages)" \
	  .venv-empty/bin/python -m pytest -q --capture=sys $(or $(TESTS),$(4))
endef

CLANG ?= clang++
clang: $(VENV)/.test install
	$(call test_another_build,clang,--config-settings=cmake.define.CMAKE_CXX_COMPILER=$(CLANG),,tests/released)

# AddressSanitizer and UBSan. Needs GCC. With SIMDe's headers installed, EMULATE_AVX512=ON also runs
# the AVX-512 kernels on a processor that has only AVX2.
EMULATE_AVX512 ?= OFF
SANITIZED_BUILD = --config-settings=cmake.build-type=Debug --config-settings=cmake.define.VCDIM_SANITIZE=ON \
  --config-settings=cmake.define.VCDIM_EMULATE_AVX512=$(EMULATE_AVX512)
SANITIZERS = ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
  LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)"
sanitize: $(VENV)/.test install
	$(call test_another_build,sanitized,$(SANITIZED_BUILD),$(SANITIZERS),tests)

install: $(VENV)/.installed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(NATIVE) | $(BIN)/python
	$(BIN)/pip install -q -e . --config-settings=build-dir=build/native
	$(BIN)/python -m compileall -q src
	touch $@

# Installs the packages that one extra lists, without building the project again.
$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
	  print(*project['optional-dependencies']['$*'], sep='\n')" > $@.txt
	$(BIN)/pip install -q -r $@.txt
	touch $@
