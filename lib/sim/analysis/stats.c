/* The figures of a run as JSON. docs/simulator.md lists the keys. */
#include "analysis/analysis.h"

#include "c2xx/files.h"
#include "c2xx/json_text.h"
#include "c2xx/sim.h"

#include <jansson.h>

static json_t *count(uint64_t number) {
  return json_integer((json_int_t)number);
}

static json_t *energy(uint64_t fj) {
  return json_real((double)fj / FEMTOJOULES_A_NANOJOULE);
}

/* Takes over `value`. */
static void put(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value);
}

static json_t *name_of(const struct extent *function) {
  return json_text(function->symbol ? function->symbol->name : function->name);
}

static json_t *function_entry(const struct extent *function, const struct function_cost *cost) {
  /* Code that control only falls or branches into has no frame to measure. */
  const struct cost *inclusive =
      cost->inclusive.cycles < cost->self.cycles ? &cost->self : &cost->inclusive;
  json_t *entry = json_object();
  put(entry, "name", name_of(function));
  put(entry, "address", count(function->address));
  put(entry, "words", count(function->size_words));
  put(entry, "calls", count(cost->calls));
  put(entry, "cycles", count(cost->self.cycles));
  put(entry, "instructions", count(cost->self.instructions));
  put(entry, "energy_nj", energy(cost->self.energy_fj));
  put(entry, "idle_cycles", count(cost->idle_cycles));
  put(entry, "outlined_cycles", count(cost->outlined.cycles));
  put(entry, "outlined_energy_nj", energy(cost->outlined.energy_fj));
  put(entry, "inclusive_cycles", count(inclusive->cycles));
  put(entry, "inclusive_energy_nj", energy(inclusive->energy_fj));
  put(entry, "longest_call_cycles", count(cost->longest_call_cycles));
  return entry;
}

static json_t *function_list(const struct costs *costs) {
  const struct program *program = costs->machine->program;
  json_t *list = json_array();
  for (unsigned i = 0; i < program->functions->len; i++)
    if (i > 0 || costs->functions[i].self.cycles)
      json_array_append_new(list,
                            function_entry(program_function(program, i), &costs->functions[i]));
  return list;
}

static json_t *interrupt_list(const struct costs *costs) {
  json_t *list = json_array();
  for (unsigned i = 0; i < INTERRUPT_LEVELS; i++)
    if (costs->interrupts[i].count)
      json_array_append_new(list,
                            json_pack("{so so so so}", "level", count(i + 1), "count",
                                      count(costs->interrupts[i].count), "worst_latency_cycles",
                                      count(costs->interrupts[i].worst_latency_cycles), "lost",
                                      count(costs->machine->lost_requests[i])));
  return list;
}

static void add_stacks(json_t *root, const struct software_stack *software,
                       const struct hardware_stack *hardware) {
  json_t *tasks = json_array();
  unsigned main_words = 0;
  FOR_EACH (const struct stack_area, area, software->areas) {
    if (area->task)
      json_array_append_new(tasks, json_pack("{so so so}", "name", name_of(area->task),
                                             "stack_address", count(area->base), "stack_words",
                                             count(area->deepest - area->base)));
    else
      main_words = area->deepest - area->base;
  }
  put(root, "stack_words", count(main_words));
  put(root, "hardware_stack_levels", count(hardware->deepest));
  put(root, "tasks", tasks);
}

bool stats_write(const char *path, const struct costs *costs, const struct software_stack *software,
                 const struct hardware_stack *hardware) {
  static const char *const endings[] = {[STOP_NONE] = "stopped",
                                        [STOP_PAUSE] = "stopped",
                                        [STOP_INTERRUPTED] = "interrupted",
                                        [STOP_CYCLE_LIMIT] = "max-cycles",
                                        [STOP_END_OF_STIMULUS] = "stimulus",
                                        [STOP_FAULT] = "fault",
                                        [STOP_EXIT] = "exit"};
  enum { SIGNIFICANT_DIGITS = 15 };
  const struct machine *m = costs->machine;
  json_t *root = json_object();
  put(root, "version", count(SIM_STATS_VERSION));
  put(root, "device", json_text(m->device->name));
  put(root, "clock_hz", json_real(m->clock_hz));
  put(root, "ended_by", json_text(endings[m->stop]));
  put(root, "cycles", count(m->cycles));
  put(root, "instructions", count(m->instructions));
  put(root, "energy_nj", energy(costs_total(costs).energy_fj));
  put(root, "energy_basis", json_text("assumed figures of the device file, not measurements"));
  put(root, "startup_cycles", count(m->main_cycle));
  put(root, "idle_cycles", count(costs->idle_cycles));
  put(root, "cpu_load", json_real(costs_cpu_load(costs)));
  put(root, "worst_interrupt_latency_cycles", count(costs_worst_latency_cycles(costs)));
  put(root, "longest_interrupts_off_cycles", count(costs->longest_masked.cycles));
  if (costs->longest_masked.cycles)
    put(root, "longest_interrupts_off_address", count(costs->longest_masked.address));
  put(root, "interrupts", interrupt_list(costs));
  put(root, "resets", count(m->resets));
  if (m->stop == STOP_EXIT)
    put(root, "exit_status", count(m->exit_status));
  add_stacks(root, software, hardware);
  put(root, "functions", function_list(costs));
  g_autoptr(GString) contents = g_string_new(NULL);
  json_text_append(contents, root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
  json_decref(root);
  return file_write(m->diag, path, contents->str, contents->len);
}
