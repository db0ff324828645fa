/* Machine code. An instruction is one of the chip's, with an operand that says which word is meant
 * but not yet how to reach it. The passes after selection settle that step by step. */
#ifndef CODEGEN_INSN_H
#define CODEGEN_INSN_H

#include "node.h"

/* Instructions that stand for others until some decision is made. */
enum pseudo_op {
  /* On two words, in whichever order is cheaper to address. */
  PSEUDO_LOAD_LONG = ISA_OP_COUNT,
  PSEUDO_STORE_LONG,
  PSEUDO_STORE_PRODUCT,
  PSEUDO_ADD_LONG,
  PSEUDO_SUB_LONG,
  /* The value in `reg` grows by `constant`; the register itself catches up when it is next used. */
  PSEUDO_STEP,
  /* The same by AR0. */
  PSEUDO_STRIDE,
  /* Stores the address `destination`, which is in the frame, to `operand`. */
  PSEUDO_STORE_ADDRESS,
  /* AR1 moves by `constant`. */
  PSEUDO_ADJUST_STACK,
  /* No code, but AR1 must have reached `stack_offset`. */
  PSEUDO_RESERVE,
  /* Marks the place of the epilogue. */
  PSEUDO_LEAVE,
  /* Points `reg` into TI's frame: LAR and MAR *0+. */
  PSEUDO_POINT_INTO_FRAME,
  /* Counts the register of `operand` down past 0, at `constant` cycles a turn. */
  PSEUDO_SPIN,
  /* `text`, as it stands. */
  PSEUDO_ASM,
  INSN_OP_COUNT
};

enum operand_kind {
  OPERAND_NONE,
  OPERAND_CONSTANT,      /* the value `symbol` + `offset` */
  OPERAND_FRAME_ADDRESS, /* the value &`variable` + `offset` */
  OPERAND_DIRECT,        /* the word at `symbol` + `offset` */
  OPERAND_VARIABLE,      /* word `offset` of `variable` */
  OPERAND_REGISTER,      /* the word at the value in `reg` + `offset` */
  OPERAND_STACK,         /* the word at AR1: free for a moment, or pushed by `update` */
  OPERAND_ANY_REGISTER,  /* "*" in an instruction that uses no register */
};

struct operand {
  enum operand_kind kind;
  int32_t offset;
  struct symbol *symbol;
  struct variable *variable;
  struct symbol *object;     /* that an indirect operand is known to lie in */
  const GPtrArray *pointees; /* or else the symbols of which it lies in one; or NULL */
  int8_t reg;
  enum isa_update update;
  unsigned volatile_order; /* nonzero if volatile: rises with the order of the source */
};

/* What an instruction needs of SXM or OVM. */
enum need { NEED_NOTHING, NEED_CLEAR, NEED_SET };

enum { WALK_UNKNOWN = INT32_MAX };

struct insn {
  unsigned op; /* enum isa_op or enum pseudo_op */
  struct operand operand, destination;
  struct constant constant;
  uint8_t shift;
  uint16_t condition;
  int8_t reg;      /* of LAR and SAR */
  int8_t next_arp; /* or NO_REGISTER */
  /* SAR stores the value in `reg` plus this; after LAR, that value is what was loaded plus this. */
  int32_t reg_offset;
  int32_t walk; /* how far a repeated instruction moves its register */
  enum need sxm;
  bool saturates, cannot_overflow;
  bool is_fixed;              /* no pass may drop it or change its update */
  bool is_helper;             /* a call that keeps the address registers and DP */
  bool reads_accumulator;     /* a call or return that passes a value */
  int32_t stack_offset;       /* of AR1 at a call or return, in a short frame */
  uint8_t popped_words;       /* by a helper */
  uint8_t argument_registers; /* of a call */

  struct insn *stored_by; /* the SPLK that is the only store to the word that it reads */
  unsigned reader_count;  /* of such an SPLK */

  struct block *target;   /* of a branch within the function, once blocks are laid out */
  GArray *cases;          /* of BACC */
  const struct way *ways; /* of a conditional one, by then: if it is taken, and if not */
  const char *text;
  struct source_line line;
  unsigned position;   /* see liveness.h */
  uint32_t live_after; /* likewise */
  struct block *block;
  struct insn *prev, *next;
};

/* Where new instructions go: before `before`, or at the end of `block`. Without a block they go to
 * `drafts`, or are only priced. */
struct cursor {
  struct function *fn;
  struct block *block;
  struct insn *before;
  struct source_line line;
  GArray *drafts;
  double frequency;     /* of the code, where that decides between sequences */
  double words, cycles; /* of all that went through */
  struct insn scrap;
};

/* insn.c */
/* Before `insn`, or before the RPT that repeats it. */
struct cursor cursor_before(struct function *fn, struct insn *insn);
struct cursor cursor_after(struct function *fn, struct insn *insn);
struct cursor cursor_at_start(struct function *fn, struct block *block);
/* Before the branch that ends `block`, if any. */
struct cursor cursor_at_end(struct function *fn, struct block *block);
struct insn *emit(struct cursor *at, unsigned op);
struct insn *emit_on(struct cursor *at, unsigned op, struct operand operand);
struct insn *emit_number(struct cursor *at, unsigned op, int32_t value);
struct insn *emit_like(struct cursor *at, const struct insn *model);
struct insn *emit_call_to(struct cursor *at, struct symbol *callee);
/* LAR or SAR. */
struct insn *emit_register(struct cursor *at, unsigned op, int reg, struct operand operand);
void insn_remove(struct insn *insn);
void insn_move(struct insn *insn, struct cursor *to);
bool insn_equal(const struct insn *a, const struct insn *b);

/* effects.c */
const char *insn_name(unsigned op);
unsigned op_words(unsigned op);
unsigned op_cycles(unsigned op);
unsigned block_words(const struct block *block);
/* The number of words at its operand that it reads or writes. */
unsigned insn_access_words(const struct insn *insn);
/* Sets of enum isa_resource. ISA_RES_MEM stands for the operand. */
uint32_t insn_reads(const struct insn *insn);
uint32_t insn_writes(const struct insn *insn);
/* Sets of address registers. */
unsigned insn_registers_read(const struct insn *insn);
unsigned insn_registers_written(const struct insn *insn);
/* It runs code that we do not see here: a call, a tail call or opaque assembly. */
bool insn_is_call(const struct insn *insn);
struct call_effects insn_call_effects(const struct insn *insn);
bool insn_is_branch(const struct insn *insn);
bool insn_is_repeated(const struct insn *insn);
/* It moves AR1, or uses the word there. */
bool insn_uses_stack(const struct insn *insn);
uint16_t inverse_condition(uint16_t condition);

struct operand number_operand(int32_t value);
struct operand direct_operand(struct symbol *symbol, int32_t offset);
struct operand variable_operand(struct variable *variable);
struct operand register_operand(int reg, int32_t offset);
struct operand stack_operand(enum isa_update update);
/* The word `words` further on; for a push, the next push. */
struct operand operand_plus(struct operand operand, int32_t words);
bool operand_equal(const struct operand *a, const struct operand *b);
bool operands_may_overlap(const struct operand *a, unsigned a_words, const struct operand *b,
                          unsigned b_words);
/* The register that an indirect operand goes through, or NO_REGISTER. */
int operand_register(const struct operand *operand);

/* A variable that holds a value, whose every use is in sight. */
static inline bool is_temporary(const struct operand *operand) {
  return operand->kind == OPERAND_VARIABLE && !operand->variable->is_object;
}

/* sequences.c: the shortest code for operations with a constant. */
void emit_load_constant(struct cursor *at, int32_t value);
void emit_add_constant(struct cursor *at, int32_t value);
/* These two leave the high half of ACC undefined. */
void emit_load_word_constant(struct cursor *at, struct constant constant);
void emit_add_word_constant(struct cursor *at, struct constant constant);
/* One SUB, so that C tells of the borrow. `value` must pass is_one_operand(). */
void emit_compare_constant(struct cursor *at, uint32_t value);
bool is_one_operand(uint32_t value);
void emit_and_constant(struct cursor *at, uint32_t value);
/* `op` is ISA_OR_IMM or ISA_XOR_IMM. */
void emit_logic_constant(struct cursor *at, enum isa_op op, uint32_t value);
/* `op` is ISA_SFL or ISA_SFR. */
void emit_shift(struct cursor *at, enum isa_op op, unsigned count, enum need sxm);
void emit_load_register(struct cursor *at, int reg, struct constant constant);
/* Moves `reg` by `distance`, with MAR, ADRK or SBRK. */
void emit_advance(struct cursor *at, int reg, int distance);

/* Replaces a pseudo-instruction on two words by the chip's two. */
void split_pair(struct function *fn, struct insn *pair, bool starts_high);

/* print.c */
void constant_print(GString *out, struct constant constant);
void function_print(const struct function *fn, const char *title, FILE *stream);

#endif
