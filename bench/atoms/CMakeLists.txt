psikern_bench_sources(augmentation.cpp projectors.cpp GPU baseline.cu)
