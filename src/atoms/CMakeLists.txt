psikern_library_sources(
  HOST arguments.cpp augmentation.cpp augmentation_api.cpp gpu_paths.cpp operators_api.cpp plan.cpp
       radial_api.cpp transfer.cpp
  CPU multipoles.cpp panels.cpp
  GPU gpu.cu)
