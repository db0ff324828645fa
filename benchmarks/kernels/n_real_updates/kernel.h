/* d[i] = c[i] + a[i] * b[i] */
#include "../../harness/harness.h"

enum { N = 16 };

extern int16_t a[N], b[N], c[N], d[N];

MEASURED void kernel(void);
