psikern_add_drop_in(cutt cutt.cpp dense.cpp)

# In a folder of their own, so that they hide no other cuTT in the same prefix.
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/psikern/cutt)
target_include_directories(psikern_cutt PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${header_dir}>)
install(DIRECTORY include/ DESTINATION ${header_dir})

# `cmake --install BUILD --component librett --prefix DIR` fills a folder for TiledArray's LIBRETT_INSTALL_DIR.
if(BUILD_SHARED_LIBS)
  set(link ${CMAKE_CURRENT_BINARY_DIR}/librett${CMAKE_SHARED_LIBRARY_SUFFIX})
  add_custom_command(TARGET psikern_cutt POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:psikern_cutt> ${link})
  install(TARGETS psikern psikern_cutt LIBRARY DESTINATION lib COMPONENT librett EXCLUDE_FROM_ALL)
  install(FILES ${link} DESTINATION lib COMPONENT librett EXCLUDE_FROM_ALL)
  install(DIRECTORY include/ DESTINATION include COMPONENT librett EXCLUDE_FROM_ALL)
endif()
