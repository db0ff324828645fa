/* Instructions and their relocations, appended to a section of the linker's own. */
#include "emitter.h"

#include "sections.h"

struct emitter emitter_start(struct input_section *section, int arp) {
  g_array_set_size(section->relocations, 0);
  return (struct emitter){section, g_array_new(FALSE, FALSE, sizeof(uint16_t)), arp};
}

void emitter_finish(struct emitter *emitter, struct arena *arena) {
  emitter->section->size_words = emitter->words->len;
  emitter->section->words = arena_own(arena, g_array_free(emitter->words, FALSE), g_free);
}

void emitter_put(struct emitter *emitter, struct isa_instruction instruction) {
  uint16_t words[ISA_MAX_WORDS];
  unsigned count = isa_encode(&instruction, words);
  g_array_append_vals(emitter->words, words, count);
  if (instruction.sets_arp)
    emitter->arp = instruction.next_arp;
}

void emitter_constant(struct emitter *emitter, enum isa_op op, unsigned constant) {
  emitter_put(emitter, (struct isa_instruction){.op = op, .constant = (uint16_t)constant});
}

static struct isa_instruction indirect(enum isa_op op, enum isa_update update, int next_arp) {
  return (struct isa_instruction){.op = op,
                                  .indirect = true,
                                  .update = update,
                                  .sets_arp = next_arp != KEEP_ARP,
                                  .next_arp = next_arp == KEEP_ARP ? 0 : next_arp};
}

void emitter_indirect(struct emitter *emitter, enum isa_op op, enum isa_update update, int next_arp,
                      unsigned constant) {
  struct isa_instruction instruction = indirect(op, update, next_arp);
  instruction.constant = (uint16_t)constant;
  emitter_put(emitter, instruction);
}

void emitter_register_move(struct emitter *emitter, enum isa_op op, unsigned ar,
                           enum isa_update update, int next_arp) {
  struct isa_instruction instruction = indirect(op, update, next_arp);
  instruction.ar = ar;
  emitter_put(emitter, instruction);
}

void emitter_repeat(struct emitter *emitter, unsigned count) {
  if (count > 1)
    emitter_constant(emitter, ISA_RPT_IMM, count - 1);
}

struct relocation *emitter_reference(struct emitter *emitter, struct input_section *target,
                                     unsigned offset_words) {
  struct relocation relocation = {.offset_words = emitter->words->len - 1,
                                  .type = COFF_RELWORD,
                                  .section = target,
                                  .addend = (int32_t)offset_words};
  g_array_append_val(emitter->section->relocations, relocation);
  return relocation_at(emitter->section, emitter->section->relocations->len - 1);
}
