include(Compiler/c2xx)
c2xx_describe_language(ASM)
set(CMAKE_ASM_SOURCE_FILE_EXTENSIONS asm ASM s)
