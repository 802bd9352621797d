add_library(atoms_reference STATIC reference.cpp)
target_link_libraries(atoms_reference PUBLIC test_support)
psikern_warnings(atoms_reference)

psikern_add_tests(atoms SOURCES operators_test.cpp radial_test.cpp refusals_test.cpp
                  INTERNAL gpu_paths_test.cpp LIBRARIES atoms_reference)
target_link_libraries(test_atoms_internal PRIVATE atoms_reference)
