/* The passes of the optimizer, which pipeline.c puts in order, and the steps of a link. */
#ifndef C2XX_OPT_PASSES_H
#define C2XX_OPT_PASSES_H

#include "analyses.h"
#include "c2xx/notes.h"
#include "c2xx/opt.h"

enum { LEVEL_WHOLE_PROGRAM = 5 }; /* what -O4 is once the link has brought all files together */

/* llvm_passes.c */

void run_passes(LLVMModuleRef module, const char *passes);
/* Runs function passes on the functions that `is_wanted`, which must be optimized ones. */
void run_passes_on(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                   const char *passes);
/* The same, where LICM may also keep a variable in a temporary while a loop runs. */
void run_promoting_passes_on(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                             const char *passes);

/* check.c */

/* Ends in an internal error unless the module keeps the rules of ir.h. */
void check_rules(LLVMModuleRef module, const char *when);

/* debug_tags.c */

/* Module-level assembly without the definitions of tags. The caller frees it. */
char *without_debug_tags(const char *text);
/* Drops the struct tags of `source` that `destination` has too, and renames those that differ. */
void reconcile_debug_tags(LLVMModuleRef destination, LLVMModuleRef source);

/* debug_variables.c */
void list_debug_variables(LLVMModuleRef module);
void note_constant_arguments(LLVMModuleRef module);
/* LLVM's mergefunc, with the same outcome as without -g. */
void run_merging_pass(LLVMModuleRef module);
/* Around LLVM's optimization of globals. The second is false for a variable that is no new part. */
void watch_for_splits(LLVMModuleRef module);
bool take_split_offset(LLVMValueRef variable, unsigned *offset_words);

/* linking_notes.c */

/* Its name as the assembler takes it. The caller frees that. */
char *legal_name(LLVMValueRef symbol);
void add_note(LLVMModuleRef module, const struct note *note);
/* Before optimizing: the globals whose definitions the code of the module may take in. */
void note_bound_symbols(LLVMModuleRef module);
void add_linking_notes(LLVMModuleRef module);

/* branch_sites.c */

void name_functions(LLVMModuleRef module);
void name_branches(LLVMValueRef function, bool is_raw);
void label_branches(LLVMModuleRef module);

/* profile_use.c */

/* NULL without a profile. */
struct profile_use *profile_use_new(struct arena *arena, const struct opt_profile *profile);
void warn_of_stale_counts(const struct profile_use *use, LLVMModuleRef module);
/* Right after name_branches(). */
void weigh_branches(const struct profile_use *use, LLVMValueRef function);
void state_calls(const struct profile_use *use, LLVMModuleRef module);

/* heat.c */

/* Tells the back end what is known of the calls and heat of each function. */
void state_heat(LLVMModuleRef module, unsigned level);

/* The passes, each explained at the top of the file of its name. */

void pad_arrays(LLVMModuleRef module);
void request_conversions(LLVMModuleRef module);
void internalize(LLVMModuleRef module, const char *const *outside_names);
void separate_aliased_weak_symbols(LLVMModuleRef module);
void keep_variables_in_sections(LLVMModuleRef module);
void bring_constants_to_sections(LLVMModuleRef module);
void mask_addresses(LLVMModuleRef module);
/* All of them, or those that have turned out to be needless. */
void unmask_addresses(LLVMModuleRef module, bool all);
void keep_idle_loops(LLVMModuleRef module);
void optimize_variables(LLVMModuleRef module);
/* How many of `ram_words` a pass may take for new variables. */
unsigned spare_ram_words(LLVMModuleRef module, unsigned ram_words);
void unstore_pointers(LLVMModuleRef module);
bool may_forward_block_moves(LLVMValueRef function);
void mark_device_accesses(LLVMModuleRef module);
void drop_idle_masks(LLVMModuleRef module);
void guard_polling_loops(LLVMModuleRef module);
void pin_polled_accesses(LLVMModuleRef module);
void plan_inlining(LLVMModuleRef module, unsigned level);
void shrink_cold_functions(LLVMModuleRef module, unsigned level);
void specialize_functions(LLVMModuleRef module, unsigned level);
void note_result_addresses(LLVMModuleRef module);
void name_sole_targets(LLVMModuleRef module);
void restrict_parameters(LLVMModuleRef module);
void state_pointees(LLVMModuleRef module);
void propagate_ranges(LLVMModuleRef module);
void narrow_wide_arithmetic(LLVMModuleRef module);
void narrow_byte_offsets(LLVMModuleRef module);
void narrow_long_counters(LLVMModuleRef module);
void interchange_loops(LLVMModuleRef module);
void fuse_loops(LLVMModuleRef module);
bool gains_by_promotion(LLVMValueRef function);
bool gains_space_by_hoisting(LLVMValueRef function);
void rotate_many_loops(LLVMModuleRef module);
void plan_rotation(LLVMModuleRef module);
void plan_unrolling(LLVMModuleRef module, unsigned level);
void thread_flags(LLVMModuleRef module);
void thread_state_machines(LLVMModuleRef module, unsigned level);
void share_sines_and_cosines(LLVMModuleRef module);
void merge_functions(LLVMModuleRef module);
void undo_canonical_forms(LLVMModuleRef module);
bool may_have_switch_tables(LLVMValueRef function);
void move_switch_tables(LLVMModuleRef module);
void pool_constant_locals(LLVMModuleRef module, unsigned ram_words);
void move_constant_tables(LLVMModuleRef module);
void mark_unmaskable_handlers(LLVMModuleRef module, const char *const *names);
void mark_stated_loops(LLVMModuleRef module);
void grant_static_frames(LLVMModuleRef module);
void grant_private_calls(LLVMModuleRef module);

#endif
