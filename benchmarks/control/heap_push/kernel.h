/* Add a deadline to a binary heap in global variables, whose least one is first. */
#include "../common.h"

extern uint16_t heap[32], count;

MEASURED void kernel(uint16_t key);
