/* Modbus CRC-16, a bit at a time. */
#include "../common.h"

MEASURED uint16_t kernel(const unsigned char *data, uint16_t n);
