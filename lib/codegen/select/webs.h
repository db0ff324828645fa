/* The values that pass from block to block, and where they are as they do. */
#ifndef CODEGEN_WEBS_H
#define CODEGEN_WEBS_H

#include "grammar.h"

/* SSA values that phis join and that are never live at the same border. They share one place. */
struct web {
  unsigned id, words;
  struct variable *variable; /* its place in memory, */
  struct node *home;         /* or the load or store at whose address it stays */
  struct node *parameter;    /* that is among its values, or NULL */
  bool is_counter;           /* COUNT changes it in place, so it is never in two places */
  GArray *borders;           /* the indexes of those at which it is live, ascending */
  GPtrArray *users;          /* the blocks that define or use it */
};

/* What ACC holds at a border. */
struct label {
  struct web *web; /* or NULL */
  enum place place;
  bool is_only_copy; /* the web's variable does not hold it */
};

/* The registers that webs are given: the address registers, then T. */
enum { T_REGISTER = ISA_AR_COUNT, REGISTER_COUNT };

/* The edges out of a block that branches, or into one that joins. Critical edges have blocks of
 * their own, so no edge is in two borders. A live web is in memory unless the border says not. */
struct border {
  unsigned index;
  GPtrArray *before, *after; /* the blocks that end there, and those that start there */
  struct web *registers[REGISTER_COUNT];
  unsigned only_copies; /* the registers whose webs are not in memory too */
  GArray *labels;       /* to choose from; the first is empty */
  unsigned chosen;
};

enum { MAX_EFFORT_LEVEL = 3 };

struct selector {
  struct function *fn;
  const struct grammar *grammar;
  struct arena *arena;
  GPtrArray *webs, *borders;
  struct web **web_of;           /* by node; NULL for one that is used only in its block */
  struct border **entry, **exit; /* by block; a block without successors has no exit */
  unsigned usable_registers;
  unsigned used_registers; /* that cost nothing more to use */
  unsigned effort;         /* from 0, for code that is not optimized, to MAX_EFFORT_LEVEL */
  /* Scratch: for dag.c, by node and by web; for the search. */
  struct item **node_items, **web_items;
  GArray *drafts;
};

/* webs.c */
void find_webs(struct selector *s);
bool is_live_at_border(const struct web *web, const struct border *border);
/* The register that holds `web` there, an address register by preference; or NO_REGISTER. */
int register_at(const struct border *border, const struct web *web);
/* Whether its variable holds a live web there, ACC aside. */
bool is_in_memory_at(const struct border *border, const struct web *web);
/* What must be at hand to reach the home of a web: a leaf, or a value from which it is a constant
 * distance. */
struct node *base_of_home(struct node *access);

/* registers.c */
void assign_registers(struct selector *s);
/* What it costs the function to use a register at all. */
double cost_of_opening(const struct function *fn, int reg);

/* labels.c */
void choose_labels(struct selector *s);

static inline struct label chosen_label(const struct border *border) {
  return g_array_index(border->labels, struct label, border->chosen);
}

#endif
