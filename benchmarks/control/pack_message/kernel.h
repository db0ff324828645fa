/* Pack a drive's status into the eight bytes of a CAN frame, low bytes first, with a checksum. */
#include "../common.h"

struct status {
  int16_t speed;
  uint32_t position;
  uint16_t mode;
  bool fault;
};

MEASURED void kernel(uint16_t *restrict bytes, const struct status *s);
