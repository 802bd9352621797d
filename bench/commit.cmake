# Writes commit.hpp into the current folder, and leaves it alone if it is up to date.
set(commit "")
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/../.git)
  execute_process(COMMAND git describe --always --dirty --exclude=* WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT commit.hpp CONTENT [[
#pragma once
namespace bench {
constexpr const char* built_commit = "@commit@";
}
]])
