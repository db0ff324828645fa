/* d = c + a * b, in complex integers */
#include "../../harness/harness.h"

struct complex {
  int16_t re, im;
};

extern struct complex a, b, c, d;

MEASURED void kernel(void);
