if(TARGET psikern-bench)
  psikern_add_tests(bench SOURCES quick_test.cpp BACKENDS host cuda)
  add_dependencies(test_bench psikern-bench)
endif()
