psikern_add_tests(reduce SOURCES reduce_test.cpp GPU reduce_cuda_test.cpp INTERNAL tiling_test.cpp)
