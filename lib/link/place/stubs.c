/* The stub through which a phase is entered.
 *
 *         save AR2 and ST1 on the stack
 *         unless the phase is still loaded: copy its code and constants in
 *         copy its variables in
 *         restore; jump to the phase
 *
 * If the phase changes variables, the stub instead calls it and then copies those home. It keeps
 * the return address in a word of its own meanwhile, so that the hardware stack is no deeper than
 * before. No register or status bit changes, which lets any calling convention pass. */
#include "plan.h"

#include "emitter.h"
#include "sections.h"
#include "split.h"

/* In a program with interrupts, which RPT holds off. */
enum { SHORT_REPEAT = 32 };

/* Words of the state. */
enum { LOADED_PHASE, RETURN_ADDRESS };

unsigned stub_run_words(const struct placer *placer) {
  return placer->graph->has_op[ISA_CLRC_INTM] ? SHORT_REPEAT : MAX_REPEAT;
}

static void point_walker(struct emitter *emitter, unsigned address) {
  emitter_put(emitter, (struct isa_instruction){
                           .op = ISA_LAR_LONG, .ar = WALKER, .constant = (int32_t)address});
}

/* Selecting AR1 leaves the caller's ARP in ST1. The word at AR1 may be live. */
static void emit_save(struct emitter *emitter) {
  emitter_indirect(emitter, ISA_MAR, ISA_UPDATE_NONE, STACK_POINTER, 0);
  emitter_indirect(emitter, ISA_MAR, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emitter_indirect(emitter, ISA_SST1, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emitter_register_move(emitter, ISA_SAR, WALKER, ISA_UPDATE_NONE, WALKER);
}

static void emit_restore(struct emitter *emitter) {
  emitter_indirect(emitter, ISA_MAR, ISA_UPDATE_NONE, STACK_POINTER, 0);
  emitter_register_move(emitter, ISA_LAR, WALKER, ISA_UPDATE_DECREMENT, KEEP_ARP);
  emitter_indirect(emitter, ISA_LST1, ISA_UPDATE_DECREMENT, KEEP_ARP, 0);
}

static void emit_copy(struct emitter *emitter, const struct berth *berth, enum isa_op op,
                      unsigned run_words) {
  const struct place_item *item = berth->item;
  for (unsigned done = 0; done < item->size_words; done += run_words) {
    emitter_repeat(emitter, MIN(run_words, item->size_words - done));
    emitter_indirect(emitter, op, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
    emitter_reference(emitter, item->section, done)->to_load_address = item->kind == ITEM_CODE;
  }
}

enum pass { LOAD_CONSTANTS, LOAD_VARIABLES, STORE_VARIABLES };

static bool takes_part(const struct berth *berth, const struct phase *phase, enum pass pass) {
  bool is_variable = berth->item->kind == ITEM_VARIABLE;
  return berth->phase == phase && is_variable == (pass != LOAD_CONSTANTS) &&
         (pass != STORE_VARIABLES || phase->is_written[berth->item->whole->index]);
}

static void emit_pass(struct emitter *emitter, const struct plan *plan, const struct phase *phase,
                      enum pass pass) {
  unsigned walker = ISA_SPACE_WORDS;
  FOR_EACH (struct berth, berth, plan->berths) {
    if (!takes_part(berth, phase, pass))
      continue;
    unsigned address = berth->area->origins[SPACE_DATA] + berth->offset_words;
    if (walker != address)
      point_walker(emitter, address);
    emit_copy(emitter, berth,
              pass == STORE_VARIABLES   ? ISA_BLDD_TO
              : berth->item->in_program ? ISA_BLPD
                                        : ISA_BLDD_FROM,
              plan->stub_run_words);
    walker = address + berth->item->size_words;
  }
}

/* The state has one bit for each phase, and only that of the loaded one is set. */
static void emit_load(struct emitter *emitter, const struct plan *plan, unsigned phase_number) {
  emitter_put(emitter, (struct isa_instruction){.op = ISA_BIT,
                                                .indirect = true,
                                                .shift = ISA_WORD_BITS - 1 - phase_number});
  emitter_put(emitter, (struct isa_instruction){.op = ISA_BCND, .condition = ISA_COND_TC});
  unsigned skip = emitter->section->relocations->len;
  emitter_reference(emitter, emitter->section, 0);
  emitter_indirect(emitter, ISA_SPLK, ISA_UPDATE_NONE, KEEP_ARP, 1U << phase_number);
  emit_pass(emitter, plan, plan->phases->pdata[phase_number], LOAD_CONSTANTS);
  relocation_at(emitter->section, skip)->addend = (int32_t)emitter->words->len;
}

static void emit_return(struct emitter *emitter, const struct plan *plan, const struct phase *phase,
                        struct input_section *state) {
  emit_save(emitter);
  emit_pass(emitter, plan, phase, STORE_VARIABLES);
  point_walker(emitter, 0);
  emitter_reference(emitter, state, RETURN_ADDRESS);
  emitter_indirect(emitter, ISA_PSHD, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emit_restore(emitter);
  emitter_put(emitter, (struct isa_instruction){.op = ISA_RET});
}

void stub_write(const struct placer *placer, const struct plan *plan, unsigned phase_number,
                struct input_section *state) {
  const struct phase *phase = plan->phases->pdata[phase_number];
  struct emitter emitter = emitter_start(plan->stubs[phase_number], KEEP_ARP);
  bool writes_back = false;
  FOR_EACH (struct berth, berth, plan->berths)
    writes_back |= takes_part(berth, phase, STORE_VARIABLES);
  emit_save(&emitter);
  point_walker(&emitter, 0);
  emitter_reference(&emitter, state, writes_back ? RETURN_ADDRESS : LOADED_PHASE);
  if (writes_back)
    emitter_indirect(&emitter, ISA_POPD, ISA_UPDATE_DECREMENT, KEEP_ARP, 0);
  emit_load(&emitter, plan, phase_number);
  emit_pass(&emitter, plan, phase, LOAD_VARIABLES);
  emit_restore(&emitter);
  /* ARP is right already. Naming it is for those who read the code, as the flow graph does. */
  int arp = phase->holds && phase->arp != VARIES ? phase->arp : KEEP_ARP;
  emitter_indirect(&emitter, writes_back ? ISA_CALL : ISA_B, ISA_UPDATE_NONE, arp, 0);
  split_relocation(emitter_reference(&emitter, phase->entry->section, phase->start_words));
  if (writes_back)
    emit_return(&emitter, plan, phase, state);
  emitter_finish(&emitter, placer->arena);
}
