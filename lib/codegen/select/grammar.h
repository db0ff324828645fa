/* The rules of rules.def, as data. */
#ifndef CODEGEN_GRAMMAR_H
#define CODEGEN_GRAMMAR_H

#include "passes.h"

/* Where a value can be: name, words (0: either), kind. */
/* clang-format off */
#define PLACES(X)                                                                                  \
  X(acc, 2, IN_ACC)        X(low, 1, IN_ACC)         X(high, 1, IN_ACC)    X(top, 1, IN_ACC)       \
  X(sext, 1, IN_ACC)       X(zext, 1, IN_ACC)        X(test, 1, CONDITION) X(flag, 1, CONDITION)   \
  X(p, 2, BESIDE_ACC)      X(t, 1, BESIDE_ACC)       X(lsb, 0, BESIDE_ACC) X(msb, 0, BESIDE_ACC)   \
  X(mem, 1, OPERAND)       X(slot, 1, OPERAND)       X(mem32, 2, OPERAND)  X(slot32, 2, OPERAND)   \
  X(ar, 1, OPERAND)        X(word, 1, STORED)        X(long, 2, STORED)    X(push, 0, PUSHED)
/* clang-format on */

enum place {
#define X(name, words, kind) PLACE_##name,
  PLACES(X)
#undef X
      PLACE_COUNT,
  PLACE_NONE = PLACE_COUNT
};

/* In the order in which the leaves of a rule are computed: with one accumulator, whatever goes
 * through it to memory must come first. */
enum place_kind { OPERAND, PUSHED, IN_ACC, CONDITION, BESIDE_ACC, STORED };

struct place_info {
  const char *name;
  uint8_t words;
  enum place_kind kind;
};

extern const struct place_info place_infos[PLACE_COUNT];

static inline enum place_kind kind_of(enum place place) {
  return place_infos[place].kind;
}

enum { MAX_LEAVES = 3, MAX_STEPS = 6, MAX_STEP_ARGUMENTS = 3 };

struct pattern {
  enum { PATTERN_OP, PATTERN_PLACE, PATTERN_LEAF, PATTERN_RANGE } kind;
  unsigned what; /* the operation or place */
  bool (*is_leaf)(const struct node *node), (*holds)(const struct node *node);
  uint32_t first, last;
  bool is_literal; /* a number that the code has no use for */
  struct pattern *kids[2];
};

struct argument {
  enum { FROM_NUMBER, FROM_LEAF, FROM_TEMPORARY, FROM_DESTINATION, FROM_STACK } source;
  enum { WHOLE, PART_LO, PART_HI, PART_UNSIGNED, PART_UP, PART_BIT } part;
  unsigned index;
  int sign, bias; /* of a number: sign * value + bias */
};

struct step {
  const struct macro *macro; /* or NULL */
  enum isa_op op;
  enum need sxm;
  bool saturates;
  unsigned argument_count;
  struct argument arguments[MAX_STEP_ARGUMENTS];
};

struct rule {
  enum place place;
  struct pattern *pattern;
  unsigned step_count;
  struct step steps[MAX_STEPS];
  enum place carry; /* lsb or msb, if C is left with that bit of the leaf in ACC; or PLACE_NONE */
  bool has_fixed_cost;
  double words, cycles; /* if so */
};

struct grammar {
  GPtrArray *by_op[OP_KINDS]; /* rules whose pattern starts with an operation */
  GPtrArray *leaves, *chains; /* or is a leaf, or is only another place */
};

/* A rule at work. */
struct expansion {
  struct cursor *at;
  const struct node *node;               /* that the pattern starts at */
  const struct node *leaves[MAX_LEAVES]; /* $1 and so on */
  struct operand operands[MAX_LEAVES];   /* where each is */
  struct operand destination, temporaries[2];
  const struct step *step;
  uint16_t condition;     /* that a test leaves if it holds; on entry, that of a leaf that is one */
  struct operand counter; /* the register, if the test is BANZ's */
};

struct macro {
  const char *name;
  void (*expand)(struct expansion *e, const struct operand *arguments);
  bool depends_on_numbers;
};

/* grammar.c */
const struct grammar *grammar_of(struct module *module);

/* templates.c */
const struct macro *find_macro(const char *name);
/* Emits the rule's code, or prices it. */
void expand_rule(struct expansion *e, const struct rule *rule);
/* What a step needs of SXM on these leaves. */
enum need step_need(const struct step *step, const struct node *const *leaves);
/* A leaf node as an operand. */
struct operand leaf_operand(const struct node *leaf);

#endif
