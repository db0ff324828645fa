# CPack runs this on the staged tree. The tarball gets the shared libraries that the commands need,
# but for the C and C++ runtimes, and the terms of every library in it. The .deb depends on Debian's.
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()
set(tree ${CPACK_TEMPORARY_DIRECTORY})
set(terms ${tree}/share/doc/c2xx/libraries)
file(MAKE_DIRECTORY ${tree}/lib/c2xx ${terms})

# Where it will be unpacked is not known, and the staging folder means nothing there.
set(prefix /opt/c2xx)
configure_file("@clangd_template@" ${tree}/share/c2xx/starter/.clangd @ONLY)

file(GLOB commands ${tree}/bin/*)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${commands} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc[+][+])[.]so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  file(COPY_FILE ${file} ${tree}/lib/c2xx/${name})
  list(APPEND files ${file})
endforeach()

foreach(file IN LISTS files ITEMS "@LPSOLVE_LIBRARY@" "@LLVM_LIBRARY_DIR@/libLLVMCore.a")
  string(REGEX REPLACE "^/usr" "*" pattern ${file}) # dpkg may know it under /lib
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  execute_process(COMMAND dpkg-query --show ${package} OUTPUT_VARIABLE version)
  file(APPEND ${terms}/versions "${version}")
  file(COPY_FILE /usr/share/doc/${package}/copyright ${terms}/${package})
endforeach()
file(COPY /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/Apache-2.0
  DESTINATION ${terms})
