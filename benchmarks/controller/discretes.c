/* Discrete inputs. One changes only when it has read the same for 10 ms. While the pins fail their
 * self-test, all keep their last state. */
#include "controller.h"

enum { SCAN_MS = 2, STEADY_SCANS = 5 };

volatile unsigned discrete_inputs;

static unsigned debounce(unsigned state, unsigned pins) {
  static unsigned differing_scans[INPUTS];
  for (unsigned i = 0, bit = 1; i < INPUTS; i++, bit <<= 1)
    if (!((pins ^ state) & bit)) {
      differing_scans[i] = 0;
    } else if (++differing_scans[i] == STEADY_SCANS) {
      differing_scans[i] = 0;
      state ^= bit;
    }
  return state;
}

void discretes_task(void *unused) {
  (void)unused;
  for (unsigned due_ms = 0;; wait_period(&due_ms, SCAN_MS)) {
    if (failed_tests & 1U << TEST_LOOP_BACK)
      continue;
    unsigned before = discrete_inputs, after = debounce(before, board_inputs());
    discrete_inputs = after;
    if (after & ~before & INPUT_RESET_TRIPS)
      protect_request_reset();
  }
}
