/* A block as the search sees it: the roots that it must carry out, in any order that their
 * dependences allow, and the values that they need, which are computed on demand. */
#ifndef CODEGEN_DAG_H
#define CODEGEN_DAG_H

#include "webs.h"

/* shape/cut.c keeps blocks small enough. */
enum { MAX_ROOTS = 128 };
typedef unsigned __int128 root_set;

/* A place in memory that holds a value once the roots `after` are done, and until one of `until`
 * is. There are two of those sets, for the two words of a long. */
struct cell {
  struct item *address;   /* or NULL, */
  struct operand operand; /* for a variable */
  root_set after, until[2];
  struct node *access; /* that names the address */
  struct cell *next;
};

/* A rule that fits an item. */
struct match {
  const struct rule *rule;
  float cost; /* of its own code */
  enum need sxm;
  unsigned leaf_count;
  struct leaf {
    struct item *item;
    enum place place; /* PLACE_NONE for a constant */
  } leaves[MAX_LEAVES];
};

/* The cheapest way to get an item to a place, from the state that the search is in. */
struct choice {
  float cost;
  uint8_t traits;                        /* of enum choice_trait */
  uint8_t first_volatile, last_volatile; /* that it reads: 1 + the index of a root, or 0 */
  const struct match *match;             /* NULL if it is there already, or is an operand */
};

enum choice_trait {
  TAKES_ACC = 1 << 0, /* as it stands */
  CHANGES_ACC = 1 << 1,
  IS_UNREADY = 1 << 2, /* something must first be put in memory */
};

struct item {
  unsigned index;
  struct node *node;
  enum op op; /* the node's, or OP_PHI for a value that comes from another block */
  struct item *kids[2];
  struct cell *own_cell; /* that it is loaded from, or comes in; or NULL */
  struct cell *cells;    /* all, that one first */
  struct root *producer; /* if it is the result of a root */
  struct web *web;       /* that it comes in as, or NULL */
  root_set after;        /* what must be done before it can be computed */
  root_set users;        /* the roots that depend on it */
  unsigned use_count, last_use;
  unsigned wanted_places; /* in ACC, by its users */
  bool is_condition;
  unsigned match_count, first_chain;
  struct match *matches;

  /* The search's own. */
  bool feeds_exit, may_be_in_register;
  unsigned stamp, walk_stamp, walk_result, visit_stamp;
  struct choice choices[PLACE_COUNT];
  struct source {
    const struct cell *cell; /* NULL for the temporary */
    struct item *holder;     /* itself, or the long that it is a half of; NULL if it is nowhere */
  } source;
  struct item *base; /* what the address register for it holds, */
  int base_offset;   /* and how far from that it is */
  float base_cost, usual_cost;
  bool is_stepped; /* it is a STRIDE of the register that has its kid */
  struct variable *temporary;
  struct insn *spill; /* the store to that */
};

enum root_kind {
  ROOT_NODE,         /* an effect, or the terminator */
  ROOT_SET_VARIABLE, /* for a web that leaves the block */
  ROOT_SET_REGISTER,
};

struct root {
  unsigned index;
  root_set bit, after;
  enum root_kind kind;
  struct node *node;
  unsigned position; /* in the order of the source */
  struct source_line line;
  unsigned operand_count;
  struct item **operands, *result;
  struct web *web;
  unsigned half; /* of the web's variable, where the operand starts */
  int reg;
  bool is_copy_back; /* needed only if ACC brings in the only copy of the web */
  bool may_fold;     /* a volatile load that its one user may do */
  unsigned clobbered_registers;
  GPtrArray *victims; /* the items whose cells it overwrites; NULL if there are none */
  float usual_cost;
};

struct dag {
  struct selector *s;
  struct arena *arena;
  struct block *block;
  struct border *entry, *exit;
  GPtrArray *items;                           /* each after its kids */
  struct root *roots[MAX_ROOTS], *terminator; /* by index */
  unsigned root_count;
  struct root *order[MAX_ROOTS]; /* by position */
  struct item *entry_registers[REGISTER_COUNT], *exit_registers[REGISTER_COUNT];
  struct item **entry_labels, **exit_labels; /* by the labels of the borders; NULL if undefined */
  bool has_folds;
  float word_cost, cycle_cost;
};

/* dag.c: for the borders as they now are. */
struct dag *dag_new(struct selector *s, struct block *block);
void dag_free(struct dag *dag);
typedef struct dag dag;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dag, dag_free)

/* dependences.c */
void find_dependences(struct dag *dag);

/* match.c */
void find_matches(struct dag *dag, struct item *item);

static inline float price(const struct dag *dag, double words, double cycles) {
  return (float)(words * dag->word_cost + cycles * dag->cycle_cost);
}

static inline unsigned words_of(const struct item *item) {
  return item->node->words;
}

static inline bool is_leaf(const struct item *item) {
  return item->op != OP_PHI && !item->node->block;
}

/* The value that a root writes to memory, if that is all that it does. */
static inline struct item *stored_item(const struct root *root) {
  bool stores = root->kind == ROOT_SET_VARIABLE ||
                (root->node && (root->node->op == OP_STORE || root->node->op == OP_PASS));
  return stores ? root->operands[root->operand_count - 1] : NULL;
}

static inline bool is_half(const struct item *item) {
  return item->op == OP_LO || item->op == OP_HI;
}

#endif
