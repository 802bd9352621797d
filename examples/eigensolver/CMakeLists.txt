find_package(LAPACK QUIET)
find_package(pugixml QUIET)
psikern_skip_unless("the eigensolver example" LAPACK_FOUND pugixml_FOUND)

add_executable(eigensolver main.cpp)
target_link_libraries(eigensolver PRIVATE psikern::psikern LAPACK::LAPACK pugixml::pugixml)
psikern_warnings(eigensolver)

set(sample ${PROJECT_SOURCE_DIR}/tests/data/qe/h2_local)
foreach(device IN ITEMS cpu cuda)
  add_test(NAME eigensolver.${device} COMMAND eigensolver ${device} ${sample}.save ${sample}.vtot)
endforeach()
set_tests_properties(eigensolver.cuda PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "no usable GPU"
                     ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
