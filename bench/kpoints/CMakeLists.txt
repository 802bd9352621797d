psikern_bench_sources(suite.cpp)
