/* Code in SSA form, on values of one word or two. A float is two words of bits, a pointer one word,
 * and a truth value a word that is 0 or 1. */
#ifndef CODEGEN_NODE_H
#define CODEGEN_NODE_H

#include "program.h"

enum op_trait {
  COMMUTES = 1 << 0,
  COMPARES = 1 << 1,
  READS_MEMORY = 1 << 2,
  WRITES_MEMORY = 1 << 3,
  HAS_EFFECT = 1 << 4, /* stays though its value is unused */
  IS_ORDERED = 1 << 5, /* like a volatile access */
  TERMINATES = 1 << 6,
  REPEATS = 1 << 7, /* becomes RPT and one instruction */
  IS_RUN = REPEATS | WRITES_MEMORY | HAS_EFFECT,
  IS_BARRIER = READS_MEMORY | WRITES_MEMORY | HAS_EFFECT | IS_ORDERED,
};

enum op {
#define OP(name, words, traits) OP_##name,
#include "node.def"
#undef OP
  OP_KINDS
};

enum { LIKE_ARGUMENT = 3 };

struct op_info {
  const char *name;
  uint8_t words; /* of the result; LIKE_ARGUMENT: of the first argument */
  uint8_t traits;
};

extern const struct op_info op_infos[OP_KINDS];

enum wrap { NO_SIGNED_WRAP = 1, NO_UNSIGNED_WRAP = 2 };

/* What is known of a value. */
struct facts {
  int32_t min, max; /* as a signed number */
  uint32_t zeros;
  uint8_t wrap; /* of enum wrap */
};

/* How ACC holds an argument or a result. A word is in the low half. */
enum form { FORM_NONE, FORM_LOW, FORM_SEXT, FORM_ZEXT, FORM_LONG };

struct switch_case {
  uint32_t value;
  struct block *target;
  const struct tally *tallies; /* of a TABLE */
};

struct node {
  enum op op;
  uint8_t words;
  uint8_t promised_wrap; /* by the source language; of a ZEXT: that its word is not negative */
  bool is_volatile;
  bool is_pointer;  /* memory is accessed at it, or near */
  bool is_measured; /* of an `origin`: see mark_measured() */
  unsigned id;
  unsigned uses; /* by nodes that are themselves used */
  unsigned argument_count;
  struct node **arguments; /* read them through arg() */
  uint32_t value;
  unsigned pushed_words; /* of a CALL, once its arguments are PASS nodes */
  struct symbol *symbol;
  struct variable *variable;
  const char *text;
  GArray *cases;          /* of struct switch_case, in ascending order */
  const struct way *ways; /* of a SELECT: for true and for false; or NULL */
  struct facts facts;
  const struct facts *bounds; /* of a counter, from its loop; of a load or parameter, from opt */
  const GPtrArray *pointees;  /* of a PARAMETER: all symbols that it can point into; or NULL */
  struct source_line line;
  struct node *origin; /* of a SYMBOL or FRAME: the same without `value` */
  struct node *replacement;
  struct block *block; /* NULL for a leaf: CONST, SYMBOL, FRAME, UNDEFINED */
  struct node *prev, *next;
};

/* The `value` of a SELECT; and of a MIN or MAX, whose first operand counts as true. */
enum { SELECT_USUALLY_TRUE = 1, SELECT_USUALLY_FALSE };

/* The `value` of a CALL. */
enum call_flag {
  CALL_MAY_JUMP = 1,      /* the callee uses nothing in our frame */
  CALL_EXTENDS_ALIKE = 2, /* its result is as signed as ours */
  CALL_JUMPS = 4,         /* it ends the function, and so needs no return */
};

/* The `value` of a REDUCE: how each word, walking up or down, is added to the sum. */
enum reduction {
  REDUCE_SIGNED,
  REDUCE_UNSIGNED,
  REDUCE_SQUARES,
  REDUCE_PRODUCTS,
  REDUCE_PRODUCTS_AND_DELAY,
  REDUCE_KIND = 7,
  REDUCE_DOWNWARDS = 8,
};

/* The `value` of an ASM. */
enum asm_kind {
  ASM_INERT,  /* changes nothing that the compiler keeps track of */
  ASM_OPAQUE, /* may do whatever a called function may */
};

/* Where new nodes go: before `before`, or at the end of `block`. */
struct builder {
  struct function *fn;
  struct block *block;
  struct node *before;
  struct source_line line;
};

/* ssa/node.c */
struct builder builder_at(struct function *fn, struct node *node);
struct builder builder_at_end(struct function *fn, struct block *block); /* before its terminator */
struct node *constant_node(struct function *fn, unsigned words, uint32_t value);
struct node *symbol_node(struct function *fn, struct symbol *symbol, int offset);
struct node *frame_node(struct function *fn, struct variable *object, int offset);
struct node *undefined_node(struct function *fn, unsigned words);
/* A node exactly as given. */
struct node *node_add(struct builder *b, enum op op, unsigned words, unsigned argument_count,
                      struct node *const *arguments);
#define NODE_ADD(b, op, words, ...)                                                                \
  node_add(b, op, words, sizeof((struct node *[]){__VA_ARGS__}) / sizeof(struct node *),           \
           (struct node *[]){__VA_ARGS__})
/* A node like `model`, on other arguments; NULL stands for the same. */
struct node *node_clone(struct builder *b, struct node *model, struct node *const *arguments);
/* A phi whose arguments are yet undefined. */
struct node *phi_new(struct function *fn, struct block *block, unsigned words);
struct node *resolve(struct node *node);
struct node *arg(struct node *node, unsigned index);
void set_arg(struct node *node, unsigned index, struct node *value);
void phi_remove_arg(struct node *phi, unsigned index);
void phi_append_arg(struct function *fn, struct node *phi, struct node *value);
/* Removes `node`. Its users see `replacement` from now on. */
void node_replace(struct node *node, struct node *replacement);
void node_remove(struct node *node);
void node_move(struct node *node, struct builder *to);
void node_make_volatile(struct node *node);
/* Moves `node` and all after it, with the successors, to a new block. */
struct block *block_split_before(struct function *fn, struct node *node);
void end_with_jump(struct function *fn, struct block *block, struct block *target);
void end_with_branch(struct builder *b, struct node *condition, struct block *if_true,
                     struct block *if_false);
/* Removes the nodes that no effect depends on. */
void nodes_sweep(struct function *fn);
bool node_is_pinned(const struct node *node);
/* Its value depends on its arguments alone. */
bool node_is_pure(const struct node *node);
/* Whether any of the blocks makes a call, or has asm() that may do what a call does. */
bool runs_unseen_code(const GPtrArray *blocks);
bool is_in_delay_loop(const struct block *block);
guint node_hash(gconstpointer key);
gboolean node_equal(gconstpointer a, gconstpointer b);

static inline bool has_trait(const struct node *node, unsigned traits) {
  return op_infos[node->op].traits & traits;
}

/* It is done where it stands. A STRIDE only has to stay in its loop. */
static inline bool is_effect(const struct node *node) {
  return has_trait(node, HAS_EFFECT) && node->op != OP_STRIDE;
}

static inline unsigned bits_of(const struct node *node) {
  return node->words * WORD_BITS;
}

static inline uint32_t mask_of_bits(unsigned bits) {
  return bits >= LONG_BITS ? UINT32_MAX : (1u << bits) - 1;
}

static inline uint32_t mask_of(const struct node *node) {
  return mask_of_bits(bits_of(node));
}

static inline int32_t signed_value(const struct node *node) {
  return node->words == 1 ? (int16_t)node->value : (int32_t)node->value;
}

static inline bool is_number(const struct node *node, uint32_t value) {
  return node->op == OP_CONST && node->value == (value & mask_of(node));
}

static inline bool is_link_constant(const struct node *node) {
  return node->op == OP_CONST || node->op == OP_SYMBOL;
}

static inline bool is_address(const struct node *node) {
  return node->op == OP_SYMBOL || node->op == OP_FRAME;
}

static inline bool is_extension(const struct node *node) {
  return node->op == OP_SEXT || node->op == OP_ZEXT;
}

static inline bool is_word_product(const struct node *node) {
  return node->op == OP_MULS || node->op == OP_MULU;
}

static inline bool is_division(const struct node *node) {
  return node->op == OP_DIV || node->op == OP_UDIV || node->op == OP_REM || node->op == OP_UREM;
}

static inline bool shifts_by_number(struct node *node, enum op op) {
  return node->op == op && arg(node, 1)->op == OP_CONST;
}

/* A word plus a number. */
static inline bool is_offset(struct node *node) {
  return node->op == OP_ADD && node->words == 1 && arg(node, 1)->op == OP_CONST;
}

/* Whether one ADRK or SBRK takes an address register that far. */
static inline bool is_near(uint32_t distance) {
  return ABS((int16_t)distance) <= MAX_SHORT;
}

static inline bool is_power_of_two(uint32_t value) {
  return value && !(value & (value - 1));
}

/* No more than the node at hand uses it, so that rewriting it copies no work. */
static inline bool is_single_use(const struct function *fn, const struct node *node) {
  return fn->uses_are_counted && node->uses <= 1;
}

/* ssa/build.c: each returns the simplest node that it finds for the value. */
struct node *build1(struct builder *b, enum op op, struct node *x);
struct node *build2(struct builder *b, enum op op, struct node *x, struct node *y);
/* With a constant of x's width; for a shift, a count. */
struct node *build_k(struct builder *b, enum op op, struct node *x, uint32_t k);
struct node *build_select(struct builder *b, struct node *condition, struct node *x,
                          struct node *y);
struct node *build_low(struct builder *b, struct node *x);
struct node *build_high(struct builder *b, struct node *x);
/* The long whose high half is `word`, above zeros. */
struct node *build_raised(struct builder *b, struct node *word);
/* A select that is expected to choose `x`. */
struct node *build_usually(struct builder *b, struct node *condition, struct node *x,
                           struct node *y);
struct node *build_not(struct builder *b, struct node *truth);
struct node *build_load(struct builder *b, unsigned words, struct node *address);
struct node *build_store(struct builder *b, struct node *address, struct node *value);
/* A runtime helper, with x in ACC and y, unless NULL, on the stack. */
struct node *build_helper(struct builder *b, const char *name, struct node *x, struct node *y);
enum op inverse_comparison(enum op op);

static inline bool is_inverted(enum op op) {
  return op == OP_NE || op == OP_GE || op == OP_UGE;
}

/* EQ, LT or ULT for its inverse; any other operation as it is. */
static inline enum op uninverted(enum op op) {
  return is_inverted(op) ? inverse_comparison(op) : op;
}

/* ssa/fold*.c: a simpler node with the same value, built at `b`, or NULL. */
struct node *fold(struct builder *b, struct node *node);
struct node *fold_numbers(struct function *fn, struct node *node);
struct node *fold_halves(struct builder *b, struct node *node);
struct node *fold_shift(struct builder *b, struct node *node);
struct node *fold_comparison(struct builder *b, struct node *node);
struct node *fold_unequal_bits(struct builder *b, struct node *x, struct node *y);
struct node *fold_select(struct builder *b, struct node *node);

/* ssa/facts.c */
struct facts facts_of(struct node *node); /* from those of its arguments */
void facts_analyze(struct function *fn);
uint32_t unsigned_max(const struct node *node);
bool fits_signed(const struct node *node, unsigned bits);
bool fits_unsigned(const struct node *node, unsigned bits);

/* Whether either operand of a comparison, less the other, is a long above the least. */
bool difference_fits(const struct node *comparison);

static inline bool is_nonnegative(const struct node *node) {
  return node->facts.min >= 0;
}

/* ssa/guards.c: in `block`, by facts or by the tests on the way there. `less` is LT or ULT. */
bool is_known_less(const struct block *block, enum op less, struct node *x, struct node *y);
bool is_known_nonnegative(const struct block *block, struct node *x);
struct facts facts_in(const struct block *block, struct node *x);

/* ssa/alias.c */
/* Whether `writer` may change the `words` words at `address`. */
bool may_clobber(struct node *writer, struct node *address, unsigned words);
/* The SYMBOL or FRAME leaf of the object that `address` points into, or NULL. */
struct node *object_of(struct node *address);
/* Those of the parameter that it is derived from, or NULL. */
const GPtrArray *pointees_of(struct node *address);
/* Says that `address` serves as a number, as in a difference of pointers. A sum that its object
 * takes part in may then point anywhere. */
void mark_measured(struct node *address);
bool are_distinct_objects(struct node *a, struct node *b);
bool is_next_word(struct node *address, struct node *next);

#endif
