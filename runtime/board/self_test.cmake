# cmake -P self_test.cmake: builds one image of the self-test, with the simulator's results in it.
# It takes TOOLS, VERSION, EXTERNAL, SCRATCH, and OUTPUT, to which .out and .txt are added.

if(EXTERNAL)
  set(link --device=ezdsp2407 ${CMAKE_CURRENT_LIST_DIR}/self_test_external.cmd)
else()
  set(link --device=lf2407a ${CMAKE_CURRENT_LIST_DIR}/self_test.cmd)
endif()

function(build recording image)
  execute_process(COMMAND ${TOOLS}/c2xx-as ${CMAKE_CURRENT_LIST_DIR}/self_test.asm -I ${SCRATCH}
    -DRECORDING=${recording} -DEXTERNAL=${EXTERNAL} -DVERSION=${VERSION}
    -o ${SCRATCH}/self_test.obj COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${TOOLS}/c2xx-ld --no-runtime ${link} ${SCRATCH}/self_test.obj -o ${image}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${SCRATCH})
build(1 ${SCRATCH}/recording.out)
execute_process(COMMAND ${TOOLS}/c2xx-sim --quiet --max-cycles=2000000000 ${SCRATCH}/recording.out
  OUTPUT_VARIABLE report)
if(NOT report MATCHES "End of self-test")
  message(FATAL_ERROR "the self-test did not finish on the simulator:\n${report}")
endif()

string(REGEX MATCHALL ": cycles [0-9]+|: results [0-9A-F]+" figures "${report}")
set(case 0)
foreach(figure IN LISTS figures)
  if(figure MATCHES "cycles (.*)")
    string(APPEND expected "CYCLES_${case} .set ${CMAKE_MATCH_1}\n")
  elseif(figure MATCHES "results (.*)")
    string(APPEND expected "RESULTS_${case} .set 0${CMAKE_MATCH_1}h\n")
    math(EXPR case "${case} + 1")
  endif()
endforeach()
file(WRITE ${SCRATCH}/expected.inc "${expected}")
build(0 ${OUTPUT}.out)

# What the simulator does in each case, to hold a chip's report against.
string(REGEX REPLACE "\r|, simulator 65535|Cases that differ.*" "" report "${report}")
string(REPLACE " differ" "" report "${report}")
file(WRITE ${OUTPUT}.txt "${report}")
