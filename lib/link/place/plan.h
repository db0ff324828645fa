/* Plans: what goes where in fast memory, what that saves, and how it is carried out. */
#ifndef C2XX_LINK_PLACE_PLAN_H
#define C2XX_LINK_PLACE_PLAN_H

#include "c2xx/spm.h"
#include "counts.h"

enum { NO_ADDRESS = -1, MAX_PHASES = 8, MAX_AREAS = 12 };

/* Free words of fast memory, at consecutive addresses in one space or in both. */
struct area {
  const char *name;
  struct spot spot;
  int origins[2]; /* by enum space, or NO_ADDRESS */
  unsigned size_words;
};

/* A function, or a loop of one, with all that it calls. While it runs, it has the shared words to
 * itself. A loop overlays only code. */
struct phase {
  const char *name;
  struct place_item *entry; /* the function */
  unsigned start_words;     /* where it is entered */
  const bool *holds;        /* of a loop: which words of `entry` it has; else NULL */
  int arp;                  /* of a loop: at its start, or VARIES */
  double calls, loads;
  /* By whole item: */
  const bool *reaches; /* what it refers to, however indirectly */
  double *shares;      /* of code: the part of its work that it does in the phase */
  bool *is_inside;     /* code that runs in the phase alone */
  bool *may_overlay;
  bool *is_written; /* data that the phase may change */
  bool *is_used_outside;
};

/* Whether that word of a whole item runs in the phase alone. */
static inline bool phase_holds(const struct phase *phase, const struct place_item *item,
                               unsigned offset_words) {
  return phase->holds && item == phase->entry ? phase->holds[offset_words]
                                              : phase->is_inside[item->index];
}

static inline bool phase_may_overlay(const struct phase *phase, const struct place_item *item,
                                     unsigned offset_words) {
  return phase->holds && item == phase->entry ? phase->holds[offset_words]
                                              : phase->may_overlay[item->index];
}

/* An item in an area, all the time or during a phase. */
struct berth {
  struct place_item *item;
  const struct area *area;
  const struct phase *phase;
  unsigned offset_words;
  struct input_section *copy; /* of overlaid data, which keeps its home too */
};

/* One object of the solver's problem, and what its choices mean. */
struct candidate {
  struct place_item *item;
  const struct phase *phase;
};

struct plan {
  GPtrArray *items, *uses; /* the placer's, but with fragments in place of what is split */
  GPtrArray *areas, *phases, *candidates; /* numbered as in the problem, but phases from 0 */
  struct spm_problem *problem;
  struct spm_solution solution;
  GPtrArray *berths;
  int64_t bound;      /* of the problem before any room was set aside for padding */
  double unit;        /* gains in the problem, for one cycle or nanojoule */
  struct cost saving; /* with all overheads; exact once the plan has been applied */
  struct input_section *stubs[MAX_PHASES]; /* by phase, while it is applied */
  unsigned stub_run_words;
  GPtrArray *made_sections, *changed_relocations;
};

/* The placer as the plan sees it. */
static inline struct placer plan_placer(const struct placer *placer, const struct plan *plan) {
  struct placer divided = *placer;
  divided.items = plan->items;
  divided.uses = plan->uses;
  return divided;
}

/* cost.c */

struct cost cost_of_use(const struct placer *placer, const struct use *use,
                        const struct spot spots[PARTY_COUNT]);
/* The copying that the berth takes. */
struct cost cost_of_berth(const struct placer *placer, const struct berth *berth);
/* What the berths save after start-up. If `by_item` is given, each one's part is added to it. */
struct cost cost_saved(const struct placer *placer, const GPtrArray *berths, struct cost *by_item);
struct cost cost_of_stub(const struct placer *placer, const struct phase *phase);
/* Of the branch that is added to a fragment. */
struct cost cost_of_branch(const struct placer *placer, struct spot spot, double count);
struct cost cost_at_home(const struct placer *placer);
double cost_in_goal(const struct placer *placer, struct cost cost);
/* The part of the item's use by `code` that happens in the berth. */
double berth_share(const struct berth *berth, const struct place_item *code);

/* boot_cost.c */

/* Of running the boot table of the present layout. */
struct cost cost_of_boot(const struct placer *placer);

/* areas.c */

/* Of struct area, fastest first. NULL if `with_cnf` is set but code cannot run in B0. */
GPtrArray *areas_find(const struct placer *placer, bool with_cnf);

/* The address of the berth in the item's space. */
struct address berth_address(const struct berth *berth);
bool area_suits(const struct area *area, const struct place_item *item, bool is_overlaid);

/* problem.c */

/* Makes the plan's candidates and problem from its areas and phases. */
void problem_build(const struct placer *placer, struct plan *plan);

/* plan.c */

struct plan *plan_make(struct placer *placer, GPtrArray *areas, GPtrArray *phases,
                       enum spm_method method);
/* Gives the berths their offsets. Returns whether they fit. */
bool plan_pack(const struct plan *plan);
/* The item's first berth, or NULL. */
const struct berth *plan_berth(const struct plan *plan, const struct place_item *item);
/* Whether both are in one area at the same times. NULL stands for home. */
bool berths_are_alike(const struct berth *a, const struct berth *b);

/* phases.c, overlay.c, stubs.c */

struct phase_finder;
struct phase_finder *phases_start(struct placer *placer);
/* NULL if calls of the function cannot safely go through a stub. */
struct phase *phase_of(struct phase_finder *finder, struct place_item *entry);
/* Likewise for the way into a loop of the function. */
struct phase *phase_of_loop(struct phase_finder *finder, struct place_item *function,
                            const struct loop *loop);

/* The best plan with phases, for the areas of a static one; or NULL. */
struct plan *overlay_plan(struct placer *placer, const struct plan *reference, bool splits);

/* The most words that a stub copies with interrupts held off. */
unsigned stub_run_words(const struct placer *placer);
/* `state` is two zeroed words: which phase is loaded, and the address to return to. */
void stub_write(const struct placer *placer, const struct plan *plan, unsigned phase_number,
                struct input_section *state);

/* place.c */

/* Counts, and finds what may move. */
void place_analyse(struct placer *placer);
/* Corrects the plan's saving by what start-up then costs. Returns false if it does not fit. */
bool place_try(struct placer *placer, struct plan *plan);
/* For the present counts; NULL if none fits. */
struct plan *place_best_static(struct placer *placer);

/* worst.c */

/* Adds the worst path of what a deadline names to the counts. Returns false if it has no bound. */
bool worst_count(struct placer *placer, const char *name);
/* The ordinary plan, or one that suits the deadlines or the goal of wcet better. */
struct plan *worst_improve(struct placer *placer, struct plan *ordinary);

/* apply.c */

/* Moves the sections and lays the link out again. Returns false if it no longer fits. */
bool apply_plan(struct placer *placer, struct plan *plan);
/* Puts all back, but for the layout. */
void apply_undo(struct plan *plan);

#endif
