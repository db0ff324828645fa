# c2xx_command(NAME LIBRARY...) builds the command NAME from NAME.c.
function(c2xx_command name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
  install(TARGETS ${name})
endfunction()

# Compiler

# Assembler and object files

# Linker

# Simulator
