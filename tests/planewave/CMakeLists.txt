add_library(planewave_checks OBJECT exchange_checker.cpp formulas.cpp reference.cpp rig.cpp scenario.cpp
                                    set_checker.cpp)
target_link_libraries(planewave_checks PRIVATE test_support)
psikern_warnings(planewave_checks)
# The sanitised builds would spend minutes in the reference's sums.
target_compile_options(planewave_checks PRIVATE $<$<CONFIG:None>:-O1 -fno-sanitize=all>)
set_target_properties(planewave_checks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

psikern_add_tests(planewave
  SOURCES arguments_test.cpp identities_test.cpp lengths_test.cpp operators_test.cpp set_test.cpp
  GPU streams_test.cpp
  INTERNAL gpu_phases_test.cpp host_device.cpp)
target_link_libraries(test_planewave PRIVATE planewave_checks OpenMP::OpenMP_CXX)
target_link_libraries(test_planewave_internal PRIVATE planewave_checks)
# It starts first, since under a sanitiser it takes as long as all the others.
set_tests_properties(planewave_internal.host PROPERTIES COST 1000)
if(PSIKERN_CUDA)
  target_sources(test_planewave_internal PRIVATE compiler_test.cpp)
endif()

# Exchange, the kinetic operators, the scaled calls and the lists of plane waves.
psikern_add_tests(exchange
  SOURCES exchange_test.cpp forms_test.cpp kinetic_test.cpp lists_test.cpp refusals_test.cpp
  GPU exchange_streams_test.cpp
  LIBRARIES planewave_checks)

find_package(pugixml QUIET)
psikern_skip_unless("the plane-wave tests against Quantum ESPRESSO" pugixml_FOUND)
target_sources(test_planewave PRIVATE espresso_test.cpp)
target_link_libraries(test_planewave PRIVATE pugixml::pugixml)

psikern_skip_unless("the exchange tests against Quantum ESPRESSO" psikern_qe_FOUND)
target_sources(test_exchange PRIVATE samples_test.cpp)
target_link_libraries(test_exchange PRIVATE psikern_qe)
