find_package(LAPACK QUIET)
psikern_skip_unless("the eigensolver example" LAPACK_FOUND psikern_qe_FOUND)

add_executable(eigensolver main.cpp)
target_link_libraries(eigensolver PRIVATE psikern::psikern psikern_qe_atoms LAPACK::LAPACK)
psikern_warnings(eigensolver)

set(samples ${PROJECT_SOURCE_DIR}/tests/data/qe)
set(pseudo_folder $ENV{PSIKERN_PSEUDO_DIR} /usr/share/espresso/pseudo)
list(GET pseudo_folder 0 pseudo_folder)
foreach(device IN ITEMS cpu cuda)
  add_test(NAME eigensolver.${device} COMMAND eigensolver ${device} ${samples}/h2_local.save ${samples}/h2_local.vtot)
  add_test(NAME eigensolver.nonlocal.${device}
           COMMAND eigensolver ${device} ${samples}/si_nonlocal.save ${samples}/si_nonlocal.vtot ${pseudo_folder})
  set_tests_properties(eigensolver.${device} eigensolver.nonlocal.${device}
                       PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU;no such folder")
endforeach()
set_tests_properties(eigensolver.cuda eigensolver.nonlocal.cuda
                     PROPERTIES LABELS cuda ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
