if(TARGET psikern-command)
  psikern_add_tests(app SOURCES bad_input_test.cpp density_test.cpp reference.cpp sample.cpp usage_test.cpp)
  add_dependencies(test_app psikern-command)
endif()
