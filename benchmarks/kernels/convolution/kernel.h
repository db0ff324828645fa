/* One point of the convolution of two Q15 arrays. */
#include "../../harness/harness.h"

enum { N = 16 };

extern int16_t h[N], x[N], y;

MEASURED void kernel(void);
