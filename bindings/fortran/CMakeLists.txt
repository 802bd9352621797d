psikern_skip_unless("the Fortran module" CMAKE_Fortran_COMPILER)

# The layout of an array descriptor is the Fortran compiler's, so its header must be the one included.
file(REAL_PATH ${CMAKE_Fortran_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compiler_dir)
find_file(PSIKERN_CFI_HEADER ISO_Fortran_binding.h NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${compiler_dir}/..
          PATH_SUFFIXES include/flang opt/compiler/include include
          DOC "The Fortran compiler's ISO_Fortran_binding.h")
psikern_skip_unless("the Fortran module" PSIKERN_CFI_HEADER)
file(CONFIGURE OUTPUT cfi/ISO_Fortran_binding.h CONTENT "#include \"${PSIKERN_CFI_HEADER}\"\n")

include(forms/forms.cmake)
if(NOT PSIKERN_FORTRAN_FORM)
  psikern_try_fortran_forms("${CMAKE_CURRENT_BINARY_DIR}/cfi;${CMAKE_CURRENT_SOURCE_DIR}/../../include")
endif()
psikern_skip_unless("the Fortran module" PSIKERN_FORTRAN_FORM)

# Each form is one file, so that another compiler has one to build. The module psikern comes last.
file(GLOB families CONFIGURE_DEPENDS generated/*.f90)
list(FILTER families EXCLUDE REGEX "/psikern[.]f90$")
set(parts messages arguments context blas permute memory)
list(TRANSFORM parts REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.f90")
list(APPEND parts ${families} ${CMAKE_CURRENT_SOURCE_DIR}/generated/psikern.f90)
set(assumed_source ${CMAKE_CURRENT_BINARY_DIR}/psikern.f90)
set(polymorphic_source ${CMAKE_CURRENT_BINARY_DIR}/psikern_polymorphic.f90)
psikern_join_fortran(${assumed_source} assumed ${parts})
psikern_join_fortran(${polymorphic_source} polymorphic ${parts})

# Static in every build: like a module file, it suits only the compiler that made it.
add_library(psikern_fortran STATIC ${${PSIKERN_FORTRAN_FORM}_source} descriptor.c)
add_library(psikern::fortran ALIAS psikern_fortran)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(installed_modules ${CMAKE_INSTALL_INCLUDEDIR}/psikern/fortran)
set_target_properties(psikern_fortran PROPERTIES EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${modules}
                      Fortran_PREPROCESS OFF)
target_include_directories(psikern_fortran
  PUBLIC $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${installed_modules}>)
target_include_directories(psikern_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cfi)
target_link_libraries(psikern_fortran PUBLIC psikern)
psikern_warnings(psikern_fortran)
# More would inline every check into every wrapper, which only slows the build.
target_compile_options(psikern_fortran PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-O1>
                       ${PSIKERN_FORTRAN_FLAGS})

install(TARGETS psikern_fortran EXPORT psikern)
install(DIRECTORY ${modules}/ DESTINATION ${installed_modules})
install(FILES ${assumed_source} ${polymorphic_source} descriptor.c
        DESTINATION ${CMAKE_INSTALL_DATADIR}/psikern/fortran)
