psikern_add_tests(reduce SOURCES reduce_test.cpp from_c.c GPU reduce_cuda_test.cpp INTERNAL tiling_test.cpp)
