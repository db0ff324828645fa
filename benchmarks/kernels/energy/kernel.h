/* The sum of squares of an array anywhere in RAM. */
#include "../../harness/harness.h"

enum { N = 64 };

MEASURED int32_t kernel(const int16_t *x);
