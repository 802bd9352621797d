psikern_add_tests(density SOURCES density_test.cpp GPU density_cuda_test.cpp INTERNAL block_test.cpp)
