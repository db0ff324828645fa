/* One byte of a serial frame: start mark, length, payload, checksum. True ends a good frame. */
#include "../common.h"

enum { START = 0x7E, LONGEST = 16 };

struct frame {
  uint16_t length, data[LONGEST];
};

extern struct frame frame;
extern uint16_t errors;

MEASURED bool kernel(uint16_t byte);
