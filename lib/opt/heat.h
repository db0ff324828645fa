/* How much the speed of code matters, beside its size. */
#ifndef C2XX_OPT_HEAT_H
#define C2XX_OPT_HEAT_H

#include "estimate_blocks.h"

/* It holds until blocks or functions are added. */
struct heat *find_heat(struct arena *arena, LLVMModuleRef module, bool is_whole_program);
bool heat_is_measured(const struct heat *heat);
/* The instructions that are worth spending to save one each time that this one runs. */
double heat_of(const struct heat *heat, LLVMValueRef instruction);
/* The mean over its instructions, where a call counts for all that it runs. */
double heat_of_function(const struct heat *heat, LLVMValueRef function);
/* For each run of the program; without a profile, only in proportion. */
double heat_calls(const struct heat *heat, LLVMValueRef function);

/* What a profile says of a function. */
struct measured {
  double calls; /* negative if they are not known */
  double program_work;
  bool serves_interrupt;
};
void heat_set_measured(LLVMValueRef function, struct measured measured);
/* Once all functions have theirs, and before any is inlined. */
void heat_deduct_seen_calls(LLVMModuleRef module);

#endif
