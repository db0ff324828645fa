/* What each part of a program costs, by the linker's counts: those of placement, which come from a
 * profile or an estimate, and those of the worst paths. --fit chooses by it. */
#ifndef C2XX_ASSESSMENT_H
#define C2XX_ASSESSMENT_H

#include "c2xx/link.h"

/* A workload is what cycles are counted for: number 0 is a run of the program, and number 1 + N the
 * worst path of deadline N. */
enum { WORKLOAD_RUN = 0 };

struct assessed_call {
  const struct assessed_section *callee;
  double count;
};

struct assessed_work {
  double entries;
  /* Of its own instructions, with all that can move in fast RAM. */
  double cycles;
  /* What the workload takes more if this section alone stays at home. */
  double penalty_cycles;
  GPtrArray *calls; /* of struct assessed_call */
};

struct assessed_section {
  unsigned index;
  const char *name;    /* of the input section */
  const char *subject; /* the symbol in that name; or the name */
  const char *memory;  /* where it runs */
  unsigned size_words;
  bool in_program;
  GPtrArray *references;      /* the other sections that it names, once for each mention */
  struct assessed_work *work; /* by workload */
};

struct assessment {
  GPtrArray *sections;
  unsigned workload_count;
  bool *is_bounded;                     /* by workload */
  unsigned fast_words, fast_code_words; /* that placement may fill: in all, and with code */
  bool has_profile;
};

/* Links without a word and without an output; the program need not fit. With `places`, the
 * placement is carried out, and only the sections' sizes and memories are found. The result lives
 * in `arena`, and is NULL if the inputs have errors. */
const struct assessment *link_assess(const struct link_request *request, bool places,
                                     struct arena *arena);

#endif
