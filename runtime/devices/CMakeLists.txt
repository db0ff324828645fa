# Device files are data: they are copied to share/c2xx/devices as they are.
file(GLOB device_files CONFIGURE_DEPENDS *.json)
foreach(device_file IN LISTS device_files)
  cmake_path(GET device_file FILENAME name)
  configure_file(${device_file} ${C2XX_DATA_DIR}/devices/${name} COPYONLY)
endforeach()
install(FILES ${device_files} DESTINATION share/c2xx/devices)
