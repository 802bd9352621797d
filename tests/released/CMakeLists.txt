# Programs written for 0.1.0, on this build's library. They may use nothing that came later.
# All have one band, 1 + 2 exp(ix), at the points x = 0, pi/2, pi and 3 pi/2, in the potential 3 + 2 cos x.
set(released ${PROJECT_SOURCE_DIR}/tests/data/psikern-0.1.0)

function(psikern_add_released_program name source)
  add_executable(released_${name} ${source})
  target_link_libraries(released_${name} PRIVATE ${ARGN})
  target_compile_options(released_${name} PRIVATE -O0)
  psikern_warnings(released_${name})
  add_test(NAME released.${name} COMMAND released_${name})
endfunction()

add_library(released_headers INTERFACE)
target_include_directories(released_headers INTERFACE ${released}/include)
target_compile_features(released_headers INTERFACE cxx_std_17)
target_compile_definitions(released_headers INTERFACE RELEASED_HEADERS)
target_link_libraries(released_headers INTERFACE $<LINK_ONLY:psikern>)

foreach(language IN ITEMS c cpp)
  psikern_add_released_program(${language} program.${language} released_headers)
  psikern_add_released_program(${language}_recompiled program.${language} psikern)
endforeach()

if(TARGET psikern_fortran)
  psikern_add_released_program(fortran_recompiled program.f90 psikern_fortran)
  target_compile_options(released_fortran_recompiled PRIVATE ${PSIKERN_FORTRAN_FLAGS})
endif()

# 0.1.0 had a module for gfortran alone.
if(TARGET psikern_fortran AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  file(GLOB parts ${released}/fortran/*)
  add_library(released_module STATIC ${parts})
  set_target_properties(released_module PROPERTIES Fortran_MODULE_DIRECTORY modules)
  target_include_directories(released_module INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/modules)
  target_include_directories(released_module SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/bindings/fortran/cfi)
  target_compile_options(released_module PRIVATE -O0)
  target_link_libraries(released_module PRIVATE released_headers)

  # One object, compiled against the old module, is linked with the old static library and with the new one.
  add_library(released_object OBJECT program.f90)
  target_link_libraries(released_object PRIVATE released_module)
  psikern_add_released_program(fortran $<TARGET_OBJECTS:released_object> released_module)
  psikern_add_released_program(fortran_relinked $<TARGET_OBJECTS:released_object> psikern_fortran)
  set_target_properties(released_fortran released_fortran_relinked PROPERTIES LINKER_LANGUAGE Fortran)
endif()

if(PSIKERN_BUILD_PYTHON)
  add_test(NAME released.python COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/program.py)
  set_tests_properties(released.python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

if(TARGET psikern-command AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME released.command COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/command.py
                                         $<TARGET_FILE:psikern-command>)
endif()
