# A front to the presets of CMakePresets.json; docs/building.md describes the targets.
PRESET ?= release
PREFIX ?= /usr/local
# PACKAGES=skip leaves the machine's packages alone.
PACKAGES ?= install
# The interpreter of build/venv. PYTHON=none leaves the Python package out.
PYTHON ?= python3

build := build/$(PRESET)
packages := $(if $(filter skip,$(PACKAGES)),@:,@tools/install-packages)
configure := cmake --preset $(PRESET) --log-level=WARNING
compile := cmake --build --preset $(PRESET)
venv := build/venv
with_python := $(if $(filter none,$(PYTHON)),OFF,ON)

.PHONY: all command demo test sanitize bench figures docs generate lint install package wheel conda cuda12 clean
# The targets share one build folder; Ninja does the work in parallel.
.NOTPARALLEL:

all: $(if $(filter ON,$(with_python)),$(venv)/requirements.txt)
	$(packages) command fortran mpi bench tests
	$(configure) -DPSIKERN_BUILD_PYTHON=$(with_python) -DPython_EXECUTABLE:FILEPATH="$(CURDIR)/$(venv)/bin/python"
	$(compile)

# A pip of its own, and byte code for every module, would double the time that this takes.
$(venv)/requirements.txt: bindings/python/requirements.txt
build/docs/venv/requirements.txt: tools/site/requirements.txt
$(venv)/requirements.txt build/docs/venv/requirements.txt:
	$(packages) python
	$(PYTHON) -m venv --clear --without-pip $(@D)
	$(PYTHON) -m pip --python $(@D)/bin/python install --quiet --no-compile --requirement $<
	cp $< $@

command:
	$(packages) command
	$(configure) -DPSIKERN_BUILD_BENCH=OFF -DPSIKERN_BUILD_TESTS=OFF -DPSIKERN_BUILD_MPI=OFF -DPSIKERN_BUILD_FORTRAN=OFF \
	  $(architectures)
	$(compile) --target psikern-command

# Fewer GPU architectures, unless the folder is set up for them all. Every other target turns this off again.
demo: architectures = $(shell grep -qs FEWER_ARCHITECTURES:BOOL=OFF $(build)/CMakeCache.txt || echo -DPSIKERN_FEWER_ARCHITECTURES=ON)
demo: command
	$(build)/bin/psikern density tests/data/qe/si_dat.save -o $(build)/silicon.cube --check

test: all
	ctest --preset $(PRESET)

sanitize: all
	$(packages) clang
	BORROW=$(build) tools/check-sanitizers asan $(ARGS)

bench:
	$(packages) command bench
	$(configure) -DPSIKERN_BUILD_TESTS=OFF -DPSIKERN_BUILD_MPI=OFF -DPSIKERN_BUILD_FORTRAN=OFF
	$(compile) --target psikern-bench
	$(build)/bin/psikern-bench $(ARGS)

figures: all
	tools/run-suites $(build) bench/results
	$(venv)/bin/python -B bench/figures/redraw.py

docs: export PYTHONPYCACHEPREFIX = $(CURDIR)/build/docs/bytecode
docs: build/docs/venv/requirements.txt
	rm -rf build/docs/source build/docs/html build/docs/doctrees
	build/docs/venv/bin/python tools/site/stage.py build/docs/source
	build/docs/venv/bin/python -m sphinx --quiet --jobs auto --fail-on-warning --conf-dir tools/site \
	  --doctree-dir build/docs/doctrees build/docs/source build/docs/html
	@echo "Open build/docs/html/index.html"

# Writes what bindings/operations.toml describes, builds, and appends what is new to the lists in tests/abi.
generate:
	python3 -B bindings/generator
	$(MAKE) all
	PSIKERN_ABI=append ctest --preset $(PRESET) --tests-regex '^abi[.]'

lint: all
	$(packages) lint
	tools/lint $(build)

install:
	$(packages) command fortran mpi bench
	$(configure) -DPSIKERN_BUILD_TESTS=OFF
	$(compile)
	cmake --install $(build) --prefix "$(PREFIX)"

package:
	$(packages) command fortran
	$(configure) -DPSIKERN_BUILD_BENCH=OFF -DPSIKERN_BUILD_TESTS=OFF -DPSIKERN_BUILD_MPI=OFF
	$(compile) --target package

# These three take their compilers from conda-forge, with micromamba; docs/installing.md describes them.
wheel:
	packaging/wheel/build

conda:
	packaging/conda/build

cuda12: build/cuda-12.9/bin/nvcc
	$(MAKE) package PRESET=cuda12

build/cuda-12.9/bin/nvcc:
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/cuda-12.9" --channel conda-forge cuda-version=12.9 \
	  --file packaging/cuda-packages.txt

clean:
	rm -rf build
