/* What the parts of the solver share. solve.c gives the plan. */
#ifndef C2XX_SPM_SOLVER_H
#define C2XX_SPM_SOLVER_H

#include "c2xx/spm.h"

/* The pick of an object that has not been given a choice. */
enum { UNPICKED = UINT8_MAX };

enum { ALL_MEMORIES = -1 };

static inline bool in_set(uint32_t set, unsigned choice) {
  return choice != UNPICKED && (set >> choice & 1);
}

/* A placement under construction, which keeps count of its words and its gain. */
struct draft {
  const struct spm_problem *problem;
  uint8_t *picks;
  int64_t gain;
  int64_t *gains;  /* of each choice, less its conflicts with the other objects' picks */
  int *used_words; /* [ALL_MEMORIES, then each memory][phase] */
  unsigned *first_conflict, *conflicts; /* each object's conflicts, as one list */
};

/* Starts with every object at home, or unpicked if it has no home. */
struct draft *draft_new(const struct spm_problem *problem);
struct draft *draft_copy(const struct draft *draft);
void draft_free(struct draft *draft);
void draft_pick(struct draft *draft, unsigned object, unsigned choice);
void draft_load(struct draft *draft, const uint8_t *picks);
/* Loads `other` if it is valid, and better than the draft or that is not. Frees it. */
void draft_keep_better(struct draft *draft, struct draft *other);
/* The object's choice of SPM_HOME, or UNPICKED. */
unsigned draft_home(const struct draft *draft, unsigned object);
/* What it would gain to change the object's pick. */
int64_t draft_change(const struct draft *draft, unsigned object, unsigned choice);
/* The words that can still be added; negative if there are too many. */
int draft_room(const struct draft *draft, int memory, unsigned phase);
/* Changes the pick if there is room. */
bool draft_try(struct draft *draft, unsigned object, unsigned choice);
/* Whether every object has a pick, and all fit. */
bool draft_is_valid(const struct draft *draft);

struct knapsack_item {
  unsigned object, choice, size_words;
  double profit; /* positive */
  bool is_taken;
};

/* Takes the items of the greatest profit that fit, and returns that profit. */
double knapsack_solve(GArray *items, unsigned capacity_words);
/* The profit for each word of the first item that does not fit in order of that, or 0.
 * Leaves `items` in disorder. */
double knapsack_word_price(GArray *items, unsigned capacity_words);

struct dual;

/* heuristics.c: each adds to the draft. */
void fill_required(struct draft *draft);
void fill_first_fit(struct draft *draft);
void fill_greedily(struct draft *draft);
void fill_phases_first(struct draft *draft);
void fill_by_regret(struct draft *draft, const struct dual *dual);
void improve_by_knapsacks(struct draft *draft);

/* A limit on the words in one memory, or in all, during one phase. */
struct limit {
  int memory;
  double words, price;
  uint32_t *choices; /* for each object, those that count against it */
};

/* Prices for the limits and tolls for the conflicts, which give a bound (see dual.c). */
struct dual {
  const struct spm_problem *problem;
  struct limit *limits;
  unsigned limit_count;
  double *tolls;
  uint32_t *allowed; /* for each object, the set of choices under consideration; never empty */
  double *values;    /* of each choice: its gain less prices and tolls */
  double constant;
};

/* Allows all choices that are not too large by themselves. */
struct dual *dual_new(const struct spm_problem *problem);
void dual_free(struct dual *dual);
void dual_set_price(struct dual *dual, struct limit *limit, double price);
/* `index` is that of a conflict. */
void dual_set_toll(struct dual *dual, unsigned index, double toll);
void dual_adjust_toll(struct dual *dual, unsigned index);
/* Finds good prices and tolls by itself. */
void dual_descend(struct dual *dual);
/* No placement of allowed choices gains more than the bound less the regrets of its choices. */
double dual_bound(const struct dual *dual);
double dual_regret(const struct dual *dual, unsigned object, unsigned choice);
/* A lower bound than dual_bound, at more cost; it stops once it is below `enough`. */
double dual_tight_bound(struct dual *dual, double enough);
/* Disallows the choices of a greater regret than `gap`. */
void dual_narrow(struct dual *dual, double gap);

/* The linear program over the choices that the dual allows when it is made. */
struct model;

struct model *model_new(struct dual *dual);
void model_free(struct model *model);

enum model_status { MODEL_SOLVED, MODEL_INFEASIBLE, MODEL_FAILED };

/* Solves it for the choices allowed now, gives the dual its prices and tolls, and takes what that
 * cost from `work`. Once that has run out, lp_solve's state allows no further call. */
enum model_status model_solve(struct model *model, int64_t *work);
/* How much of a choice the solution takes, from 0 to 1. */
double model_share(const struct model *model, unsigned object, unsigned choice);

/* Improves the draft by branch and bound among the choices that the dual allows, until `work` is
 * spent, and while the gap is wide `spare_work` too. Returns a bound on the placements of these
 * choices that are better than the draft. */
double search_tree(struct draft *best, struct dual *dual, int64_t work, int64_t spare_work);

#endif
