/* c = a * b, for 8 by 8 integers. */
#include "../../harness/harness.h"

enum { N = 8 };

extern int16_t a[N][N], b[N][N], c[N][N];

MEASURED void kernel(void);
