# What is installed besides the commands and the runtime, and the packages that hold it all.

# c2xx_share(FOLDER NAME [PATTERN...]) puts a folder of the tree into share/c2xx/NAME, built and
# installed, but for the files that match a pattern.
function(c2xx_share folder name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${folder}
    ${PROJECT_SOURCE_DIR}/${folder}/*)
  foreach(pattern IN ITEMS __pycache__ _cache/ ${ARGN})
    list(FILTER files EXCLUDE REGEX ${pattern})
  endforeach()
  foreach(file IN LISTS files)
    configure_file(${folder}/${file} ${C2XX_DATA_DIR}/${name}/${file} COPYONLY)
  endforeach()
endfunction()

c2xx_share(tools/cmake cmake package.cmake tarball)
c2xx_share(tools/python python)
c2xx_share(tools/vscode vscode)
c2xx_share(runtime/starter starter)
c2xx_share(benchmarks/motor motor)
c2xx_share(runtime/ucos2 include/ucos2)
c2xx_share(benchmarks/controller controller [.]py$)

install(DIRECTORY ${C2XX_DATA_DIR} DESTINATION share USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

# clangd has to be told where the headers are, which differs between the two trees.
set(clangd_template ${PROJECT_SOURCE_DIR}/tools/clangd.in)
set(prefix ${PROJECT_BINARY_DIR})
configure_file(tools/tidy_target.h ${C2XX_DATA_DIR}/include/c2xx/clang.h COPYONLY)
configure_file(${clangd_template} ${C2XX_DATA_DIR}/starter/.clangd @ONLY)
install(CODE "get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  configure_file(\"${clangd_template}\" \"\$ENV{DESTDIR}\${prefix}/share/c2xx/starter/.clangd\" @ONLY)")

install(FILES README.md LICENSE DESTINATION share/doc/c2xx)
install(FILES LICENSE DESTINATION share/doc/c2xx RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/c2xx)

configure_file(${CMAKE_CURRENT_LIST_DIR}/tarball_libraries.cmake tarball_libraries.cmake @ONLY)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_BINARY_DIR}/tarball_libraries.cmake)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "the c2xx authors")
set(CPACK_PACKAGE_VENDOR "the c2xx authors")
set(CPACK_PACKAGE_DESCRIPTION
  "C compiler, assembler, linker, runtime library and cycle-counting simulator.")
set(CPACK_PACKAGE_FILE_NAME c2xx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS make)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cmake)
include(CPack)
