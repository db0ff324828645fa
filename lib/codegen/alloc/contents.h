/* What ACC and T are known to hold: which words of memory, or constants, they are copies of. */
#ifndef CODEGEN_CONTENTS_H
#define CODEGEN_CONTENTS_H

#include "liveness.h"

enum { MAX_COPIES = 8 };

struct contents {
  uint8_t count;
  uint8_t shape; /* of ACC: FORM_SEXT, FORM_ZEXT and FORM_SHIFTED, as far as they hold */
  struct copy {
    struct operand word;
    uint8_t place; /* FORM_LOW, FORM_HIGH or FORM_T */
  } copies[MAX_COPIES];
};

/* Whether `insn` does nothing but load ACC or T; if so, what it is there to achieve. */
bool contents_loaded(const struct insn *insn, struct contents *out);
bool contents_include(const struct contents *all, const struct contents *part);
bool contents_hold(const struct contents *contents, struct operand word, enum form place);
/* Whether `insn` would change nothing that matters. */
bool is_redundant(const struct function *fn, const struct contents *contents,
                  const struct insn *insn);
void contents_apply(const struct function *fn, struct contents *contents, const struct insn *insn);
/* The contents at the end of each block, by index. The caller frees them. */
struct contents *contents_analyze(const struct function *fn);
struct contents contents_on_entry(const struct contents *at_ends, const struct block *block);

#endif
