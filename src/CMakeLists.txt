add_library(psikern_objects OBJECT)
psikern_use_internals(psikern_objects)
psikern_quick_copies(psikern_objects)
target_link_libraries(psikern_objects PRIVATE OpenMP::OpenMP_CXX)
set(objects $<TARGET_OBJECTS:psikern_objects>)

foreach(isa IN LISTS PSIKERN_INSTRUCTION_SETS)
  add_library(psikern_${isa} OBJECT)
  psikern_use_internals(psikern_${isa})
  target_compile_definitions(psikern_${isa} PRIVATE PSK_ISA=${isa})
  # Optimised in every build type: a shared inline function left out of line here would hold
  # instructions that the linker could hand to the baseline path.
  target_compile_options(psikern_${isa} PRIVATE
    -O3 -fopenmp-simd -fno-math-errno -ffp-contract=fast ${PSIKERN_FLAGS_${isa}} ${PSIKERN_EXTRA_FLAGS_${isa}})
  list(APPEND objects $<TARGET_OBJECTS:psikern_${isa}>)
endforeach()

# Every object of the library with nothing hidden, for tests of internal code.
add_library(psikern_internal STATIC EXCLUDE_FROM_ALL ${objects})

add_library(psikern ${objects})
add_library(psikern::psikern ALIAS psikern)
target_include_directories(psikern PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
psikern_install_library(psikern)

# cmake/package.cmake names these libraries again, by their files, for the users of a static psikern.
function(psikern_library_links)
  list(TRANSFORM ARGN REPLACE ".+" "$<BUILD_INTERFACE:\\0>" OUTPUT_VARIABLE in_build)
  target_link_libraries(psikern PRIVATE ${in_build})
  target_link_libraries(psikern_internal PRIVATE ${ARGN})
endfunction()

psikern_library_links(OpenMP::OpenMP_CXX Threads::Threads ${CMAKE_DL_LIBS})
if(PSIKERN_CUDA)
  psikern_library_links(CUDA::cudart_static)
endif()

# Each folder with a CMakeLists.txt is a part of the library.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
