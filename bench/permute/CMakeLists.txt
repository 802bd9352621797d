file(READ cases.txt cases)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.txt)
file(CONFIGURE OUTPUT case_list.cpp CONTENT [[
namespace bench::permute {
extern const char* const case_list = R"(@cases@)";
}
]] @ONLY)
psikern_bench_sources(problems.cpp suite.cpp ${CMAKE_CURRENT_BINARY_DIR}/case_list.cpp)
target_link_libraries(psikern-bench PRIVATE psikern::cutt)
