psikern_bench_sources(suite.cpp ours.cpp plain.cpp GPU plain.cu vendor.cpp)
