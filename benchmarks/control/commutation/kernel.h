/* Choose the switches of a brushless motor from its Hall sensors. */
#include "../common.h"

extern volatile uint16_t action;
extern uint16_t sector, faults;

MEASURED void kernel(uint16_t hall, bool reverse);
