/* The macro assembler, for TI's language, and the disassembler. */
#ifndef C2XX_ASM_H
#define C2XX_ASM_H

#include "c2xx/coff.h"
#include "c2xx/isa.h"

/* Zero-initialized, these are the defaults. The lists end in NULL, or are NULL. */
struct asm_options {
  /* Where .include, .copy and .mlib look, after the folder of the file that names them. */
  const char *const *include_folders;
  const char *const *forced_includes; /* files to read before the source, as by .copy */
  const char *const *defines;         /* "NAME" (which is 1), "NAME=CONSTANT" or "NAME=TEXT" */
  bool line_numbers;      /* -g: records the lines of a source that has no debug directives */
  bool keep_labels;       /* -s: local labels go into the symbol table too */
  bool ignore_case;       /* -c: symbols are in upper case */
  bool port;              /* -p: as if the source began with .port */
  bool pipeline_warnings; /* -w of TI's assembler */
  bool cross_reference;   /* ends the listing with a table of symbols */
  GString *listing;       /* if set, the listing is appended, also after errors */
  GPtrArray *files_read;  /* if set, gets a g_strdup of the path of each included file */
};

/* Assembles `text`, which is as file_read_text() returns it. `name` is its path, for messages and
 * includes. Returns NULL after reporting errors. */
struct coff_object *asm_assemble(struct diagnostics *diag, const struct asm_options *options,
                                 const char *name, const char *text);
struct coff_object *asm_assemble_file(struct diagnostics *diag, const struct asm_options *options,
                                      const char *path);

/* The commands c2xx-as and dspa. Each returns its exit status. */
int asm_command(char **argv);
int asm_ti_command(char **argv);

/* Gives the disassembler a name for an address on a page (enum coff_page), or NULL. */
struct asm_namer {
  const char *(*name)(void *context, unsigned page, uint16_t address);
  void *context;
};

/* Appends the instruction at `words` as text that assembles to the same words, and returns how many
 * it took: an undefined or cut-off one is a `.word`. `count` is at least 1. `namer` may be NULL. */
unsigned asm_disassemble(GString *out, const uint16_t *words, size_t count,
                         const struct asm_namer *namer);

/* Its two halves. The first returns 0 for what it would show as a `.word`. The texts are as for
 * isa_print_operands(). */
unsigned asm_decode(const uint16_t *words, size_t count, struct isa_instruction *instruction);
void asm_print(GString *out, const struct isa_instruction *instruction, const char *offset_text,
               const char *constant_text);

#endif
