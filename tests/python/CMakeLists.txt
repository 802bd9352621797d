if(PSIKERN_BUILD_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES LABELS python TIMEOUT 1200 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
  if(TARGET psikern-command)
    set_property(TEST python APPEND PROPERTY ENVIRONMENT PSIKERN_COMMAND=$<TARGET_FILE:psikern-command>)
  endif()
endif()
