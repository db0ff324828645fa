# The target side: headers, device files and rts2xx.lib.
add_subdirectory(devices)

if(NOT IS_DIRECTORY ${C2XX_DATA_DIR}/include)
  file(REMOVE ${C2XX_DATA_DIR}/include)
endif()
file(GLOB headers CONFIGURE_DEPENDS include/*.h)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  configure_file(${header} ${C2XX_DATA_DIR}/include/${name} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/include/c2xx/semihost.h
               ${C2XX_DATA_DIR}/include/c2xx/semihost.h COPYONLY)
