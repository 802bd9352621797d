# How the targets of this project are declared.

function(psikern_warnings target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra -Wpedantic -Wshadow>
    $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>  # a loop that it cannot unroll or vectorise is still right
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018 -Wall -Wextra>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>)
  if(PSIKERN_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:C,CXX>:-Werror>
      $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Werror>
      $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings -Xcompiler=-Werror>)
  endif()
endfunction()

# For code that every call passes through. GCC would copy array descriptors with string instructions, which
# are slow to start: a small call then takes about half as long again.
function(psikern_quick_copies target)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mstringop-strategy=libcall>)
  endif()
endfunction()

# Installs a library. If it is shared, it exports what exports.map in the calling folder names, and
# tests/abi holds it to that.
function(psikern_install_library target)
  if(BUILD_SHARED_LIBS)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                          LINK_DEPENDS ${exports})
    set_property(GLOBAL APPEND PROPERTY PSIKERN_SHARED_LIBRARIES ${target})
  endif()
  install(TARGETS ${target} EXPORT psikern)
endfunction()

# Lets a target include the headers under src/.
function(psikern_use_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE PSK_WITH_CUDA=$<BOOL:${PSIKERN_CUDA}>)
  if(PSIKERN_CUDA)
    target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
  psikern_warnings(${target})
endfunction()

# Adds sources to the library. HOST: compiled once. CPU: once for each instruction set.
# GPU: only when CUDA is on (.cu for kernels, .cpp for host code that calls CUDA).
function(psikern_library_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "HOST;CPU;GPU")
  target_sources(psikern_objects PRIVATE ${arg_HOST})
  foreach(isa IN LISTS PSIKERN_INSTRUCTION_SETS)
    target_sources(psikern_${isa} PRIVATE ${arg_CPU})
  endforeach()
  if(PSIKERN_CUDA)
    target_sources(psikern_objects PRIVATE ${arg_GPU})
  endif()
endfunction()
