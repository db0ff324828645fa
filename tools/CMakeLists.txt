# c2xx_command(NAME LIBRARY...) builds the command NAME from NAME.c.
function(c2xx_command name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
  install(TARGETS ${name})
endfunction()

# Compiler
c2xx_command(c2xx-compare c2xx_compare)
c2xx_command(c2xx-cc c2xx_driver)
c2xx_command(dspcl c2xx_support)
add_dependencies(dspcl c2xx-cc)

# Assembler and object files
c2xx_command(c2xx-as c2xx_asm)
c2xx_command(dspa c2xx_asm)
c2xx_command(c2xx-ar c2xx_coff)
c2xx_command(dspar c2xx_coff)
c2xx_command(c2xx-objdump c2xx_objdump)
c2xx_command(c2xx-hex c2xx_hex)
c2xx_command(dsphex c2xx_hex)

# Linker
c2xx_command(c2xx-ld c2xx_link)
c2xx_command(dsplnk c2xx_link)

# Loader
c2xx_command(c2xx-load c2xx_load)

# Simulator
c2xx_command(c2xx-sim c2xx_sim)
