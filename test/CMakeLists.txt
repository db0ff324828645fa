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

find_program(LIT NAMES lit.py lit REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})

# campaign(FAMILY COUNT [OPTION...]): the first programs of one of campaign/'s generators.
function(campaign family count)
  string(JOIN "" name ${family} ${ARGN})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/campaign/campaign.py ${family} ${ARGN}
    --count=${count} --bin=${PROJECT_BINARY_DIR}/bin --failures=${PROJECT_BINARY_DIR}/campaign)
  set_tests_properties(${name} PROPERTIES LABELS long)
endfunction()
campaign(csmith 100)
campaign(csmith 18 --profiles)
campaign(csmith 4 --profiles --budgets)
campaign(arithmetic 27)
campaign(loops 36)
campaign(calls 9)
campaign(firmware 9)
campaign(endless 45)
campaign(symbols 27)

add_subdirectory(unit/proofs)
add_subdirectory(fuzz)
