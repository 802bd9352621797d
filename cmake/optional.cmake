# The library needs only a compiler and a BLAS. The other parts are built where their dependencies are found.

# psikern_skip_unless(<part> <variable>...)
# Leaves the calling CMakeLists.txt if one of the variables, results of find_package or find_library, is
# false. A macro, so that its return() is the caller's.
macro(psikern_skip_unless part)
  set(psikern_missing "")
  foreach(psikern_result IN ITEMS ${ARGN})
    if(NOT ${psikern_result})
      string(REGEX REPLACE "_FOUND$" "" psikern_name ${psikern_result})
      list(APPEND psikern_missing ${psikern_name})
    endif()
  endforeach()
  if(psikern_missing)
    list(JOIN psikern_missing ", " psikern_missing)
    if(PSIKERN_REQUIRE_ALL)
      message(FATAL_ERROR "Cannot build ${part}. Not found: ${psikern_missing}.")
    endif()
    message(WARNING "Leaving out ${part}. Not found: ${psikern_missing}.")
    return()
  endif()
endmacro()
