/* What the `.debug` symbols of an image say. docs/debugger.md has their meanings. */
#ifndef SIM_PLACES_H
#define SIM_PLACES_H

#include "c2xx/coff.h"

enum mark_kind {
  MARK_UNKNOWN, /* or not a `.debug` symbol at all */
  MARK_OPTIMIZED,
  MARK_RESULT_ACC,
  MARK_RESULT_NONE,
  MARK_LINES,   /* numbers: the first and the last */
  MARK_INLINED, /* numbers: the depth, and the line of the call */
  MARK_PART,    /* numbers: the offset and the size, in words */
  /* The places of a local variable */
  MARK_NONE,
  MARK_STACK,
  MARK_MEMORY,
  MARK_ENTRY_ACC,
  MARK_ENTRY_AR,
  MARK_ENTRY_STACK,
  MARK_ENTRY_MEMORY,
  MARK_ENTRY_CONSTANT,
};

struct mark {
  enum mark_kind kind;
  const struct coff_symbol *symbol;
  unsigned numbers[2];
  const char *file;      /* of an inlined call */
  unsigned offset_words; /* in its function, from which on that holds */
  bool is_kept, is_parameter;
};

enum { MAX_INLINED_DEPTH = 64 };

/* Each array is of struct mark, or NULL if it would be empty. */
struct function_marks {
  bool is_optimized, hides_result;
  GArray *kept;    /* the parameters whose value on entry holds throughout */
  GArray *inlined; /* by offset */
};

struct mark mark_of(const struct coff_symbol *symbol);

/* The first symbol after the .bf of a function, or after another of its symbols; NULL at its end.
 */
const struct coff_symbol *symbol_after(const struct coff_object *image,
                                       const struct coff_symbol *function,
                                       const struct coff_symbol *symbol);

struct function_marks marks_of_function(const struct coff_object *image,
                                        const struct coff_symbol *function);

/* The inlined calls that hold an offset, the outermost first. Returns how many they are. */
unsigned marks_inlined_at(const struct function_marks *marks, unsigned offset_words,
                          const struct mark *calls[MAX_INLINED_DEPTH]);

/* A text that is the same for all pieces of code of one inlined call. The caller frees it. */
char *marks_chain_name(const struct mark *const *calls, unsigned depth);

#endif
