/* Code that the linker writes itself: the boot table, and the stubs of overlays. */
#ifndef C2XX_LINK_EMITTER_H
#define C2XX_LINK_EMITTER_H

#include "c2xx/isa.h"
#include "model.h"

enum {
  WALKER = 2, /* AR2 steps through data memory */
  KEEP_ARP = -1,
  MAX_REPEAT = 256,
};

struct emitter {
  struct input_section *section;
  GArray *words;
  int arp; /* after the last instruction */
};

/* Starts the section's code afresh. emitter_finish() puts it there. */
struct emitter emitter_start(struct input_section *section, int arp);
void emitter_finish(struct emitter *emitter, struct arena *arena);

void emitter_put(struct emitter *emitter, struct isa_instruction instruction);
void emitter_constant(struct emitter *emitter, enum isa_op op, unsigned constant);
void emitter_indirect(struct emitter *emitter, enum isa_op op, enum isa_update update, int next_arp,
                      unsigned constant);
/* SAR or LAR of `ar`, through the current register. */
void emitter_register_move(struct emitter *emitter, enum isa_op op, unsigned ar,
                           enum isa_update update, int next_arp);
/* Makes the next instruction run `count` times, at most MAX_REPEAT. */
void emitter_repeat(struct emitter *emitter, unsigned count);
/* Makes the last word an address. Returns the relocation, which lasts until the next. */
struct relocation *emitter_reference(struct emitter *emitter, struct input_section *target,
                                     unsigned offset_words);

#endif
