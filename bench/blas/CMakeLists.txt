find_package(BLAS REQUIRED)
psikern_bench_sources(suite.cpp)
target_link_libraries(psikern-bench PRIVATE BLAS::BLAS)
