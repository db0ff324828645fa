/* A rough Q8 logarithm to the base 2, for a level in decibels: normalize, and keep the mantissa. */
#include "../common.h"

MEASURED uint16_t kernel(uint16_t x);
