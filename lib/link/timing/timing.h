/* Worst-case cycles, by implicit path enumeration (docs/timing.md).
 *
 * values/ bounds the loops and finds the operands. cycles.c prices each edge of the flow graph,
 * paths.c finds the dearest way through a context, bounds.c and interrupts.c turn that into figures
 * for functions and handlers, and report.c writes them. */
#ifndef C2XX_LINK_TIMING_H
#define C2XX_LINK_TIMING_H

#include "c2xx/document.h"
#include "c2xx/timing.h"
#include "values/values.h"

/* A path starts at the entry or where interrupts go off, and ends at the return or where they come
 * on. From PATH_ENTRY_TO_RETURN on, they are off throughout. */
enum path_kind {
  PATH_CALL,
  PATH_CALL_TO_END, /* to where the program halts, or leaves as longjmp does */
  PATH_ITERATION,   /* once around a loop that has no exit */
  PATH_ENTRY_TO_RETURN,
  PATH_ENTRY_TO_ON,
  PATH_OFF_TO_RETURN,
  PATH_OFF_TO_ON,
  PATH_KINDS
};

/* Of two, the later one wins. */
enum verdict { NO_PATH, BOUNDED, NOT_BOUNDED };

#define LOOP_SUFFIX "@loop"

struct bound {
  enum verdict verdict;
  uint64_t cycles;
  /* Why it is not bounded, and where; or where a stretch with interrupts off starts. */
  const char *cause;
  struct position at;
  bool can_be_stated; /* a loop bound would cure it */
};

struct context_timing {
  struct bound paths[PATH_KINDS];
  bool is_started[PATH_KINDS];
  double *counts; /* by edge: on the worst path of a call, or else of an iteration */
  bool is_live;   /* a root that runs leads to it */
};

struct timing {
  struct graph *graph;
  const struct values *values;
  struct arena *arena;
  struct memories *memories;
  struct context_timing *contexts;
  GPtrArray **contexts_of; /* by routine */
  bool *touches_intm;      /* by routine: it, or one that it calls, turns interrupts on or off */
  unsigned depth;
};

static inline bool bound_exceeds(struct bound a, struct bound b) {
  return a.verdict > b.verdict ||
         (a.verdict == BOUNDED && b.verdict == BOUNDED && a.cycles > b.cycles);
}

static inline struct bound bound_max(struct bound a, struct bound b) {
  return bound_exceeds(b, a) ? b : a;
}

/* cycles.c */

struct memories *memories_find(const struct timing *timing);
uint64_t step_cycles(const struct timing *timing, const struct context *context,
                     const struct step_of_code *step, bool is_taken);
/* From an interrupt being taken to its vector. */
uint64_t interrupt_entry_cycles(const struct timing *timing);

/* paths.c */

const struct bound *path_bound(struct timing *timing, const struct context *context,
                               enum path_kind kind);
/* The dearest of the contexts that the edge calls, or NULL. */
const struct context *path_callee(struct timing *timing, const struct context *context,
                                  const struct edge *edge, enum path_kind kind);

/* flow_lp.c */

/* Block numbers, but for the two ends of a path. */
enum { NODE_SOURCE = -1, NODE_SINK = -2 };

struct arc {
  int from, to;
  double cycles, most; /* the most times that it is taken; HUGE_VAL for any number */
};

/* The arcs that close a loop of these nodes are taken `repeats` times for each way into it. */
struct loop_limit {
  int first, end;
  double repeats;
};

/* Finds how often the dearest path takes each arc. Returns false if there is no limit to it. */
bool flow_maximize(const GArray *arcs, const GArray *limits, double *counts, uint64_t *cycles);

/* bounds.c */

/* Prices the latest layout. The values may be those of an earlier one with the same code. */
struct timing *timing_new(const struct values *values);
/* PATH_CALL or PATH_ITERATION, over all calls of the routine. `worst` gets the context that has it,
 * or NULL. */
struct bound routine_bound(struct timing *timing, const struct routine *routine,
                           enum path_kind kind, const struct context **worst);
/* Whether an option means it by NAME, which is its symbol or its name in C, or by NAME@loop. The
 * copies that the optimizer makes of a function have its name too. */
bool routine_is_named(const struct graph *graph, const struct routine *routine, const char *name);
/* What the name of a deadline stands for; NO_PATH if nothing has that name. */
struct bound named_bound(struct timing *timing, const char *name, const struct context **worst);
/* "_f+0x12 (f.c:7)" */
const char *position_title(struct graph *graph, struct position at);
/* A sentence on why there is no bound, and on its cure. */
const char *bound_excuse(struct graph *graph, struct bound bound);

/* interrupts.c */

struct handler_timing {
  const struct root *root;
  struct bound cost, masked; /* from being taken to its return, and until another can be taken */
  struct bound latency, response;
  uint64_t period_cycles; /* 0 if it is not given */
};

struct interrupt_timing {
  struct bound longest_off;
  GPtrArray *handlers; /* of struct handler_timing, the most urgent first */
  double load;         /* NAN unless all have a period and a bound */
};

struct interrupt_timing interrupts_analyse(struct timing *timing);

/* report.c */

json_t *timing_report_make(struct timing *timing);
const struct document *timing_document(struct arena *arena, const json_t *report);

#endif
