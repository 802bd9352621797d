add_executable(jdftx_adoption check.cpp)
target_link_libraries(jdftx_adoption PRIVATE psikern::psikern)
psikern_warnings(jdftx_adoption)

foreach(device IN ITEMS cpu cuda)
  add_test(NAME jdftx_adoption.${device} COMMAND jdftx_adoption ${device})
endforeach()
set_tests_properties(jdftx_adoption.cuda PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "no usable GPU"
                     ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
