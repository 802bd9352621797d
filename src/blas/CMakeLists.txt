if(SKBUILD)
  # A wheel takes its BLAS from the Python package scipy-openblas32, whose symbols have a prefix.
  find_library(PSIKERN_OPENBLAS scipy_openblas PATH_SUFFIXES scipy_openblas32/lib NO_CACHE REQUIRED)
  psikern_library_links(${PSIKERN_OPENBLAS})
  set_property(SOURCE system_blas.cpp TARGET_DIRECTORY psikern_objects APPEND PROPERTY COMPILE_DEFINITIONS
               sgemm_=scipy_sgemm_ dgemm_=scipy_dgemm_ cgemm_=scipy_cgemm_ zgemm_=scipy_zgemm_)
else()
  find_package(BLAS REQUIRED)
  psikern_library_links(BLAS::BLAS)
endif()
psikern_library_sources(HOST api.cpp system_blas.cpp tiles.cpp GPU gpu.cpp)
