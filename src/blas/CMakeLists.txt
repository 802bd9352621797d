find_package(BLAS REQUIRED)
psikern_library_links(BLAS::BLAS)
psikern_library_sources(HOST api.cpp system_blas.cpp tiles.cpp GPU cublas.cpp)
