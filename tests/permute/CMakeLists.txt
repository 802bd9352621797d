psikern_add_tests(permute
  SOURCES cpu_test.cpp permute_test.cpp refusal_test.cpp scenario.cpp
  GPU permute_cuda_test.cpp
  INTERNAL block_test.cpp scenario.cpp)
