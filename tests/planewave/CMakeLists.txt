add_library(planewave_checks OBJECT reference.cpp scenario.cpp)
target_link_libraries(planewave_checks PRIVATE test_support)
psikern_warnings(planewave_checks)

psikern_add_tests(planewave
  SOURCES arguments_test.cpp identities_test.cpp lengths_test.cpp operators_test.cpp
  GPU streams_test.cpp
  INTERNAL gpu_phases_test.cpp)
target_link_libraries(test_planewave PRIVATE planewave_checks)
target_link_libraries(test_planewave_internal PRIVATE planewave_checks)
if(PSIKERN_CUDA)
  target_sources(test_planewave_internal PRIVATE compiler_test.cpp)
endif()

find_package(pugixml QUIET)
psikern_skip_unless("the plane-wave tests against Quantum ESPRESSO" pugixml_FOUND)
target_sources(test_planewave PRIVATE espresso_test.cpp)
target_link_libraries(test_planewave PRIVATE pugixml::pugixml)
