/* The mean of the last 16 samples, from a running 32-bit sum. */
#include "../common.h"

enum { WINDOW = 16 };

struct average {
  int32_t sum;
  uint16_t next;
  int16_t window[WINDOW];
};

MEASURED int16_t kernel(struct average *a, int16_t sample);
