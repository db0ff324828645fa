/* How often the blocks of a function run, by its branch weights and by guesses. */
#ifndef C2XX_OPT_ESTIMATE_BLOCKS_H
#define C2XX_OPT_ESTIMATE_BLOCKS_H

#include "analyses.h"
#include "c2xx/flow.h"

struct block_estimate {
  LLVMBasicBlockRef *blocks;
  GHashTable *numbers; /* of each block, plus one */
  struct flow *flow;
};

struct block_estimate estimate_blocks(LLVMValueRef function);
/* The same with no regard to branch weights. */
struct block_estimate guess_blocks(LLVMValueRef function);
void estimate_blocks_clear(struct block_estimate *estimate);

/* For one call of its function. */
double estimate_frequency(const struct block_estimate *estimate, LLVMValueRef instruction);

/* Appends the notes of pointer_notes.c. */
void note_pointers(LLVMModuleRef module, GString *out);

#endif
