# The target side: headers, device files and rts2xx.lib. The target `runtime` builds the library with
# the commands of this build.
add_subdirectory(board)
add_subdirectory(devices)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h)
foreach(header IN LISTS headers)
  cmake_path(RELATIVE_PATH header OUTPUT_VARIABLE name)
  configure_file(${header} ${C2XX_DATA_DIR}/${name} COPYONLY)
endforeach()
set(semihost_header ${PROJECT_SOURCE_DIR}/include/c2xx/semihost.h)
configure_file(${semihost_header} ${C2XX_DATA_DIR}/include/c2xx/semihost.h COPYONLY)

set(folders boot integer float fixed libc libm ti)

# The linker takes the first member that defines a name, so the weak defaults come first.
set(first_source ${CMAKE_CURRENT_SOURCE_DIR}/boot/exit.asm)
list(TRANSFORM folders APPEND /*.asm OUTPUT_VARIABLE patterns)
file(GLOB assembly_sources CONFIGURE_DEPENDS ${patterns})
list(REMOVE_ITEM assembly_sources ${first_source})
file(GLOB_RECURSE macro_files CONFIGURE_DEPENDS *.inc)
foreach(source IN LISTS first_source assembly_sources)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.obj
    COMMAND c2xx-as -I ${CMAKE_CURRENT_SOURCE_DIR} ${source} -o ${name}.obj
    DEPENDS c2xx-as ${source} ${macro_files} VERBATIM)
  list(APPEND members ${name}.obj)
endforeach()

# One run of the compiler for each folder. AR6 and AR7 may be the program's global registers.
set(c_flags -O2 -Wall -Werror --reserve=AR6 --reserve=AR7 --max-repeat=32)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  file(GLOB private_headers CONFIGURE_DEPENDS *.h ${folder}/*.h)
  list(TRANSFORM sources REPLACE ".*/(.*)\\.c$" "\\1.obj" OUTPUT_VARIABLE objects)
  set(goal -Ospace)
  if(folder STREQUAL fixed)
    set(goal -Otime)
  endif()
  if(sources)
    add_custom_command(OUTPUT ${objects}
      COMMAND c2xx-cc -c ${c_flags} ${goal} ${sources}
      DEPENDS c2xx-cc ${sources} ${headers} ${private_headers} ${semihost_header}
      COMMENT "Compiling runtime/${folder}" VERBATIM)
    list(APPEND members ${objects})
  endif()
endforeach()

set(library ${C2XX_DATA_DIR}/lib/rts2xx.lib)
file(MAKE_DIRECTORY ${C2XX_DATA_DIR}/lib)
add_custom_command(OUTPUT ${library}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${library}
  COMMAND c2xx-ar r ${library} ${members}
  DEPENDS c2xx-ar ${members} VERBATIM)
add_custom_target(runtime ALL DEPENDS ${library})
