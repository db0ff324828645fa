/* A smoothed speed from the captured time of a tooth. Glitches are ignored; a stall gives 0. */
#include "../common.h"

MEASURED uint16_t kernel(uint16_t capture);
