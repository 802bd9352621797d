psikern_add_tests(symmetry SOURCES plan_test.cpp tables_test.cpp GPU symmetry_cuda_test.cpp
                  INTERNAL tile_test.cpp)
foreach(program test_symmetry test_symmetry_internal)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/bench/symmetry)
endforeach()
