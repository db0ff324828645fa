# cmake -B build --toolchain /usr/share/c2xx/cmake/c2xx.cmake && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(firmware C ASM)

add_executable(firmware vectors.asm main.c serial.c tick.c)
target_compile_options(firmware PRIVATE -Wall)
target_link_options(firmware PRIVATE --device=lf2407a --map=firmware.map)

add_custom_command(TARGET firmware POST_BUILD COMMAND ${C2XX_HEX} firmware.out -o firmware.hex)
add_custom_target(run COMMAND ${C2XX_SIM} $<TARGET_FILE:firmware> USES_TERMINAL)
