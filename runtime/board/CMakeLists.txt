# What runs on a board for c2xx-load: its first stage, and the self-test.
set(folder ${C2XX_DATA_DIR}/board)
file(MAKE_DIRECTORY ${folder})
file(GLOB sources *.asm *.inc *.cmd *.cmake)

add_custom_command(OUTPUT ${folder}/first_stage.obj
  COMMAND c2xx-as ${CMAKE_CURRENT_SOURCE_DIR}/first_stage.asm -o ${folder}/first_stage.obj
  DEPENDS c2xx-as ${sources} VERBATIM)
set(outputs ${folder}/first_stage.obj)

set(names self-test self-test-external)
set(kinds 0 1)
foreach(name is_external IN ZIP_LISTS names kinds)
  add_custom_command(OUTPUT ${folder}/${name}.out ${folder}/${name}.txt
    COMMAND ${CMAKE_COMMAND} -DTOOLS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} -DVERSION=${PROJECT_VERSION}
      -DEXTERNAL=${is_external} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}
      -DOUTPUT=${folder}/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/self_test.cmake
    DEPENDS c2xx-as c2xx-ld c2xx-sim ${sources} VERBATIM)
  list(APPEND outputs ${folder}/${name}.out)
endforeach()

add_custom_target(board ALL DEPENDS ${outputs})
