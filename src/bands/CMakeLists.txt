psikern_library_sources(
  HOST api.cpp interleaved.cpp norms.cpp
  CPU chunks.cpp cpu.cpp
  GPU gpu.cu long_bands.cu normalize.cu preconditioners.cu)

# Correctly rounded float division and roots would hold these kernels below memory speed; 2 ulp do not.
set_source_files_properties(preconditioners.cu TARGET_DIRECTORY psikern_objects
                            PROPERTIES COMPILE_OPTIONS "-prec-div=false;-prec-sqrt=false")
