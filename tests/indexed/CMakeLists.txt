psikern_add_tests(indexed SOURCES indexed_test.cpp GPU indexed_cuda_test.cpp INTERNAL grouping_test.cpp BACKENDS host cuda)
