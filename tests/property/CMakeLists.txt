psikern_add_tests(property SOURCES trial.cpp vector_test.cpp bands_test.cpp tables_test.cpp waves_test.cpp
                  exchange_test.cpp kinetic_test.cpp scaled_test.cpp sets_test.cpp extremes_test.cpp atoms_test.cpp
                  LIBRARIES planewave_checks atoms_reference)
target_include_directories(test_property PRIVATE ${PROJECT_SOURCE_DIR}/bench/symmetry)
foreach(isa IN LISTS PSIKERN_INSTRUCTION_SETS)
  # More threads than cores must not spin.
  set_property(TEST property.${isa} APPEND PROPERTY ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
