# Run by CPack. Copies the shared libraries that `command` needs to `library_dir`, and the licence of each
# one's Debian package to `licence_dir`. The C and C++ runtimes stay the system's: they must match its loader
# and its GPU driver.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${command} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
list(FILTER libraries EXCLUDE REGEX "/libpsikern[^/]*$")

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  file(INSTALL ${file} DESTINATION ${CMAKE_INSTALL_PREFIX}/${library_dir} RENAME ${name})

  # dpkg knows some files under /lib and some under /usr/lib.
  string(REGEX REPLACE "^(/usr)?/" "*/" pattern ${file})
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(package AND EXISTS /usr/share/doc/${package}/copyright)
    file(INSTALL /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_PREFIX}/${licence_dir}
         RENAME ${name}.txt)
  else()
    message(WARNING "Found no licence to go with ${file}. Add it before passing the archive on.")
  endif()
endforeach()
