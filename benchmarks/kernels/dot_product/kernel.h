/* The sum of x[i] * y[i], for two arrays anywhere in RAM. */
#include "../../harness/harness.h"

enum { N = 64 };

MEASURED int32_t kernel(const int16_t *x, const int16_t *y);
