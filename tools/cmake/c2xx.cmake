# A CMake toolchain file for firmware: cmake -B build --toolchain PREFIX/share/c2xx/cmake/c2xx.cmake
# It finds the commands from its own place, and names them C2XX_HEX, C2XX_SIM and so on.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR c2xx)

get_filename_component(c2xx_bin "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REALPATH)
set(C2XX_HEX "${c2xx_bin}/c2xx-hex")
set(C2XX_SIM "${c2xx_bin}/c2xx-sim")
set(CMAKE_CROSSCOMPILING_EMULATOR "${C2XX_SIM}" CACHE STRING "Runs the tests, with its options")
set(CMAKE_AR "${c2xx_bin}/c2xx-ar" CACHE FILEPATH "Archiver")
set(CMAKE_OBJDUMP "${c2xx_bin}/c2xx-objdump" CACHE FILEPATH "Disassembler")

# CMake cannot identify the compiler by itself. modules/Compiler/ tells it the options.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/modules")
foreach(language C ASM)
  set(CMAKE_${language}_COMPILER "${c2xx_bin}/c2xx-cc")
  set(CMAKE_${language}_COMPILER_ID c2xx)
  set(CMAKE_${language}_COMPILER_ID_RUN TRUE)
  set(CMAKE_${language}_COMPILER_FORCED TRUE)
endforeach()
