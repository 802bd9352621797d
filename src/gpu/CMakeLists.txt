psikern_library_sources(HOST tiling.cpp
                        GPU blas.cpp capture.cpp compiler.cpp fft.cpp kernel_cache.cpp library.cpp module.cpp
                            probe.cu range.cpp runtime.cpp shortage.cpp)
if(PSIKERN_CUDA)
  # A package names the usual place, since the toolkit that built it is not on the user's machine.
  if(NOT PSIKERN_CUDA_LIBRARY_DIR)
    set(PSIKERN_CUDA_LIBRARY_DIR ${CUDAToolkit_LIBRARY_DIR})
  endif()
  target_compile_definitions(psikern_objects PRIVATE PSK_TOOLKIT_LIBRARY_DIR="${PSIKERN_CUDA_LIBRARY_DIR}")
else()
  psikern_library_sources(HOST absent.cpp)
endif()
