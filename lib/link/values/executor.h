/* What the execution of loops (execute.c) and of calls (calls.c) share. */
#ifndef C2XX_LINK_EXECUTOR_H
#define C2XX_LINK_EXECUTOR_H

#include "state.h"

/* The effect of a loop or a call, for all states that its entry covers. */
struct summary {
  struct state *entry;
  uint32_t first_symbol;
  GPtrArray *exits; /* of struct state, or NULL for one that is not reached */
};

struct routine_facts {
  uint64_t steps; /* that were spent on its calls */
  unsigned context_count, frame_words;
  uint32_t written_registers; /* by itself or by what it calls */
  bool is_active, knows_registers;
  struct context *generic[MAYBE + 1]; /* by INTM */
};

struct executor {
  struct machine m;
  struct arena *arena;
  struct routine_facts *routines;
  GHashTable *contexts_by_key;
  GPtrArray *summaries;
  /* The steps that a loop or a routine may take before it is summarized, and all together. */
  uint64_t allowance, budget;
  uint64_t recorded_steps;
  unsigned depth, call_count;
};

/* One call of a routine. */
struct activation {
  struct executor *x;
  struct context *context;
  struct state **pending; /* by block, and one more for the return: what has yet to run there */
  uint32_t *counts, *block_counts; /* by edge and by block */
  struct interval *tested;         /* by block: what its branch last went by */
  struct loop_run *loop;           /* the innermost that is running */
  uint32_t call;
  bool is_splitting;
};

static inline bool executor_is_hurried(const struct executor *x) {
  return x->m.steps > x->budget;
}

/* execute.c */

/* Takes over the state, and returns the one at the routine's returns, or NULL. */
struct state *execute_routine(struct executor *x, struct context *context, struct state *state);
/* Makes the summary cover the state. Returns a copy of its entry if it must then be run again, and
 * its exits be set, or else NULL. */
struct state *summary_extend(struct executor *x, struct summary **summary,
                             const struct state *state);
/* The exit as it is reached from that state, or NULL. */
struct state *summary_apply(struct executor *x, const struct summary *summary, unsigned exit,
                            const struct state *state);
/* Takes over `state`, which may be NULL. */
void state_arrive(struct machine *m, struct state **pending, struct state *state);

/* calls.c */

/* Takes over the state, and returns the one after the call, or NULL. */
struct state *call_execute(struct activation *caller, const struct edge *edge, struct state *state);

#endif
