/* One sample through a Q15 filter of 32 constant taps. */
#include "../../harness/harness.h"

enum { TAPS = 32 };

MEASURED int16_t kernel(int16_t sample);
