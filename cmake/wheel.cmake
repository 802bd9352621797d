# What a wheel holds beside the Python sources: the extension and, if it is asked for, the command.

set(programs psikern_python)
if(PSIKERN_BUILD_APP)
  add_subdirectory(io)
  add_subdirectory(app)
  list(APPEND programs psikern-command)
  set_target_properties(psikern-command PROPERTIES OUTPUT_NAME _command)
endif()

# Where NVIDIA's wheels put NVRTC, cuBLAS and cuFFT, for CUDA 13 and for CUDA 12.
set(nvidia_folders cu13 cuda_nvrtc cublas cufft)
list(TRANSFORM nvidia_folders REPLACE ".+" "$ORIGIN/../nvidia/\\0/lib")
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "${nvidia_folders}")
install(TARGETS ${programs} DESTINATION psikern COMPONENT python)
