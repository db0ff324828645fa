/* Switches the faults of mutations.py. PLANTED is the number of the one that is on. With none on,
 * each is named on standard error the first time that it would have made a difference. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((weak)) long planted_number = -1;
__attribute__((weak)) bool planted_is_named[1 << 16];

static inline bool planted(int number) {
  if (planted_number < 0)
    planted_number = getenv("PLANTED") ? strtol(getenv("PLANTED"), NULL, 10) : 0;
  if (!planted_number && !planted_is_named[number])
    fprintf(stderr, "reached %d\n", number);
  planted_is_named[number] = true;
  return number == planted_number;
}

static inline bool planted_truth(int number, bool truth, bool forced) {
  return truth != forced && planted(number) ? forced : truth;
}
