psikern_add_tests(permute
  SOURCES permute_test.cpp refusal_test.cpp scenario.cpp
  GPU permute_cuda_test.cpp
  INTERNAL block_test.cpp scenario.cpp)
