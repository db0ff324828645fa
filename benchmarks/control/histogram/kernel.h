/* Count samples into 16 bins. The outer two take all that lies beyond. */
#include "../common.h"

enum { BINS = 16 };

extern uint16_t bins[BINS];

MEASURED void kernel(const int16_t *samples, uint16_t n);
