/* One sample through a second-order section in direct form I, with Q14 coefficients. */
#include "../../harness/harness.h"

extern int16_t b0, b1, b2, a1, a2;
extern int16_t input, output;

MEASURED void kernel(void);
