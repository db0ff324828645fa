/* The stub through which a phase is called.
 *
 *         save AR2 and ST1 on the stack
 *         unless the phase is still loaded: copy its code and constants in
 *         copy its variables in
 *         restore; jump to the phase
 *
 * If the phase changes variables, the stub instead calls it and then copies those home. It keeps
 * the return address in a word of its own meanwhile, so that the hardware stack is no deeper than
 * before. No register or status bit changes, which lets any calling convention pass. */
#include "placer.h"

enum { STACK_POINTER = 1, WALKER = 2, KEEP_ARP = -1, MAX_REPEAT = 256, SHORT_REPEAT = 32 };

/* Words of the state. */
enum { LOADED_PHASE, RETURN_ADDRESS };

struct emitter {
  const struct placer *placer;
  struct input_section *stub;
  GArray *words;
};

unsigned stub_run_words(const struct placer *placer) {
  return placer->has_op[ISA_CLRC_INTM] ? SHORT_REPEAT : MAX_REPEAT;
}

static void emit(struct emitter *emitter, struct isa_instruction instruction) {
  uint16_t words[ISA_MAX_WORDS];
  unsigned count = isa_encode(&instruction, words);
  g_array_append_vals(emitter->words, words, count);
}

static struct isa_instruction indirect(enum isa_op op, enum isa_update update, int next_arp) {
  return (struct isa_instruction){.op = op,
                                  .indirect = true,
                                  .update = update,
                                  .sets_arp = next_arp != KEEP_ARP,
                                  .next_arp = MAX(next_arp, 0),
                                  .ar = op == ISA_SAR || op == ISA_LAR ? WALKER : 0};
}

/* Makes the last word an address. Returns the relocation, which lasts until the next. */
static struct relocation *refer(struct emitter *emitter, struct input_section *section,
                                unsigned offset_words) {
  struct relocation relocation = {.offset_words = emitter->words->len - 1,
                                  .type = COFF_RELWORD,
                                  .section = section,
                                  .addend = (int32_t)offset_words};
  g_array_append_val(emitter->stub->relocations, relocation);
  return relocation_at(emitter->stub, emitter->stub->relocations->len - 1);
}

static void point_walker(struct emitter *emitter, unsigned address) {
  emit(emitter,
       (struct isa_instruction){.op = ISA_LAR_LONG, .ar = WALKER, .constant = (int32_t)address});
}

/* Selecting AR1 leaves the caller's ARP in ST1. The word at AR1 may be live. */
static void emit_save(struct emitter *emitter) {
  emit(emitter, indirect(ISA_MAR, ISA_UPDATE_NONE, STACK_POINTER));
  emit(emitter, indirect(ISA_MAR, ISA_UPDATE_INCREMENT, KEEP_ARP));
  emit(emitter, indirect(ISA_SST1, ISA_UPDATE_INCREMENT, KEEP_ARP));
  emit(emitter, indirect(ISA_SAR, ISA_UPDATE_NONE, WALKER));
}

static void emit_restore(struct emitter *emitter) {
  emit(emitter, indirect(ISA_MAR, ISA_UPDATE_NONE, STACK_POINTER));
  emit(emitter, indirect(ISA_LAR, ISA_UPDATE_DECREMENT, KEEP_ARP));
  emit(emitter, indirect(ISA_LST1, ISA_UPDATE_DECREMENT, KEEP_ARP));
}

static void emit_copy(struct emitter *emitter, const struct berth *berth, enum isa_op op) {
  const struct place_item *item = berth->item;
  unsigned run_words = stub_run_words(emitter->placer);
  for (unsigned done = 0; done < item->size_words; done += run_words) {
    unsigned words = MIN(run_words, item->size_words - done);
    if (words > 1)
      emit(emitter, (struct isa_instruction){.op = ISA_RPT_IMM, .constant = (int32_t)words - 1});
    emit(emitter, indirect(op, ISA_UPDATE_INCREMENT, KEEP_ARP));
    refer(emitter, item->section, done)->to_load_address = item->kind == ITEM_CODE;
  }
}

enum pass { LOAD_CONSTANTS, LOAD_VARIABLES, STORE_VARIABLES };

static bool takes_part(const struct berth *berth, const struct phase *phase, enum pass pass) {
  bool is_variable = berth->item->kind == ITEM_VARIABLE;
  return berth->phase == phase && is_variable == (pass != LOAD_CONSTANTS) &&
         (pass != STORE_VARIABLES || phase->is_written[berth->item->index]);
}

static void emit_pass(struct emitter *emitter, const struct plan *plan, const struct phase *phase,
                      enum pass pass) {
  unsigned walker = ISA_SPACE_WORDS;
  FOR_EACH (berth, berth, plan->berths) {
    if (!takes_part(berth, phase, pass))
      continue;
    unsigned address = berth->area->origins[SPACE_DATA] + berth->offset_words;
    if (walker != address)
      point_walker(emitter, address);
    emit_copy(emitter, berth,
              pass == STORE_VARIABLES   ? ISA_BLDD_TO
              : berth->item->in_program ? ISA_BLPD
                                        : ISA_BLDD_FROM);
    walker = address + berth->item->size_words;
  }
}

/* The state has one bit for each phase, and only that of the loaded one is set. */
static void emit_load(struct emitter *emitter, const struct plan *plan, unsigned phase_number) {
  struct isa_instruction test = indirect(ISA_BIT, ISA_UPDATE_NONE, KEEP_ARP);
  struct isa_instruction mark = indirect(ISA_SPLK, ISA_UPDATE_NONE, KEEP_ARP);
  test.shift = ISA_WORD_BITS - 1 - phase_number;
  mark.constant = 1 << phase_number;
  emit(emitter, test);
  emit(emitter, (struct isa_instruction){.op = ISA_BCND, .condition = ISA_COND_TC});
  unsigned skip = emitter->stub->relocations->len;
  refer(emitter, emitter->stub, 0);
  emit(emitter, mark);
  emit_pass(emitter, plan, plan->phases->pdata[phase_number], LOAD_CONSTANTS);
  relocation_at(emitter->stub, skip)->addend = (int32_t)emitter->words->len;
}

static void emit_return(struct emitter *emitter, const struct plan *plan, const struct phase *phase,
                        struct input_section *state) {
  emit_save(emitter);
  emit_pass(emitter, plan, phase, STORE_VARIABLES);
  point_walker(emitter, 0);
  refer(emitter, state, RETURN_ADDRESS);
  emit(emitter, indirect(ISA_PSHD, ISA_UPDATE_NONE, KEEP_ARP));
  emit_restore(emitter);
  emit(emitter, (struct isa_instruction){.op = ISA_RET});
}

void stub_write(const struct placer *placer, const struct plan *plan, unsigned phase_number,
                struct input_section *state) {
  const struct phase *phase = plan->phases->pdata[phase_number];
  struct emitter emitter = {placer, plan->stubs[phase_number],
                            arena_array(placer->arena, sizeof(uint16_t))};
  bool writes_back = false;
  FOR_EACH (berth, berth, plan->berths)
    writes_back |= takes_part(berth, phase, STORE_VARIABLES);
  emit_save(&emitter);
  point_walker(&emitter, 0);
  refer(&emitter, state, writes_back ? RETURN_ADDRESS : LOADED_PHASE);
  if (writes_back)
    emit(&emitter, indirect(ISA_POPD, ISA_UPDATE_DECREMENT, KEEP_ARP));
  emit_load(&emitter, plan, phase_number);
  emit_pass(&emitter, plan, phase, LOAD_VARIABLES);
  emit_restore(&emitter);
  emit(&emitter, indirect(writes_back ? ISA_CALL : ISA_B, ISA_UPDATE_NONE, KEEP_ARP));
  refer(&emitter, phase->entry->section, 0);
  if (writes_back)
    emit_return(&emitter, plan, phase, state);
  emitter.stub->words = (const uint16_t *)emitter.words->data;
  emitter.stub->size_words = emitter.words->len;
}
