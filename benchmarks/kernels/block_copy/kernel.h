/* Copies one array to another. */
#include "../../harness/harness.h"

enum { N = 64 };

extern int16_t from[N], to[N];

MEASURED void kernel(void);
