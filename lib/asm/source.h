/* Which lines are assembled: those of files, macros and loops, under conditions. */
#ifndef C2XX_ASM_SOURCE_H
#define C2XX_ASM_SOURCE_H

#include "assembler.h"

/* Whole lines of a source that lives as long as the assembler. */
struct text {
  const char *start, *end;
  const char *file;
  unsigned line; /* of the one before `start` */
};

enum frame_kind { FRAME_FILE, FRAME_MACRO, FRAME_LOOP };

/* A text that is being read. */
struct frame {
  enum frame_kind kind;
  struct text whole, rest;
  unsigned outer_conditions;
  bool is_listed;
  const char *macro_name;
  GHashTable *substitutions; /* a macro's own, also in the frames that it opens; or NULL */
  unsigned expansion;        /* numbers the macro's expansions, likewise; or 0 */
  int32_t iterations_left;
};

/* input.c */

static inline struct frame *as_frame(const struct assembler *as) {
  return &g_array_index(as->frames, struct frame, as->frames->len - 1);
}
struct text as_whole_text(const char *file, const char *contents);
/* Moves the first line of `text` to `line`; false if there is none. */
bool as_take_line(struct text *text, GString *line);
/* NULL after an error. The pointer lasts until the next push. */
struct frame *as_push(struct assembler *as, enum frame_kind kind, struct text text);
/* Leaves the innermost frame of this kind, after the current statement. False if there is none. */
bool as_leave(struct assembler *as, enum frame_kind kind);
/* Reads the next line into raw_line; false at the end of the source. */
bool as_next_line(struct assembler *as);
/* Counts work against the limits of expansion; false once they are passed. */
bool as_spend(struct assembler *as, size_t lines, size_t bytes);
/* Takes the lines of `text` up to the directive `closer` that matches an `opener` just read. */
bool as_take_block(struct assembler *as, struct text *text, const char *opener, const char *closer,
                   struct text *block);
/* The path of the file that the next operand names, or NULL after an error. */
const char *as_scan_path(struct assembler *as);
/* Finds and reads a file that the options name. False after an error. */
bool as_read_forced_include(struct assembler *as, const char *name, struct text *text);
extern const struct directive as_input_directives[];

/* conditions.c */

GArray *as_new_conditions(struct arena *arena);
bool as_is_skipping(const struct assembler *as);
/* Whether this directive, met while skipping, will evaluate its operand. */
bool as_tests_condition(const struct assembler *as, const struct directive *directive);
/* Reports the innermost .if, if more than `count` are open, and closes those. */
void as_close_conditions(struct assembler *as, unsigned count);
extern const struct directive as_condition_directives[];

/* macros.c */

/* Expands the macro that the statement names; false if there is none. */
bool as_call_macro(struct assembler *as, bool in_any_case);
extern const struct directive as_macro_directives[];

#endif
