/* The state of irgen, and what its files offer each other. */
#ifndef C2XX_IRGEN_GENERATOR_H
#define C2XX_IRGEN_GENERATOR_H

#include "c2xx/arena.h"
#include "c2xx/ast_query.h"
#include "c2xx/ir_tools.h"
#include "c2xx/irgen.h"

/* What lasts for one function. */
struct frame {
  const struct function *function;
  LLVMValueRef value;
  LLVMValueRef *locals;      /* addresses, by symbol.index */
  LLVMBasicBlockRef *labels; /* by label.index */
  LLVMBasicBlockRef exit, on_break, on_continue;
  LLVMValueRef result;          /* where a scalar result waits for the exit */
  LLVMValueRef entry_end;       /* allocas go before this */
  const struct expr *safe_step; /* the step of a `for` counter, which is taken not to overflow */
  GHashTable *octet_counters;   /* a set of addresses */
  bool is_in_timer;             /* of --legacy, whose variables stay in memory */
  LLVMMetadataRef scope;        /* for debug locations, or NULL */
};

struct generator {
  const struct unit *unit;
  const struct irgen_options *options;
  struct arena *arena;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef word, index; /* i16; and i32, which is also a long */
  LLVMTypeRef pointer, stored_pointer;
  struct debug_info *debug; /* or NULL */
  GHashTable *requests;     /* the names given to request_from_runtime */
  struct frame frame;
};

/* types.c */

/* A scalar as a value; void too. */
LLVMTypeRef value_type(struct generator *gen, const struct type *type);
LLVMTypeRef memory_type(struct generator *gen, const struct type *type);
LLVMTypeRef words_type(struct generator *gen, unsigned count);
/* The type of the address of an object of `type`. */
LLVMTypeRef address_type(struct generator *gen, const struct type *type);
LLVMValueRef word_constant(struct generator *gen, int64_t value);
LLVMValueRef index_constant(struct generator *gen, int64_t value);

/* The C types of a definition, a declaration or a call. */
struct signature {
  const struct type *result;
  GPtrArray *parameters; /* of const struct type; for a call, all its arguments */
  unsigned named_count;
  bool is_variadic;
};
struct signature signature_of_symbol(struct generator *gen, const struct symbol *function);
struct signature signature_of_call(struct generator *gen, const struct expr *call);
LLVMTypeRef signature_type(struct generator *gen, const struct signature *signature);
/* Says on a function or a call how its values are passed. */
void signature_annotate(struct generator *gen, const struct signature *signature,
                        LLVMValueRef holder);

/* symbols.c */

/* The address of a function or a static variable, which is declared if need be. */
LLVMValueRef symbol_address(struct generator *gen, const struct symbol *symbol);
/* Creates every symbol that the file defines, functions without their bodies. */
void define_symbols(struct generator *gen);
/* Has the linker take the library member that defines `name`, though no code refers to it. */
void request_from_runtime(struct generator *gen, const char *name);

/* initializers.c */

/* An object of `size_words` that is zero but for the constant `items`. */
LLVMValueRef constant_object(struct generator *gen, const struct init_item *items, unsigned count,
                             unsigned size_words);
unsigned item_end_words(const struct init_item *item);
void emit_initializer(struct generator *gen, const struct symbol *local);

/* places.c */

/* Only a plain access may be dropped or merged. Unlike a volatile one, a legacy one may be
 * repeated, so such a struct needs no temporary copy. */
enum access { ACCESS_PLAIN, ACCESS_LEGACY, ACCESS_VOLATILE };

/* An lvalue, or a struct's value. */
struct place {
  const struct type *type;
  LLVMValueRef address;
  const struct symbol *device; /* instead of an address: a port or a register */
  unsigned offset_bits, width_bits;
  enum access access;
};

struct place emit_place(struct generator *gen, const struct expr *expr);
/* The words by which a local's slot is larger, so that it has an aligned address somewhere. */
unsigned local_slack_words(const struct symbol *local);
struct place local_place(struct generator *gen, const struct symbol *local);
struct place temporary_place(struct generator *gen, const struct type *type);
struct place place_within(struct generator *gen, struct place whole, const struct type *type,
                          unsigned offset_words);
/* That many low bits, from 1 to 64. */
uint64_t field_mask(unsigned width_bits);
LLVMValueRef emit_load(struct generator *gen, struct place place);
/* Returns what the place now holds. */
LLVMValueRef emit_store(struct generator *gen, struct place place, LLVMValueRef value);
void emit_copy(struct generator *gen, struct place to, struct place from, unsigned size_words);

/* expressions.c */

/* A scalar's value, or NULL for void. */
LLVMValueRef emit_value(struct generator *gen, const struct expr *expr);
/* Where the value of a struct or union can be read. */
struct place emit_record(struct generator *gen, const struct expr *expr);
/* Stores a value of any type. Nothing else may refer to `place` yet. */
void emit_into(struct generator *gen, struct place place, const struct expr *expr);
void emit_effects(struct generator *gen, const struct expr *expr);
void emit_branch(struct generator *gen, const struct expr *condition, LLVMBasicBlockRef if_true,
                 LLVMBasicBlockRef if_false);

/* arithmetic.c */

LLVMValueRef build_conversion(struct generator *gen, LLVMValueRef value, const struct type *from,
                              const struct type *to);
/* Arithmetic, or a pointer moved by an integer, in `type`. */
LLVMValueRef build_arithmetic(struct generator *gen, enum expr_kind operation,
                              const struct type *type, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef pointer_to_word(struct generator *gen, LLVMValueRef pointer);
LLVMValueRef build_pointer_difference(struct generator *gen, const struct type *type,
                                      LLVMValueRef left, LLVMValueRef right);
/* These two give an i1. */
LLVMValueRef build_comparison(struct generator *gen, enum expr_kind comparison,
                              const struct type *type, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef build_is_nonzero(struct generator *gen, const struct type *type, LLVMValueRef value);

/* octets.c */

/* Extends the low 8 bits of a value, if `type` is an octet. */
LLVMValueRef cut_to_octet(struct generator *gen, LLVMValueRef value, const struct type *type);
void find_octet_counters(struct generator *gen);

/* atomics.c */

/* These surround the accesses that make one operation on an object of `type`, and do nothing unless
 * it is atomic. The second takes what the first returns. */
LLVMValueRef begin_atomic(struct generator *gen, const struct type *type, bool is_update);
void end_atomic(struct generator *gen, const struct type *type, LLVMValueRef state);
bool is_atomic(const struct type *type);

/* calls.c */

/* A struct result goes to `destination`, which may be the null pointer. */
LLVMValueRef emit_call(struct generator *gen, const struct expr *call, LLVMValueRef destination);
bool starts_asm(const struct stmt *stmt);
/* Emits `first` and the asm() statements that follow it, as one. Returns the last. */
const struct stmt *emit_asm(struct generator *gen, const struct stmt *first);

enum machine_op {
  MACHINE_IN,
  MACHINE_OUT,
  MACHINE_GET_REGISTER,
  MACHINE_SET_REGISTER,
  MACHINE_DISABLE_INTERRUPTS,
  MACHINE_ENABLE_INTERRUPTS,
  MACHINE_RESTORE_INTERRUPTS,
  MACHINE_IDLE,
  MACHINE_DELAY,
  MACHINE_SPIN,
  MACHINE_FENCE,
};
/* One of the IR_OP_ operations. `number` and `operand` count only if it has them. */
LLVMValueRef build_machine_op(struct generator *gen, enum machine_op op, int64_t number,
                              LLVMValueRef operand);

/* builtins.c */

LLVMValueRef emit_builtin(struct generator *gen, const struct expr *call);

/* statements.c */

LLVMBasicBlockRef new_block(struct generator *gen, const char *name);
/* Continues in `block`, which the current one falls into unless it has ended. */
void enter_block(struct generator *gen, LLVMBasicBlockRef block);
/* Emits `first` and those that follow it. */
void emit_statements(struct generator *gen, const struct stmt *first);

/* functions.c */

void emit_function(struct generator *gen, const struct function *function);
/* Whether its asm() reaches variables or arguments by their offsets. */
bool function_reads_frame(const struct function *function);
LLVMValueRef build_alloca(struct generator *gen, LLVMTypeRef type, const char *name);

/* pruning.c */

void prune_unreachable_blocks(LLVMValueRef function);

/* timers.c */

/* Emits a loop that only counts as a wait of TI's length, if its iterations can be computed. */
bool emit_calibrated_loop(struct generator *gen, const struct stmt *loop, struct timer timer);
/* Whether the loop's step moves a counter toward the bound that its condition sets. */
bool steps_toward_bound(const struct stmt *loop);
void emit_empty_function_delay(struct generator *gen);

/* debug.c; all do nothing unless the options ask for it */

void debug_begin(struct generator *gen);
void debug_end(struct generator *gen);
void debug_enter_function(struct generator *gen);
void debug_enter_block(struct generator *gen, const struct stmt *block);
void debug_set_location(struct generator *gen, struct location where);
/* Describes `symbol` on its global, function or alloca. */
void debug_describe(struct generator *gen, const struct symbol *symbol, LLVMValueRef holder);

#endif
