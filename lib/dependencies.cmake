# Outside libraries, each as one target: PkgConfig::GLib, PkgConfig::Jansson, llvm and lpsolve.
set(least_glib 2.74)
set(least_llvm 19.1)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0>=${least_glib})
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)

# LLVM is linked statically, which saves about 18 ms each time the compiler starts.
# The manual's figures are made with LLVM 19. -DLLVM_DIR=/usr/lib/llvm-22/cmake takes another.
file(GLOB later_llvms /usr/lib/llvm-[2-9][0-9])
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19 ${later_llvms})
if(LLVM_VERSION VERSION_LESS least_llvm)
  message(FATAL_ERROR "c2xx needs LLVM ${least_llvm} or later, but ${LLVM_DIR} has "
    "${LLVM_VERSION}. Name another with -DLLVM_DIR=FOLDER.")
endif()
message(STATUS "Using LLVM ${LLVM_VERSION} (at least ${least_llvm}) and GLib ${GLib_VERSION} "
  "(at least ${least_glib})")
llvm_map_components_to_libnames(llvm_components
  core passes analysis bitreader bitwriter irreader linker)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm INTERFACE ${llvm_components} stdc++ m)

# Debian's lp_solve has static archives only, and no CMake or pkg-config file.
find_path(LPSOLVE_INCLUDE_DIR lpsolve/lp_lib.h REQUIRED)
find_library(LPSOLVE_LIBRARY NAMES lpsolve55_pic lpsolve55 REQUIRED)
find_library(COLAMD_LIBRARY colamd REQUIRED)
add_library(lpsolve INTERFACE)
target_include_directories(lpsolve SYSTEM INTERFACE ${LPSOLVE_INCLUDE_DIR})
target_link_libraries(lpsolve INTERFACE ${LPSOLVE_LIBRARY} ${COLAMD_LIBRARY} m ${CMAKE_DL_LIBS})

# The tarball has the shared ones in lib/c2xx. Unlike RUNPATH, RPATH also serves what they need.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/c2xx)
add_link_options(LINKER:--disable-new-dtags)
