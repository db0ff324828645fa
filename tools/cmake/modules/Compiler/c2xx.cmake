# How CMake calls c2xx-cc, for C and assembly alike.
include_guard()

macro(c2xx_describe_language language)
  set(CMAKE_${language}_FLAGS_DEBUG_INIT "-O0 -g")
  set(CMAKE_${language}_FLAGS_RELEASE_INIT "-O4 -Otime -DNDEBUG")
  set(CMAKE_${language}_FLAGS_MINSIZEREL_INIT "-O4 -Ospace -DNDEBUG")
  set(CMAKE_${language}_FLAGS_RELWITHDEBINFO_INIT "-O2 -g -DNDEBUG")

  set(CMAKE_DEPFILE_FLAGS_${language} "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
  set(CMAKE_${language}_DEPFILE_FORMAT gcc)
  set(CMAKE_${language}_DEPENDS_USE_COMPILER TRUE)
  set(CMAKE_INCLUDE_SYSTEM_FLAG_${language} "-isystem ")
  set(CMAKE_${language}_LINKER_WRAPPER_FLAG "-Wl,")
  set(CMAKE_${language}_LINKER_WRAPPER_FLAG_SEP ",")

  set(CMAKE_EXECUTABLE_SUFFIX_${language} ".out")
  set(CMAKE_STATIC_LIBRARY_PREFIX_${language} "")
  set(CMAKE_STATIC_LIBRARY_SUFFIX_${language} ".lib")
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "<CMAKE_AR> r <TARGET> <OBJECTS>")
endmacro()
