psikern_bench_sources(GPU forwarders.cpp kernels.cu suite.cpp symmetrize.cpp)
target_link_libraries(psikern-bench PRIVATE psikern::jdftx psikern::qmcpack psikern::sirius)
target_include_directories(psikern-bench PRIVATE ${PROJECT_SOURCE_DIR}/compat)
set_source_files_properties(kernels.cu TARGET_DIRECTORY psikern-bench PROPERTIES COMPILE_OPTIONS --extended-lambda)
