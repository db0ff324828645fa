/* CRC-16/CCITT by table. */
#include "../common.h"

MEASURED uint16_t kernel(const unsigned char *data, uint16_t n);
