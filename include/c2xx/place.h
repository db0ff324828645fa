/* The options of fast-RAM placement and of timing analysis, which the linker carries out. See
 * docs/placement.md and docs/timing.md. */
#ifndef C2XX_PLACE_H
#define C2XX_PLACE_H

#include "c2xx/diag.h"

#include <stdint.h>

enum place_mode {
  PLACE_DEFAULT, /* not given: off, unless the driver makes it static (-O4) */
  PLACE_OFF,
  PLACE_STATIC,
  PLACE_OVERLAY,
};

enum place_goal { PLACE_GOAL_CYCLES, PLACE_GOAL_ENERGY, PLACE_GOAL_WCET };

/* The two simple methods exist to be compared with. */
enum place_method { PLACE_METHOD_ILP, PLACE_METHOD_GREEDY, PLACE_METHOD_FIRST_FIT };

/* The value of --deadline or --period. */
struct timing_limit {
  char *name;
  uint64_t cycles;
};

/* Zero-initialized, these are the defaults. Lists are of strings, and NULL while empty. */
struct place_options {
  enum place_mode mode;
  enum place_goal goal;
  enum place_method method;
  bool keeps_functions_whole;
  bool has_size_limit;
  unsigned size_limit_words;
  GPtrArray *profiles, *reports, *pins, *excludes;
  char *model_path;

  GPtrArray *timing_reports, *loop_bound_files;
  GPtrArray *deadlines, *periods; /* of struct timing_limit */
};

/* The options' lines for --help. */
extern const char place_options_help[];

/* Takes one argument of the form --NAME=VALUE. Returns false if it is no option of placement. A bad
 * value is reported, and counts as taken. */
bool place_options_parse(struct place_options *options, struct diagnostics *diag,
                         const char *argument);

/* Frees what the options own. */
void place_options_clear(struct place_options *options);

#endif
