# The target side: headers, device files and rts2xx.lib.
add_subdirectory(devices)

file(GLOB headers CONFIGURE_DEPENDS include/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} ${C2XX_DATA_DIR}/include/ COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/include/c2xx/semihost.h
               ${C2XX_DATA_DIR}/include/c2xx/semihost.h COPYONLY)
