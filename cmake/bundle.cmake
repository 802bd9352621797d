# Run by CPack. Copies the shared libraries that `command` needs to `library_dir`, and the licence of each
# one's Debian package to `licence_dir`. The C and C++ runtimes stay the system's: they must match its loader
# and its GPU driver.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${command} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
list(FILTER libraries EXCLUDE REGEX "/libpsikern[^/]*$")

set(files "")
foreach(library IN LISTS libraries)
  file(REAL_PATH ${library} file)
  list(APPEND files ${file})
endforeach()

# dpkg knows some files under /usr/lib and some under /lib.
list(TRANSFORM files REPLACE "^/usr/" "/" OUTPUT_VARIABLE short_files)
execute_process(COMMAND dpkg-query --search ${files} ${short_files} OUTPUT_VARIABLE owners ERROR_QUIET)

foreach(library file IN ZIP_LISTS libraries files)
  cmake_path(GET library FILENAME name)
  file(INSTALL ${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/${library_dir} RENAME ${name})

  cmake_path(GET file FILENAME real_name)
  string(REPLACE "+" "\\+" pattern ${real_name})
  string(REGEX MATCH "\n([^:\n]+):[^\n]*/${pattern}\n" owner "\n${owners}")
  set(licence /usr/share/doc/${CMAKE_MATCH_1}/copyright)
  if(owner AND EXISTS ${licence})
    file(INSTALL ${licence} DESTINATION ${CMAKE_INSTALL_PREFIX}/${licence_dir} RENAME ${name}.txt)
  else()
    message(WARNING "Found no licence to go with ${file}. Add it before passing the archive on.")
  endif()
endforeach()
