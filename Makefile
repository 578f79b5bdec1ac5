# docs/development.md says what each target does, and what it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)
# One thread for each library, since the tests already run on all cores.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
ON_ALL_CORES := -q -n auto --maxprocesses 8 --dist worksteal
NATIVE := pyproject.toml CMakeLists.txt $(shell find cpp -type f)
BUILD := --no-build-isolation --config-settings=build-dir=build/native

QUICK_TESTS := src tests/cli tests/released tests/test_reference.py tests/test_tutorials.py \
  tests/checking/test_agreement.py tests/families/test_finite_classes.py tests/readers/test_tables.py
# Between them, these reach every native search and every set of kernels.
NATIVE_TESTS := tests/released tests/geometry/test_count.py tests/ising/test_count.py \
  tests/ising/test_swaps.py tests/measures/test_teaching_kinds.py tests/symmetry/test_quads.py \
  tests/measures/test_sparse.py tests/measures/test_best_members.py tests/formulas/test_counts.py \
  $(addprefix tests/continuous/test_order_types.py::test_,each_rule_only_saves_work \
    units_add_up_to_the_whole remembered_cores_lose_no_type the_native_count_is_the_class_s_own \
    cuts_are_counted_on_points_with_ties)
KERNEL_TESTS := -m kernels tests/ising tests/measures
THREADED_TESTS := $(NATIVE_TESTS) tests/census/test_census.py tests/measures/test_relatives.py

.PHONY: run test quick torch lint docs wheel clang sanitize thread-sanitize arm64 windows install

run: install
	$(BIN)/vcdim dimension ising:13

test: $(VENV)/.test install
	$(ONE_THREAD) $(BIN)/pytest $(ON_ALL_CORES)

torch: $(VENV)/.torch

quick: $(VENV)/.test install
	$(ONE_THREAD) $(BIN)/pytest $(ON_ALL_CORES) $(QUICK_TESTS)

lint: $(VENV)/.lint $(VENV)/.test install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(filter %.cpp %.hpp,$(NATIVE))

docs: $(VENV)/.docs
	$(BIN)/zensical build --strict --clean

# Runs the README and the tutorials, and serves the page, from the repaired wheel, away from the
# checkout and any compiler.
wheel: $(VENV)/.wheel install
	rm -rf build/wheel dist
	$(BIN)/pip wheel -q --no-deps -w build/wheel . $(BUILD)
	$(BIN)/auditwheel repair -w dist build/wheel/*.whl
	away=$$(mktemp -d) && trap 'rm -rf "$$away"' EXIT && $(BIN)/python -m venv --without-pip "$$away" && \
	  $(BIN)/pip --python "$$away/bin/python" install -q --no-compile --only-binary :all: \
	    "$$(echo dist/*.whl)[sklearn]" hypothesis pytest && \
	  cp -r README.md docs examples tests "$$away" && cd "$$away" && \
	  PATH="$$away/bin" bin/vcdim dimension ising:13 && \
	  PATH="$$away/bin" bin/pytest -q tests/test_tutorials.py tests/explorer/test_server.py \
	    -k "README or tutorials/ or files_of_the_page"

# Builds the project into build/NAME with other settings, and runs the tests on that build. The
# Python of an empty environment runs them, since that of .venv would find the editable install.
# Arguments: NAME, definitions for CMake, settings for the environment, tests.
define test_another_build
	$(BIN)/pip install -q --no-deps --no-build-isolation --upgrade --target build/$(1) . \
	  --config-settings=build-dir=build/$(1)-objects $(addprefix --config-settings=cmake.,$(2))
	$(BIN)/python -m venv --without-pip .venv-empty
	$(3) PYTHONPATH="$(CURDIR)/build/$(1):$$(echo $(abspath $(VENV))/lib/python*/site-packages)" \
	  $(ONE_THREAD) .venv-empty/bin/python -m pytest $(ON_ALL_CORES) $(or $(TESTS),$(4))
endef

CLANG ?= clang++
CLANG_BUILD = define.CMAKE_CXX_COMPILER=$(CLANG) define.CMAKE_CXX_FLAGS=-stdlib=libc++ \
  define.VCDIM_STANDARD_CXX=ON
clang: $(VENV)/.test install
	$(call test_another_build,clang,$(CLANG_BUILD),,$(NATIVE_TESTS))

# Both need GCC. A debug build checks the assertions too.
preloading = LD_PRELOAD="$$($(CXX) -print-file-name=$(1).so) $$($(CXX) -print-file-name=libstdc++.so)"
EMULATE_AVX512 ?= OFF
ASAN_BUILD = build-type=Debug define.VCDIM_SANITIZE=address,undefined \
  define.VCDIM_EMULATE_AVX512=$(EMULATE_AVX512)
ASAN = ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 $(call preloading,libasan)
sanitize: $(VENV)/.test install
	$(call test_another_build,sanitized,$(ASAN_BUILD),$(ASAN),$(NATIVE_TESTS))

TSAN_BUILD = build-type=Debug define.VCDIM_SANITIZE=thread
TSAN = TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1 $(call preloading,libtsan)
thread-sanitize: $(VENV)/.test install
	$(call test_another_build,thread-sanitized,$(TSAN_BUILD),$(TSAN),$(THREADED_TESTS))

arm64 windows: $(VENV)/.build $(VENV)/.dependencies
	tools/emulate.sh $@ $(BIN) $(or $(TESTS),$(KERNEL_TESTS))

install: $(VENV)/.installed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(NATIVE) $(VENV)/.build
	$(BIN)/pip install -q -e . $(BUILD)
	$(BIN)/python -m compileall -q src
	touch $@

# Installs one list of packages in pyproject.toml, without building the project again.
LISTS := build dependencies docs lint test torch wheel
$(LISTS:%=$(VENV)/.%): $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -c "import tomllib; file = tomllib.load(open('pyproject.toml', 'rb')); \
	  lists = file['project'] | file['project']['optional-dependencies'] | file['dependency-groups']; \
	  print(*lists['$*'], sep='\n')" > $@.txt
	$(BIN)/pip install -q -r $@.txt
	touch $@
