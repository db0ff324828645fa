/* A 3 by 3 mask in Q15 over an image with a border. */
#include "../../harness/harness.h"

enum { MASK = 3, SIZE = 8, PADDED = SIZE + MASK - 1 };

extern int16_t mask[MASK][MASK], image[PADDED][PADDED], filtered[SIZE][SIZE];

MEASURED void kernel(void);
