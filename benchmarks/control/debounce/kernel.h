/* Debounce 16 keys at once, with a two-bit counter for each, and latch those that were pressed. */
#include "../common.h"

extern uint16_t pressed;

MEASURED uint16_t kernel(uint16_t pins);
