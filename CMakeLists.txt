cmake_minimum_required(VERSION 3.25)
project(c2xx VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "Optimizing C toolchain for TI TMS320C2xx/C24x controllers")

option(C2XX_SANITIZE "Build the commands with AddressSanitizer and UBSan" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on in every build: an internal error is better than wrong code.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

# The build folder is laid out like an installed tree, so the commands find their data in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(C2XX_DATA_DIR ${PROJECT_BINARY_DIR}/share/c2xx)

include(lib/dependencies.cmake)

add_compile_options(-Wall -Wextra -Werror)
add_link_options(-fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR} -Wl,--gc-sections)
if(C2XX_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

enable_testing()
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(runtime)
add_subdirectory(test)
include(tools/cmake/package.cmake)
