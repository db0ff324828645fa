/* Take the oldest message, a struct, out of a queue in global variables. */
#include "../common.h"

enum { SLOTS = 8 };

struct message {
  uint16_t id, length;
  int32_t value;
};

extern struct message slots[SLOTS];
extern uint16_t first, count;

MEASURED bool kernel(struct message *out);
