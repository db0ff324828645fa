/* The index of a message identifier in a sorted array, or -1. */
#include "../common.h"

MEASURED int16_t kernel(const uint16_t *ids, uint16_t n, uint16_t id);
