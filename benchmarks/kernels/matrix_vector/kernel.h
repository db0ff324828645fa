/* y = h * x, for a 3 by 3 matrix in Q15. */
#include "../../harness/harness.h"

enum { N = 3 };

extern int16_t h[N][N], x[N], y[N];

MEASURED void kernel(void);
