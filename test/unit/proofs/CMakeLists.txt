# The checks on what the back end is made of: docs/verification.md.
function(proof name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE c2xx_semantics c2xx_support)
endfunction()

proof(instructions instructions.c)
target_include_directories(instructions PRIVATE ${PROJECT_SOURCE_DIR}/lib/sim)
target_link_libraries(instructions PRIVATE c2xx_sim)
add_test(NAME instructions COMMAND instructions ${PROJECT_SOURCE_DIR}/runtime/devices/flat.json 200000)

set(codegen ${PROJECT_SOURCE_DIR}/lib/codegen)
proof(terms terms.c)
target_include_directories(terms PRIVATE ${codegen})
target_link_libraries(terms PRIVATE c2xx_codegen)
add_test(NAME terms COMMAND terms)

if(C2XX_SANITIZE) # What follows tests no memory, and is slow there.
  return()
endif()

# It lies one folder below the build's top, as the commands do, so that it finds their data.
add_executable(tampering_cc tamper.c ${PROJECT_SOURCE_DIR}/tools/c2xx-cc.c)
set_target_properties(tampering_cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
target_include_directories(tampering_cc PRIVATE ${codegen})
target_link_libraries(tampering_cc PRIVATE c2xx_driver)
target_link_options(tampering_cc PRIVATE -Wl,--wrap=verify_module)
foreach(goal time space)
  add_test(NAME tamper_${goal} COMMAND tampering_cc -O2 -O${goal} -S -o - ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/firmware.c)
endforeach()

find_library(Z3 z3 REQUIRED)

# A copy of the folds that tells which of its lines have run.
file(GLOB fold_sources CONFIGURE_DEPENDS ${codegen}/ssa/fold*.c)
add_library(traced_folds OBJECT ${fold_sources})
target_compile_options(traced_folds PRIVATE -O0 --coverage -fsanitize-coverage=trace-pc)
target_include_directories(traced_folds PRIVATE ${codegen})
target_link_libraries(traced_folds PRIVATE c2xx_codegen)

proof(prove_rules rules.c code.c solver.c)
proof(prove_sequences sequences.c code.c solver.c)
proof(prove_folds folds.c solver.c $<TARGET_OBJECTS:traced_folds>)
target_link_options(prove_folds PRIVATE --coverage)
foreach(name rules sequences folds)
  target_include_directories(prove_${name} PRIVATE ${codegen})
  target_link_libraries(prove_${name} PRIVATE c2xx_codegen ${Z3})
endforeach()
add_test(NAME prove_rules COMMAND prove_rules)
add_test(NAME prove_sequences COMMAND prove_sequences)
add_test(NAME prove_folds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/all_lines_run.sh
  $<TARGET_FILE:prove_folds> $<TARGET_OBJECTS:traced_folds> COMMAND_EXPAND_LISTS
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
