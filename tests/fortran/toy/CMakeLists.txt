# Generates a family of its own, to try extensions and options.
set(bindings ${root}/bindings)
file(GLOB_RECURSE generator CONFIGURE_DEPENDS ${bindings}/generator/*)
set(module ${CMAKE_CURRENT_BINARY_DIR}/toy.f90)
set(to_form true)
if(PSIKERN_FORTRAN_FORM STREQUAL polymorphic)
  set(to_form sed -i "s/type(\\*)/class(*)/" ${module})
endif()
add_custom_command(OUTPUT ${module} DEPENDS generate_toy.py toy.toml toy.h ${generator} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${bindings}/generator
          python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/generate_toy.py ${module}
  COMMAND ${to_form})

add_executable(toy_fortran toy_test.f90 toy.c ${module})
target_link_libraries(toy_fortran PRIVATE psikern::fortran)
target_compile_options(toy_fortran PRIVATE -O0 ${PSIKERN_FORTRAN_FLAGS})
psikern_warnings(toy_fortran)
add_test(NAME fortran.extension COMMAND toy_fortran)
