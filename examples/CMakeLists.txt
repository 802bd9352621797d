function(psikern_first_program extension library)
  add_executable(first_${extension} first.${extension})
  target_link_libraries(first_${extension} PRIVATE ${library})
  psikern_warnings(first_${extension})
  add_test(NAME first.${extension} COMMAND first_${extension})
endfunction()

psikern_first_program(c psikern::psikern)
psikern_first_program(cpp psikern::psikern)
if(TARGET psikern::fortran)
  psikern_first_program(f90 psikern::fortran)
endif()

# Each folder with a CMakeLists.txt is an example.
file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example IN LISTS examples)
  cmake_path(GET example PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
