/* A model of the LF240x's serial boot ROM. */
#ifndef SIM_BOOT_ROM_H
#define SIM_BOOT_ROM_H

#include "core/machine.h"

/* What is not known of the real one. Without a switch the model does the opposite. */
enum boot_rom_switch {
  BOOT_ROM_SCI = 1 << 0,       /* the loader itself */
  BOOT_ROM_LOW_FIRST = 1 << 1, /* a word's low byte comes first */
  BOOT_ROM_PLUS_ONE = 1 << 2,  /* the packet has one word more than its length says */
  BOOT_ROM_NO_40MHZ = 1 << 3,  /* it has no divisor for that clock */
  BOOT_ROM_OTHER_ACK = 1 << 4, /* it acknowledges with 55h, not AAh */
  BOOT_ROM_DIRTY = 1 << 5,     /* it leaves DARAM, the registers and the modes in any state */
};

/* Has the machine, just reset, wait for a packet and run it. False after an error. */
bool boot_rom_start(struct arena *arena, struct machine *machine, unsigned switches);

#endif
