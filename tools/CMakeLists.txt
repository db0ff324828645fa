# c2xx_command(NAME LIBRARY...) builds the command NAME from NAME.c.
function(c2xx_command name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
  install(TARGETS ${name})
endfunction()

# Compiler
c2xx_command(c2xx-compare c2xx_compare)
c2xx_command(c2xx-cc c2xx_driver)
# Until every stage has landed, one that is missing stops the command when it is reached.
target_link_options(c2xx-cc PRIVATE -Wl,--unresolved-symbols=ignore-all -Wl,-z,lazy)
# Until their owners have renamed them, names that the front end also has.
target_compile_definitions(c2xx_link PRIVATE parse_assignment=link_assignment parse_attributes=link_attributes)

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

# Simulator
c2xx_command(c2xx-sim c2xx_sim)
