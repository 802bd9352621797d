psikern_add_tests(blas SOURCES gemm_test.cpp GPU gemm_cuda_test.cpp INTERNAL tiles_test.cpp BACKENDS host cuda)
