/* One sample through four second-order sections in direct form II, with Q14 coefficients. */
#include "../../harness/harness.h"

enum { SECTIONS = 4 };

struct section {
  int16_t a1, a2, b2, b1, b0;
};

extern struct section sections[SECTIONS];
extern int16_t input, output;

MEASURED void kernel(void);
