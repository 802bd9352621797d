# Makes the library psikern_<name>, installed as psikern::<name>, which exports what exports.map names.
function(psikern_add_drop_in name)
  set(target psikern_${name})
  add_library(${target} ${ARGN})
  add_library(psikern::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/compat)
  # Public, so that a host can move to the batched calls one at a time.
  target_link_libraries(${target} PUBLIC psikern)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
  psikern_quick_copies(${target})
  psikern_warnings(${target})
  install(TARGETS ${target} EXPORT psikern)
endfunction()

file(GLOB hosts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(host IN LISTS hosts)
  cmake_path(GET host PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
