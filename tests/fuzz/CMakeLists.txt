# tools/fuzz links the fuzzer, with Clang. It is compiled here only to keep it in step with the readers.
if(TARGET psikern_qe)
  add_library(reader_fuzzer OBJECT reader_fuzzer.cpp)
  target_link_libraries(reader_fuzzer PRIVATE psikern_qe)
  # The command's DensitySphere is the first to use the operations that were read.
  target_include_directories(reader_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/app)
  target_compile_options(reader_fuzzer PRIVATE -O0)
  psikern_warnings(reader_fuzzer)
endif()
