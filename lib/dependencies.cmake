# Outside libraries, each as one target: PkgConfig::GLib, PkgConfig::Jansson, llvm and lpsolve.

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)

# LLVM is linked statically, which saves about 18 ms each time the compiler starts.
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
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
