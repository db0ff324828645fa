# Every build compiles the fuzz targets, so that they keep up with the libraries. Only that of
# fuzz.py, which instruments everything with Clang, links them.
option(C2XX_FUZZ "Link the fuzz targets with libFuzzer" OFF)

function(fuzz_target name library)
  if(C2XX_FUZZ)
    add_executable(fuzz_${name} ${name}.c entry.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c entry.c)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE c2xx_${library})
endfunction()

fuzz_target(c front)
fuzz_target(assembly asm)
fuzz_target(commands link)
fuzz_target(coff link)
fuzz_target(archive link)
fuzz_target(profile profile)
fuzz_target(hex hex)
fuzz_target(project driver)
fuzz_target(stimulus sim)
