/* The product of two Q31 numbers. */
#include "../common.h"

MEASURED int32_t kernel(int32_t a, int32_t b);
