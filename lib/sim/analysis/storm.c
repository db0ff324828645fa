/* --check=storm: after every instruction, does the worst that a correct ISR could have done.
 *
 * A handler that goes through I$$SAVE and I$$REST restores all but the words above AR1, the two
 * deepest hardware levels and ARB. No handler runs and no cycle passes; those are just destroyed.
 * So that it also tests programs that never enable interrupts, the check has a mask of its own:
 * clear as main begins, and from then on set and cleared whenever INTM is. */
#include "analysis/analysis.h"

enum { SAFE_LEVELS = ISA_STACK_LEVELS - 2, GARBAGE = 0xDEAD };

struct storm {
  struct machine *machine;
  struct software_stack *software;
  struct hardware_stack *hardware;
  struct unwritten *unwritten;
  bool masked;
};

static void destroy_dead_words(struct storm *storm) {
  struct machine *m = storm->machine;
  unsigned count =
      storm->software->area ? software_stack_take_dead_words(storm->software) : CONTEXT_WORDS - 1;
  for (unsigned i = count; i > 0; i--) {
    uint16_t address = m->cpu.ar[AR_STACK] + i;
    uint16_t *word = bus_cell(&m->bus, SPACE_DATA, address);
    *word = *word == GARBAGE ? (uint16_t)~GARBAGE : GARBAGE;
    if (storm->unwritten)
      unwritten_forget(storm->unwritten, address);
  }
}

static void destroy_deep_levels(struct storm *storm) {
  struct machine *m = storm->machine;
  for (unsigned level = SAFE_LEVELS; level < ISA_STACK_LEVELS; level++) {
    if (storm->hardware->uses[level] == LEVEL_LIVE && storm->hardware->depth > level)
      machine_fault(m, "%u hardware stack levels are in use, but an interrupt leaves only %d",
                    storm->hardware->depth, SAFE_LEVELS);
    m->cpu.stack[level] = GARBAGE;
  }
}

static void strike(struct storm *storm) {
  struct machine *m = storm->machine;
  destroy_dead_words(storm);
  destroy_deep_levels(storm);
  m->cpu.arb = m->cpu.arp;
}

static void observe(void *context, const struct step *step) {
  struct storm *storm = context;
  const struct machine *m = storm->machine;
  bool has_begun = m->in_main && (m->has_main || storm->software->area);
  if (!has_begun || step->kind == STEP_INTERRUPT) {
    storm->masked = has_begun;
  } else if (step_is_whole(step)) {
    enum isa_op op = step->instruction->op;
    if (isa_forms[op].writes & ISA_RES_INTM)
      storm->masked = op != ISA_CLRC_INTM; /* the instruction after that one still runs first */
    else if (!storm->masked)
      strike(storm);
  }
}

void storm_new(struct arena *arena, struct software_stack *software,
               struct hardware_stack *hardware, struct unwritten *unwritten) {
  struct storm *storm = ARENA_NEW(arena, struct storm);
  *storm = (struct storm){software->machine, software, hardware, unwritten, false};
  machine_observe(software->machine, observe, storm);
}
