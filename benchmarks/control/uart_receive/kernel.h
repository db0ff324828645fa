/* A serial port's interrupt: count an error, or put the byte into a ring buffer if that has room.
 */
#include "../common.h"

enum { SIZE = 32, ERROR = 0x80 };

struct uart {
  uint16_t status, data;
};
struct ring {
  uint16_t head, tail, errors, data[SIZE];
};

extern volatile struct uart uart; /* on another data page, as a peripheral is */
extern volatile struct ring ring;

MEASURED interrupt void kernel(void);
