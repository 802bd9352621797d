find_package(LAPACK QUIET)
psikern_skip_unless("the ACE example" LAPACK_FOUND psikern_qe_FOUND)

add_executable(ace main.cpp)
target_link_libraries(ace PRIVATE psikern::psikern psikern_qe LAPACK::LAPACK)
psikern_warnings(ace)

foreach(device IN ITEMS cpu cuda)
  add_test(NAME ace.${device} COMMAND ace ${device} ${PROJECT_SOURCE_DIR}/tests/data/qe/si_hybrid.save)
endforeach()
set_tests_properties(ace.cuda PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "no usable GPU"
                     ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
