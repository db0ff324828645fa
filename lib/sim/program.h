/* The image being run, and what its symbols say about an address. */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "extent.h"

#include "c2xx/device.h"

static inline struct source_line mark_call_site(const struct mark *inlined) {
  return (struct source_line){inlined->file, inlined->numbers[1], true};
}

struct program {
  struct coff_object *image;
  GArray *functions, *variables; /* of struct extent; function 0 stands for unknown code */
  GPtrArray *fragments;          /* of all functions */
  /* Of overlaid code, what was last entered. */
  struct fragment *fragment_at[ISA_SPACE_WORDS];
  uint16_t function_at[ISA_SPACE_WORDS];
  uint64_t showings;
  const struct coff_section *stack; /* NULL if there is no .stack, or it is empty */
  const char **files;               /* by symbol */
  GHashTable *namesakes;            /* by C name: the symbols, in their order */
};

/* Takes over `image`. */
struct program *program_new(struct coff_object *image);
void program_free(struct program *program);

static inline const struct extent *program_function(const struct program *program, unsigned index) {
  return &g_array_index(program->functions, struct extent, index);
}

static inline const struct extent *program_function_at(const struct program *program,
                                                       uint16_t address) {
  return program_function(program, program->function_at[address]);
}

/* Makes `fragment` the one that its addresses belong to. */
void program_show(struct program *program, struct fragment *fragment);

/* Each returns NULL if there is none. Names are found with or without C's underscore. */
const struct extent *program_variable_at(const struct program *program, uint16_t address);
const struct extent *program_find_function(const struct program *program, const char *name);
const struct coff_symbol *program_find_symbol(const struct program *program, const char *name);
/* All symbols of a C name; NULL if there is none. */
const GPtrArray *program_symbols_named(const struct program *program, const char *name);
/* The source file that a symbol comes from, or NULL. */
const char *program_file_of(const struct program *program, const struct coff_symbol *symbol);
/* Looks for a source file in the current folder, beside the image and above it. The caller frees
 * the path, which is NULL if there is none. */
char *program_find_source(const struct program *program, const char *file);
char *source_in_folder(const char *folder, const char *file);

struct source_line program_line_in(const struct extent *function, uint16_t address);
/* The line of a function's heading. */
struct source_line program_function_start(const struct program *program,
                                          const struct extent *function);
struct source_line program_line_at(const struct program *program, uint16_t address);

/* "0x0123 <main+4>", or the number alone. The caller frees it. */
char *program_describe(const struct program *program, enum space space, uint16_t address);

/* The assembler's own disassembly of one instruction, with the names of this program's code. */
unsigned program_disassemble(const struct program *program, const uint16_t *words, GString *text);

/* `symbol_name` without the underscore that C adds. */
const char *program_c_name(const char *symbol_name);

#endif
