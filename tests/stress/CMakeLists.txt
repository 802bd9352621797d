# ThreadSanitizer has an operator new of its own, and these tests replace it. Their threads all need a GPU.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  return()
endif()

psikern_add_tests(stress SOURCES memory_test.cpp workload.cpp
                  GPU graphs_test.cpp late_copy.cu process_test.cpp streams_test.cpp BACKENDS host cuda)
target_include_directories(test_stress PRIVATE ${PROJECT_SOURCE_DIR}/bench/symmetry)
target_link_libraries(test_stress PRIVATE ${CMAKE_DL_LIBS})

if(PSIKERN_CUDA)
  psikern_add_tests(full_memory SOURCES full_memory_test.cpp workload.cpp LIBRARIES CUDA::cudart_static BACKENDS cuda)
  target_include_directories(test_full_memory PRIVATE ${PROJECT_SOURCE_DIR}/bench/symmetry)
  set_tests_properties(full_memory.cuda PROPERTIES RUN_SERIAL ON)
endif()
