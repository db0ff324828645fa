/* An int as a sign and five digits, for a display. */
#include "../common.h"

MEASURED void kernel(char *out, int16_t value);
