/* Instruction selection covers trees of nodes with the rules of rules.def at least cost, by dynamic
 * programming as in Fraser, Hanson and Proebsting, "Engineering a Simple, Efficient Code-Generator
 * Generator". A tree's root is a node with an effect, or whose value goes into a variable. */
#ifndef CODEGEN_SELECT_H
#define CODEGEN_SELECT_H

#include "passes.h"

/* name, words (0: either, or none), when it is computed */
/* clang-format off */
#define PLACES(X)                                                                                  \
  X(stmt, 0, IN_ACC)    X(acc, 2, IN_ACC)    X(low, 1, IN_ACC)    X(high, 1, IN_ACC)               \
  X(sext, 1, IN_ACC)    X(zext, 1, IN_ACC)   X(test, 1, IN_ACC)   X(flag, 1, IN_ACC)               \
  X(p, 2, BESIDE_ACC)   X(t, 1, BESIDE_ACC)  X(push, 0, BEFORE_ACC)                                \
  X(mem, 1, AHEAD)      X(slot, 1, AHEAD)    X(mem32, 2, AHEAD)   X(slot32, 2, AHEAD)              \
  X(ptr, 1, AHEAD)      X(at, 1, AHEAD)      X(word, 1, ON_REQUEST) X(long, 2, ON_REQUEST)
/* clang-format on */

enum place {
#define X(name, words, timing) PLACE_##name,
  PLACES(X)
#undef X
      PLACE_COUNT
};

/* With one accumulator, whatever goes through it to memory must be done before all else. */
enum timing { AHEAD, BEFORE_ACC, IN_ACC, BESIDE_ACC, ON_REQUEST };

struct place_info {
  const char *name;
  uint8_t words;
  enum timing timing;
};

extern const struct place_info place_infos[PLACE_COUNT];

enum { MAX_LEAVES = 3, MAX_STEPS = 6, MAX_STEP_ARGUMENTS = 3 };

struct tree {
  struct node *node;
  bool is_value;   /* the root of another tree */
  bool is_at_hand; /* and likely still in ACC */
  struct tree *kids[2];
  float costs[PLACE_COUNT];
  const struct rule *rules[PLACE_COUNT];
  struct operand operand; /* once it is in memory */
};

struct pattern {
  enum { PATTERN_OP, PATTERN_PLACE, PATTERN_VALUE, PATTERN_LEAF, PATTERN_RANGE } kind;
  unsigned what; /* the operation or place */
  bool (*is_leaf)(const struct node *node), (*holds)(const struct node *node);
  uint32_t first, last;
  bool is_literal; /* a number that the code has no use for */
  struct pattern *kids[2];
};

struct argument {
  enum { FROM_NUMBER, FROM_LEAF, FROM_TEMPORARY, FROM_DESTINATION, FROM_STACK, FROM_PUSH } source;
  enum { WHOLE, PART_LO, PART_HI, PART_UNSIGNED, PART_UP, PART_BIT } part;
  unsigned index;
  int sign, bias; /* of a number: sign * value + bias */
};

struct step {
  const struct macro *macro; /* or NULL */
  enum isa_op op;
  enum need sxm;
  uint8_t form;
  bool saturates;
  unsigned argument_count;
  struct argument arguments[MAX_STEP_ARGUMENTS];
};

struct rule {
  enum place place;
  struct pattern *pattern;
  unsigned step_count;
  struct step steps[MAX_STEPS];
  bool has_fixed_cost;
  double words, cycles; /* if so */
};

struct grammar {
  GPtrArray *by_op[OP_KINDS]; /* rules whose pattern starts with an operation */
  GPtrArray *leaves, *chains; /* or is a leaf, or is only another place */
};

/* The leaves of a pattern on a tree. */
struct match {
  unsigned count;
  struct binding {
    struct tree *tree;
    const struct pattern *pattern;
  } leaves[MAX_LEAVES + 1];
};

/* A rule at work. */
struct expansion {
  struct selector *selector;
  struct cursor *at;
  struct tree *tree;
  struct binding operands[MAX_LEAVES];
  struct operand destination, temporaries[3], result;
  const struct step *step;
};

struct macro {
  const char *name;
  void (*expand)(struct expansion *e, const struct operand *arguments);
  bool depends_on_numbers;
};

struct selector {
  struct function *fn;
  const struct grammar *grammar;
  struct arena *arena;
  struct cursor at;
  /* By node. */
  bool *is_root;
  struct variable **variables;
  uint8_t *wanted_forms;
  unsigned *volatile_orders;
  struct node *latest;         /* the root before this one */
  struct node *latest_address; /* where that has stored ACC, if it is a store */
  uint16_t condition;          /* that the last test leaves if it holds */
};

/* grammar.c */
const struct grammar *grammar_of(struct module *module);

/* templates.c */
const struct macro *find_macro(const char *name);
/* Emits the rule's code, or prices it. Returns the operand that it says the value is at. */
struct operand expand_rule(struct selector *s, struct cursor *at, const struct rule *rule,
                           struct tree *tree, const struct match *match,
                           struct operand destination);

/* cover.c */
/* The tree that computes `node`, with the cheapest rule for each place. */
struct tree *cover(struct selector *s, struct node *node, bool is_top);
/* Emits the code that leaves the tree's value in `place`; for `word` and `long`, at `destination`.
 */
struct operand reduce(struct selector *s, struct tree *tree, enum place place,
                      struct operand destination);
/* The same, once all that it needs in memory is there. */
struct operand reduce_prepared(struct selector *s, struct tree *tree, enum place place,
                               struct operand destination);
struct operand leaf_operand(struct selector *s, struct node *node);
struct variable *variable_of(struct selector *s, struct node *node);

/* roots.c */
void find_roots(struct selector *s);

/* statements.c */
struct operand select_into(struct selector *s, struct node *node, enum place place);
void select_store(struct selector *s, struct node *node, struct operand destination);
/* Leaves a word or long in ACC. */
void select_accumulator(struct selector *s, struct node *node, enum form form);
/* Stores what a call or a repeated instruction has left in ACC, if it is used. */
void store_result(struct selector *s, struct node *node, enum form form);

/* calls.c */
void select_call(struct selector *s, struct node *call);
bool is_tail_call(const struct function *fn, struct node *call);

/* repeats.c */
void select_repeat(struct selector *s, struct node *node);
void select_spin(struct selector *s, struct node *node);

/* phis.c */
void select_phi_moves(struct selector *s, struct block *from);

#endif
