add_library(test_host STATIC host.cpp)
target_link_libraries(test_host PRIVATE test_support psikern)
psikern_warnings(test_host)

foreach(host IN ITEMS sirius jdftx qmcpack cutt)
  psikern_add_tests(${host} SOURCES ${host}_test.cpp LIBRARIES test_host psikern::${host} BACKENDS host cuda)
endforeach()

target_sources(test_cutt PRIVATE tiledarray_test.cpp)
if(BUILD_SHARED_LIBS)
  add_test(NAME cutt.librett_folder COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/librett_folder.sh
           ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()

if(PSIKERN_CUDA)
  target_sources(test_cutt PRIVATE cutt_cuda_test.cpp)
  target_link_libraries(test_cutt PRIVATE CUDA::cudart_static)
  psikern_add_tests(host_streams SOURCES streams_test.cpp BACKENDS cuda
                    LIBRARIES test_host psikern::sirius psikern::jdftx psikern::qmcpack CUDA::cudart_static)
  target_include_directories(test_host_streams PRIVATE ${PROJECT_SOURCE_DIR}/compat)
endif()
