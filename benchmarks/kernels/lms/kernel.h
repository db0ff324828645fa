/* One sample through an adaptive Q15 filter, and the update of its weights. */
#include "../../harness/harness.h"

enum { TAPS = 16, RATE = 3277 /* 0.1 */ };

extern int16_t input, desired, output;

MEASURED void kernel(void);
