/* Cycles, instructions and energy, by function and by call; CPU load and interrupt latency.
 *
 * An instruction is charged to the function that holds it. A function's inclusive cost runs from
 * its first instruction to its return, without the interrupts and other tasks in between, and
 * counts once however deep it recurses. Energy is the device file's figure for each cycle, plus
 * its figure for each word that is fetched, read or written. */
#include "analysis/analysis.h"

static void add_cost(struct cost *sum, struct cost cost) {
  sum->cycles += cost.cycles;
  sum->instructions += cost.instructions;
  sum->energy_nj += cost.energy_nj;
}

static double access_energy_nj(const struct costs *costs, const struct step *step) {
  const struct bus *bus = &costs->machine->bus;
  const struct decoded *instruction = step->instruction;
  unsigned data = bus->region_at[SPACE_DATA][step->address];
  unsigned fetches = step->pass == 0 ? instruction->words : 0;
  double energy = fetches * costs->read_nj[bus->region_at[SPACE_PROGRAM][step->pc]] +
                  instruction->reads_operand * costs->read_nj[data] +
                  (instruction->writes_operand | step->moved) * costs->write_nj[data];
  if (instruction->has_other) {
    unsigned other = bus->region_at[instruction->other_space][step->other_address];
    energy += (instruction->writes_other ? costs->write_nj : costs->read_nj)[other];
  }
  return energy;
}

static void charge_address(struct costs *costs, uint16_t address, struct cost cost) {
  const struct extent *function = program_function_at(costs->machine->program, address);
  struct cost **row = &costs->by_address[function->index];
  if (!*row)
    *row = ARENA_ARRAY(costs->arena, struct cost,
                       function->section ? function->size_words : SPACE_WORDS);
  add_cost(&(*row)[address - function->address], cost);
}

static inline void charge(struct costs *costs, uint16_t address, struct cost cost, bool is_idle) {
  const struct machine *m = costs->machine;
  struct task *task = costs->calls->task;
  add_cost(&costs->functions[m->program->function_at[address]].self, cost);
  add_cost(&task->spent, cost);
  if ((is_idle || task_frame(task, 0)->is_idle) && m->in_main)
    costs->idle_cycles += cost.cycles;
  if (costs->by_address)
    charge_address(costs, address, cost);
}

static void observe(void *context, const struct step *step) {
  struct costs *costs = context;
  const struct device *device = costs->machine->device;
  double cycles = (double)(int64_t)step->cycles;
  if (step->kind == STEP_INSTRUCTION) {
    double energy = cycles * device->cycle_nj + access_energy_nj(costs, step);
    charge(costs, step->pc, (struct cost){step->cycles, 1, energy}, false);
    if (step->instruction->op == ISA_CLRC_INTM)
      costs->first_unmasked_cycle = MIN(costs->first_unmasked_cycle, costs->machine->cycles);
  } else if (step->kind == STEP_SLEEP) {
    charge(costs, step->pc, (struct cost){step->cycles, 0, cycles * device->idle_cycle_nj}, true);
  } else if (step->kind == STEP_RESET) {
    costs->first_unmasked_cycle = NEVER;
  }
}

/* A flag that was set while the program was still setting itself up has not been kept waiting. */
static void take_interrupt(struct costs *costs, const struct step *step) {
  const struct machine *m = costs->machine;
  charge(costs, m->cpu.pc,
         (struct cost){step->cycles, 0, (double)step->cycles * m->device->cycle_nj}, false);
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
  function->calls++;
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
  struct cost cost = {task->spent.cycles - frame->spent_before.cycles,
                      task->spent.instructions - frame->spent_before.instructions,
                      task->spent.energy_nj - frame->spent_before.energy_nj};
  if (!is_recursive(task))
    add_cost(&costs->functions[frame->function->index].inclusive, cost);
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
  costs->functions = ARENA_ARRAY(arena, struct function_cost, function_count);
  if (by_address) {
    costs->by_address = ARENA_ARRAY(arena, struct cost *, function_count);
    costs->arcs = arena_table(arena, hash_arc, arcs_are_equal);
  }
  for (unsigned i = 1; i < m->bus.region_count; i++) {
    costs->read_nj[i] = m->bus.regions[i].window->memory->read_nj;
    costs->write_nj[i] = m->bus.regions[i].window->memory->write_nj;
  }
  machine_observe(m, observe, costs);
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
