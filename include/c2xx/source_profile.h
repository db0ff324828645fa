/* The part of a profile that speaks of the source, and so holds for any way of compiling it.
 *
 * The compiler gives each function an id, "NAME:CHECKSUM", and names a counter for each way of each
 * of its branches (lib/opt/branch_sites.c). Its notes say which branch instructions feed which
 * counters, after all inlining and unrolling. The linker makes probes of them, and the simulator
 * adds them up. No instruction is spent on counting. */
#ifndef C2XX_SOURCE_PROFILE_H
#define C2XX_SOURCE_PROFILE_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"

/* The counter of the calls that were not inlined. */
#define SOURCE_CALLS "calls"

enum { SOURCE_NOT_COUNTED = -1 };

struct source_counts {
  const char *id;
  bool serves_interrupt; /* a handler reaches it, whether or not it did in the run */
  GPtrArray *counter_names;
  GHashTable *counters; /* name to double */
};

struct source_profile {
  struct arena *arena;
  GPtrArray *functions;
  GHashTable *by_id, *by_name;
  double work; /* the instructions that ran, but for those that wait */
};

struct source_profile *source_profile_new(void);
void source_profile_free(struct source_profile *profile);
/* The mean of the profiles in these files. NULL if none of them speaks of the source, as those of
 * version 1 do not, or after an error. */
struct source_profile *source_profile_load(struct diagnostics *diag, const GPtrArray *paths);

/* Unless there are none: the names of the functions that have changed since. */
void source_profile_warn_stale(struct diagnostics *diag, struct location where,
                               const GPtrArray *names);

/* Both make the function if need be, and copy the names. */
struct source_counts *source_profile_add(struct source_profile *profile, const char *id);
void source_profile_count(struct source_profile *profile, const char *id, const char *counter,
                          double count);

/* NULL if it is not there. */
const struct source_counts *source_profile_find(const struct source_profile *profile,
                                                const char *id);
/* A function of the name in `id`, whatever its checksum; or NULL. */
const struct source_counts *source_profile_find_namesake(const struct source_profile *profile,
                                                         const char *id);
/* SOURCE_NOT_COUNTED if no instruction of the profiled program fed that counter. */
double source_count(const struct source_counts *function, const char *counter);

#endif
