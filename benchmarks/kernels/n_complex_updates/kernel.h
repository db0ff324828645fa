/* d[i] = c[i] + a[i] * b[i], in complex integers */
#include "../../harness/harness.h"

enum { N = 16 };

struct complex {
  int16_t re, im;
};

extern struct complex a[N], b[N], c[N], d[N];

MEASURED void kernel(void);
