/* Cycles, instructions and energy, by function and by call; CPU load and interrupt latency.
 *
 * An instruction is charged to the function that holds it. A function's inclusive cost runs from
 * its first instruction to its return, without the interrupts and other tasks in between, and
 * counts once however deep it recurses. Energy is the device file's figure for each cycle, plus
 * its figure for each word that is fetched, read or written. */
#include "analysis/analysis.h"

#include "c2xx/outlined.h"

#include <math.h>

static void add_cost(struct cost *sum, struct cost cost) {
  sum->cycles += cost.cycles;
  sum->instructions += cost.instructions;
  sum->energy_fj += cost.energy_fj;
}

static struct cost cost_between(struct cost earlier, struct cost later) {
  return (struct cost){later.cycles - earlier.cycles, later.instructions - earlier.instructions,
                       later.energy_fj - earlier.energy_fj};
}

static void charge_address(struct costs *costs, uint16_t address, struct cost cost) {
  const struct extent *function = program_function_at(costs->machine->program, address);
  struct cost **row = &costs->by_address[function->index];
  if (!*row)
    *row = ARENA_ARRAY(costs->arena, struct cost,
                       function->section ? function->size_words : ISA_SPACE_WORDS);
  add_cost(&(*row)[extent_offset(function, address)], cost);
}

static void credit_outlined(struct costs *costs, const struct task *task, struct cost cost) {
  for (unsigned depth = 0; depth < task->frames->len; depth++) {
    struct function_cost *caller = &costs->functions[task_frame(task, depth)->function->index];
    if (!caller->is_outlined) {
      add_cost(&caller->outlined, cost);
      return;
    }
  }
}

/* Charges all that the machine has done up to `cycle`, and that nothing was yet charged for. */
static void charge(struct costs *costs, uint16_t address, uint64_t cycle, bool asleep) {
  const struct machine *m = costs->machine;
  struct task *task = costs->calls->task;
  struct cost counters = {cycle, m->instructions, m->access_energy_fj};
  struct cost cost = cost_between(costs->charged, counters);
  costs->charged = counters;
  cost.energy_fj += cost.cycles * (asleep ? costs->idle_cycle_fj : costs->cycle_fj);
  struct function_cost *function = &costs->functions[m->program->function_at[address]];
  add_cost(&function->self, cost);
  if (function->is_outlined)
    credit_outlined(costs, task, cost);
  add_cost(&task->spent, cost);
  if ((asleep || task_frame(task, 0)->is_idle) && m->in_main) {
    costs->idle_cycles += cost.cycles;
    function->idle_cycles += cost.cycles;
  }
  if (costs->by_address)
    charge_address(costs, address, cost);
}

/* From the end of the step that sets INTM to the end of the CLRC INTM. Start-up does not count. */
static void follow_masking(struct costs *costs, const struct step *step) {
  const struct machine *m = costs->machine;
  if (m->cpu.intm && costs->masked_since == NEVER && costs->first_unmasked_cycle != NEVER) {
    costs->masked_since = m->cycles;
    costs->masked_at = step->taken ? m->cpu.pc : step->pc;
  } else if (!m->cpu.intm && costs->masked_since != NEVER) {
    if (m->cycles - costs->masked_since > costs->longest_masked.cycles)
      costs->longest_masked = (struct stretch){m->cycles - costs->masked_since, costs->masked_at};
    costs->masked_since = NEVER;
  }
}

/* The instructions that we are not shown lie in the same function as the next step that we are. */
static void observe(void *context, const struct step *step) {
  struct costs *costs = context;
  uint64_t cycle = costs->machine->cycles;
  if (step->kind == STEP_INSTRUCTION || step->kind == STEP_PAUSE)
    charge(costs, step->pc, cycle, false);
  if (step->kind == STEP_INTERRUPT || step->kind == STEP_SLEEP)
    charge(costs, step->pc, cycle - step->cycles, false);
  if (step->kind == STEP_SLEEP)
    charge(costs, step->pc, cycle, true);
  if (step->kind == STEP_INSTRUCTION && step->instruction->op == ISA_CLRC_INTM)
    costs->first_unmasked_cycle = MIN(costs->first_unmasked_cycle, cycle);
  if (step->kind == STEP_RESET)
    costs->first_unmasked_cycle = costs->masked_since = NEVER;
  follow_masking(costs, step);
}

/* A flag that was set while the program was still setting itself up has not been kept waiting. */
static void take_interrupt(struct costs *costs, const struct step *step) {
  const struct machine *m = costs->machine;
  charge(costs, m->cpu.pc, m->cycles, false);
  if (step->raised_at == NEVER)
    return;
  struct interrupt_record *record = &costs->interrupts[step->operand - 1];
  uint64_t since = MAX(step->raised_at, MIN(costs->first_unmasked_cycle, m->cycles));
  record->count++;
  record->worst_latency_cycles = MAX(record->worst_latency_cycles, m->cycles - since);
}

static void entered(void *context, struct task *task, const struct step *step) {
  struct costs *costs = context;
  struct frame *frame = task_frame(task, 0);
  struct function_cost *function = &costs->functions[frame->function->index];
  bool inherits = frame->kind == FRAME_CALL || frame->kind == FRAME_JUMP;
  function->calls += !frame_is_local_call(frame);
  frame->is_idle = function->is_idle || (inherits && task_frame(task, 1)->is_idle);
  if (step->kind == STEP_INTERRUPT)
    take_interrupt(costs, step);
}

static bool is_recursive(const struct task *task) {
  const struct extent *function = task_frame(task, 0)->function;
  for (unsigned depth = 1;
       depth < task->frames->len && task_frame(task, depth - 1)->kind != FRAME_INTERRUPT; depth++)
    if (task_frame(task, depth)->function == function)
      return true;
  return false;
}

static unsigned hash_arc(const void *key) {
  const struct arc *arc = key;
  return arc->callee->index << ISA_WORD_BITS | arc->from;
}

static gboolean arcs_are_equal(const void *left, const void *right) {
  const struct arc *a = left, *b = right;
  return a->caller == b->caller && a->callee == b->callee && a->from == b->from;
}

static void record_arc(struct costs *costs, const struct task *task, struct cost cost) {
  const struct frame *frame = task_frame(task, 0);
  const struct extent *below = task_frame(task, 1)->function;
  struct arc key = {.callee = frame->function, .from = frame->from};
  key.caller = frame->from - below->address < below->size_words
                   ? below
                   : program_function_at(costs->machine->program, frame->from);
  struct arc *arc = g_hash_table_lookup(costs->arcs, &key);
  if (!arc) {
    arc = arena_copy(costs->arena, &key, sizeof key);
    g_hash_table_add(costs->arcs, arc);
  }
  arc->calls++;
  add_cost(&arc->inclusive, cost);
}

static void leaving(void *context, struct task *task, bool returned) {
  struct costs *costs = context;
  const struct frame *frame = task_frame(task, 0);
  (void)returned;
  struct cost cost = cost_between(frame->spent_before, task->spent);
  struct function_cost *function = &costs->functions[frame->function->index];
  if (!is_recursive(task))
    add_cost(&function->inclusive, cost);
  if (!frame_is_local_call(frame))
    function->longest_call_cycles = MAX(function->longest_call_cycles, cost.cycles);
  if (costs->arcs && (frame->kind == FRAME_CALL || frame->kind == FRAME_JUMP))
    record_arc(costs, task, cost);
}

struct costs *costs_new(struct arena *arena, struct calls *calls, bool by_address) {
  struct machine *m = calls->machine;
  unsigned function_count = m->program->functions->len;
  struct costs *costs = ARENA_NEW(arena, struct costs);
  costs->machine = m;
  costs->calls = calls;
  costs->arena = arena;
  costs->first_unmasked_cycle = costs->masked_since = NEVER;
  costs->functions = ARENA_ARRAY(arena, struct function_cost, function_count);
  for (unsigned i = 0; i < function_count; i++)
    costs->functions[i].is_outlined =
        g_str_has_prefix(program_function(m->program, i)->name, OUTLINED_PREFIX);
  if (by_address) {
    costs->by_address = ARENA_ARRAY(arena, struct cost *, function_count);
    costs->arcs = arena_table(arena, hash_arc, arcs_are_equal);
  }
  costs->cycle_fj = llround(m->device->cycle_nj * FEMTOJOULES_A_NANOJOULE);
  costs->idle_cycle_fj = llround(m->device->idle_cycle_nj * FEMTOJOULES_A_NANOJOULE);
  (by_address ? machine_observe : machine_observe_landmarks)(m, observe, costs);
  calls_listen(calls,
               (struct call_listener){.context = costs, .entered = entered, .leaving = leaving});
  return costs;
}

struct cost costs_total(const struct costs *costs) {
  struct cost total = {0};
  for (unsigned i = 0; i < costs->machine->program->functions->len; i++)
    add_cost(&total, costs->functions[i].self);
  return total;
}

double costs_cpu_load(const struct costs *costs) {
  uint64_t cycles = costs->machine->cycles - costs->machine->main_cycle;
  return cycles ? 1 - (double)costs->idle_cycles / (double)cycles : 1;
}

uint64_t costs_worst_latency_cycles(const struct costs *costs) {
  uint64_t worst = 0;
  for (unsigned i = 0; i < INTERRUPT_LEVELS; i++)
    worst = MAX(worst, costs->interrupts[i].worst_latency_cycles);
  return worst;
}
