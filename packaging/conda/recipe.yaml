# packaging/conda/build gives the version, and variants.yaml the versions of the compilers.
package:
  name: psikern
  version: ${{ env.get("PSIKERN_VERSION") }}

source:
  path: ../..

build:
  number: 0
  python:
    version_independent: true  # the extension keeps to the stable ABI
  script:
    file: install.sh

requirements:
  build:
    - ${{ stdlib("c") }}
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("fortran") }}
    - ${{ compiler("cuda") }}
    - cmake >=3.26
    - libgomp
    - ninja
  host:
    - cli11
    - cuda-nvrtc-dev
    - cuda-nvtx-dev
    - cuda-version ${{ cuda_compiler_version }}.*
    - fmt
    - hdf5 1.14.6.* nompi*  # the version that qe uses; any build of it serves at run time
    - libblas
    - libcublas-dev
    - libcufft-dev
    - nanobind >=2.9
    - nlohmann_json
    - pugixml
    - python 3.12.*
    - python-abi3 3.12.*
  run:
    - numpy >=1.26
    - python >=3.12
    # psikern-link-pw compiles its glue against the modules of psikern and of QE, and edits QE's objects.
    - binutils
    - gfortran ${{ fortran_compiler_version }}.*
  # CUDA's libraries are loaded on first use, so only those who have a GPU need install them.
  run_constraints:
    - cuda-nvrtc 13.*
    - libcublas 13.*
    - libcufft 12.*
  ignore_run_exports:
    from_package: [cuda-nvcc_linux-64, cuda-nvrtc-dev, cuda-nvtx-dev, fmt, libcublas-dev, libcufft-dev]
  run_exports:
    - ${{ pin_subpackage("psikern", upper_bound="x") }}

tests:
  - script:
      - psikern density tests/data/qe/si_dat.save --check
      - psikern-link-pw --help
      - python examples/python/first.py
    files:
      source: [examples/python/first.py, tests/data/qe/si_dat.save/]

about:
  summary: The kernels that BLAS lacks, for electronic-structure codes
  # fmt, CLI11, nlohmann/json, nanobind and the CUDA runtime are compiled in.
  license: BSD-3-Clause AND MIT AND LicenseRef-NVIDIA-End-User-License-Agreement
  license_file: [LICENSE, bundled/]
