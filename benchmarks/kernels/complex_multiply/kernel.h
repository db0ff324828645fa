/* c = a * b, in complex Q15 */
#include "../../harness/harness.h"

struct complex {
  int16_t re, im;
};

extern struct complex a, b, c;

MEASURED void kernel(void);
