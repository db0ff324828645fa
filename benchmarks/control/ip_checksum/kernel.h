/* The ones'-complement checksum of a packet of words. */
#include "../common.h"

MEASURED uint16_t kernel(const uint16_t *data, uint16_t n);
