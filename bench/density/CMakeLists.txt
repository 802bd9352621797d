psikern_bench_sources(suite.cpp GPU baseline.cu)
