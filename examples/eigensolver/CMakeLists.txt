find_package(LAPACK QUIET)
psikern_skip_unless("the eigensolver example" LAPACK_FOUND psikern_qe_FOUND)

add_executable(eigensolver main.cpp)
target_link_libraries(eigensolver PRIVATE psikern::psikern psikern_qe LAPACK::LAPACK)
psikern_warnings(eigensolver)

set(sample ${PROJECT_SOURCE_DIR}/tests/data/qe/h2_local)
foreach(device IN ITEMS cpu cuda)
  add_test(NAME eigensolver.${device} COMMAND eigensolver ${device} ${sample}.save ${sample}.vtot)
endforeach()
set_tests_properties(eigensolver.cuda PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "no usable GPU"
                     ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
