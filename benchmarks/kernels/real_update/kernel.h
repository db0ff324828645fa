/* d = c + a * b */
#include "../../harness/harness.h"

extern int16_t a, b, c, d;

MEASURED void kernel(void);
