/* The questions that the optimizer's passes ask of IR, and the small edits that they share. */
#ifndef C2XX_OPT_ANALYSES_H
#define C2XX_OPT_ANALYSES_H

#include "c2xx/components.h"
#include "c2xx/ir_tools.h"

/* queries.c */

/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode opcode_of(LLVMValueRef value);
bool is_pointer_in(LLVMValueRef value, enum ir_address_space space);
bool is_constant_of(LLVMValueRef value, int64_t number);
/* The address of a load or a store, or NULL. */
LLVMValueRef accessed_address(LLVMValueRef instruction);
/* What an address is an offset from. */
LLVMValueRef base_of(LLVMValueRef address);
/* The function that a call names, or NULL. */
LLVMValueRef callee_of(LLVMValueRef value);
bool calls_name(LLVMValueRef value, const char *prefix);
/* A call that takes a CALL instruction: of no intrinsic or inline assembly. */
bool is_real_call(LLVMValueRef value);
/* A call of anything but an intrinsic that only computes. */
bool is_opaque_call(LLVMValueRef value);
/* A fence or an empty asm(): no code, but no access to memory moves across it. */
bool is_barrier(LLVMValueRef value);
/* Also an operation that the back end leaves to the runtime. */
bool costs_a_call(LLVMValueRef instruction);
/* Whether it is likely to take no code. */
bool is_free(LLVMValueRef instruction);
/* The instructions that are likely to take code. */
unsigned function_size(LLVMValueRef function);
LLVMValueRef function_of(LLVMValueRef instruction);
unsigned parameter_index(LLVMValueRef parameter);
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
bool is_local(LLVMValueRef symbol);
bool has_section(LLVMValueRef symbol);
bool is_optimized(LLVMValueRef function);
bool is_for_space(LLVMValueRef function);
bool is_for_time(LLVMValueRef function);
/* For time, and free to copy code for that, as by inlining and unrolling. */
bool may_grow(LLVMValueRef function);
/* Whether some of its code is there to take time. */
bool has_delay(LLVMValueRef function);
unsigned size_in_words(LLVMModuleRef module, LLVMTypeRef type);
/* Each user once for each of its uses. The caller frees the array. */
GPtrArray *users_of(LLVMValueRef value);
LLVMValueRef sole_user(LLVMValueRef value);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);
void move_before(LLVMValueRef instruction, LLVMValueRef place);
/* An unnamed variable like `old`, with other contents. */
LLVMValueRef copy_variable(LLVMValueRef old, LLVMValueRef contents, enum ir_address_space space);

typedef struct LLVMOpaqueBuilder ScopedBuilder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScopedBuilder, LLVMDisposeBuilder)
LLVMBuilderRef builder_before(LLVMValueRef instruction);
/* An operation of ir.h that has no operand, and that no access to memory may cross. */
void build_barrier(LLVMBuilderRef builder, const char *text);

/* addresses.c */

LLVMValueRef without_address_mask(LLVMValueRef value);

/* loops.c */

struct loop {
  LLVMBasicBlockRef header;
  GPtrArray *blocks; /* with those of inner loops */
  struct loop *parent;
  const struct loops *forest;
  bool has_inner;
};
struct loops {
  GPtrArray *all;        /* each before its inner loops */
  GHashTable *innermost; /* by block */
};
struct loops *find_loops(struct arena *arena, LLVMValueRef function);
struct loop *loop_around(const struct loops *loops, LLVMValueRef instruction);
bool loop_has_block(const struct loop *loop, LLVMBasicBlockRef block);
/* Whether `value` is an instruction of the loop. */
bool loop_computes(const struct loop *loop, LLVMValueRef value);
bool loop_exits_at(const struct loop *loop, LLVMBasicBlockRef block);
/* Whether a turn takes so long that the cost of looping does not matter. */
bool loop_has_slow_part(const struct loop *loop);
/* The branches back to the header. The caller frees the array. */
GPtrArray *loop_closers(const struct loop *loop);
/* Unless it has been told already: by a pragma, or as a timer. */
void loop_set_unrolling(const struct loop *loop, unsigned copies);
/* Calls `visit` on each loop of the functions that `is_wanted`, outer loops first. */
void visit_loops(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef function),
                 void (*visit)(struct arena *arena, const struct loop *loop));
/* Of all its blocks. */
GPtrArray *loop_instructions(struct arena *arena, const struct loop *loop);

/* counters.c */

/* A loop's 16-bit counter, which the one exit, in the latch, compares with a fixed bound. */
struct counter {
  LLVMValueRef phi, next, test, branch, start;
  LLVMBasicBlockRef exit;
  int step;
  unsigned trips; /* 0 if not known */
};
bool find_counter(const struct loop *loop, struct counter *counter);
/* The value that a header's phi has on entry, or after a turn. */
LLVMValueRef phi_input(const struct loop *loop, LLVMValueRef phi, bool from_inside);

/* accesses.c */

enum { MAX_NEST_DEPTH = 2, MAX_FIXED_TERMS = 4 };

/* A load or store at base + offset + the sum of the terms + the sum of stride * counter. */
struct access {
  LLVMValueRef base;
  int offset_words, size_words;
  int stride_words[MAX_NEST_DEPTH];
  struct {
    LLVMValueRef value;
    int factor;
  } terms[MAX_FIXED_TERMS];
  bool is_store;
};
/* Of struct access: all that `loop` does besides computing. NULL if there is more than that. The
 * counters are phis, outermost first; an unused one is NULL. */
GArray *find_accesses(struct arena *arena, const struct loop *loop,
                      const LLVMValueRef counters[MAX_NEST_DEPTH]);
/* Whether the order of the two can never matter. */
bool are_independent(const struct access *a, const struct access *b);
/* Whether their addresses differ by their offsets alone. */
bool move_together(const struct access *a, const struct access *b);

/* call_graph.c */

/* Components of the functions that have bodies, callees first. */
GPtrArray *find_call_components(struct arena *arena, LLVMModuleRef module);
/* Makes them count as callees of the call through a pointer. No pass may run afterwards. */
void record_targets(LLVMValueRef call, const GPtrArray *functions);
/* The functions with bodies that `function` calls. */
void list_callees(void *function, GPtrArray *callees);
bool is_address_taken(LLVMValueRef function);
/* The set of the members of IR_USED and IR_COMPILER_USED. */
GHashTable *find_kept_symbols(struct arena *arena, LLVMModuleRef module);

/* Whether every use is a call in optimized code, with the function's own type. */
bool has_only_known_calls(LLVMValueRef function, GHashTable *kept);

/* pointer_calls.c */

struct call_targets {
  GPtrArray *functions; /* that have bodies */
  bool is_open;         /* it may also lead out of sight, or to a function that is not confined */
};
struct pointer_calls {
  GHashTable *targets;  /* by call through a pointer; none if nothing is known of it */
  GHashTable *confined; /* the set of the functions that nothing out of sight can call */
};
bool is_pointer_call(LLVMValueRef value);
struct pointer_calls *find_pointer_calls(struct arena *arena, LLVMModuleRef module);

/* ranges.c */

struct range {
  int64_t min, max; /* as signed numbers */
};
/* Of an integer of at most 32 bits. */
struct range range_of(LLVMValueRef value);

/* assembly.c */

/* The text of the user's asm() that `value` is, or NULL if it is none or empty. */
const char *user_asm_text(LLVMValueRef value);
/* Adds to sets of strings, which own them, each name that the module's assembly mentions, and each
 * label that it defines. Either set may be NULL. */
void collect_assembly_names(LLVMModuleRef module, GHashTable *names, GHashTable *labels);
void keep_symbols_named_in_assembly(LLVMModuleRef module);
/* `new_names` maps strings to strings. */
void rename_in_assembly(LLVMModuleRef module, GHashTable *new_names);
bool may_enable_interrupts(LLVMValueRef asm_call);

/* idioms.c */

/* Whether the back end makes the loop a repeated instruction or a tight chain by itself. */
bool is_idiom_loop(const struct loop *loop);
bool is_multiply_accumulate_operand(const struct loop *loop, LLVMValueRef load);

#endif
