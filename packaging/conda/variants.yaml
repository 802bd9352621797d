c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
# That of conda-forge's qe, whose module files psikern-link-pw reads.
fortran_compiler_version: ["14"]
cuda_compiler: [cuda-nvcc]
cuda_compiler_version: ["13.0"]
