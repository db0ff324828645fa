# Each unit/NAME.c is a GLib test program. Everything else runs under lit.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "_.*" "" library ${name}) # unit/spm_exhaustive.c tests lib/spm
  add_executable(unit_${name} ${source})
  set_target_properties(unit_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(unit_${name} PRIVATE c2xx_${library} c2xx_support)
  add_test(NAME ${name} COMMAND unit_${name})
endforeach()

find_program(LIT lit.py PATHS ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
