/* Integer square root of 32 bits, a bit at a time. */
#include "../common.h"

MEASURED uint16_t kernel(uint32_t x);
