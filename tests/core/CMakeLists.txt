psikern_add_tests(core SOURCES context_test.cpp error_test.cpp thread_test.cpp view_test.cpp GPU context_cuda_test.cpp
                  INTERNAL arguments_test.cpp layout_test.cpp scratch_test.cpp)

if(PSIKERN_CUDA)
  # A program of its own, because NVTX looks for its tool only once.
  psikern_add_tests(ranges SOURCES ranges_test.cpp LIBRARIES CUDA::toolkit BACKENDS cuda)
  target_link_options(test_ranges PRIVATE LINKER:--export-dynamic-symbol=InitializeInjectionNvtx2)
endif()

foreach(isa IN LISTS PSIKERN_INSTRUCTION_SETS)
  if(NOT isa STREQUAL baseline)
    list(APPEND wide_objects $<TARGET_OBJECTS:psikern_${isa}>)
  endif()
endforeach()
if(wide_objects)
  add_test(NAME core.isa_symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/isa_symbols.sh ${wide_objects}
           COMMAND_EXPAND_LISTS)
endif()

add_test(NAME core.vendor_names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vendor_names.sh ${CMAKE_CXX_COMPILER}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
