# libc2xx-sim, the simulator as a shared library. It exports only what library.c defines.
set(parts c2xx_sim c2xx_support c2xx_isa c2xx_device c2xx_coff c2xx_asm c2xx_hex c2xx_profile)
add_library(c2xx_sim_shared SHARED sim/library.c)
foreach(part IN LISTS parts)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
set_target_properties(c2xx_sim_shared PROPERTIES
  OUTPUT_NAME c2xx-sim SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(c2xx_sim_shared PRIVATE sim)
target_link_libraries(c2xx_sim_shared PRIVATE c2xx_sim)
configure_file(${PROJECT_SOURCE_DIR}/include/c2xx/simulator.h
  ${PROJECT_BINARY_DIR}/include/c2xx/simulator.h COPYONLY)
install(TARGETS c2xx_sim_shared LIBRARY DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/include/c2xx/simulator.h DESTINATION include/c2xx)
