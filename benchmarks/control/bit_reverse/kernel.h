/* Copy 64 samples into bit-reversed order. */
#include "../common.h"

enum { N = 64 };

MEASURED void kernel(int16_t *out, const int16_t *in);
