/* The figures of a run as JSON. docs/simulator.md lists the keys. */
#include "analysis/analysis.h"

#include "c2xx/files.h"
#include "c2xx/json_text.h"
#include "c2xx/sim.h"

#include <jansson.h>
#include <string.h>

static json_t *text(const char *bytes) {
  g_autofree char *valid = g_utf8_make_valid(bytes, -1);
  return json_string(valid);
}

static json_t *count(uint64_t number) {
  return json_integer((json_int_t)number);
}

static json_t *energy(uint64_t fj) {
  return json_real((double)fj / FEMTOJOULES_A_NANOJOULE);
}

static json_t *name_of(const struct extent *function) {
  return text(function->symbol ? function->symbol->name : function->name);
}

static json_t *function_entry(const struct extent *function, const struct function_cost *cost) {
  /* Code that control only falls or branches into has no frame to measure. */
  const struct cost *inclusive =
      cost->inclusive.cycles < cost->self.cycles ? &cost->self : &cost->inclusive;
  return json_pack("{so so so so so so so so so}", "name", name_of(function), "address",
                   count(function->address), "words", count(function->size_words), "calls",
                   count(cost->calls), "cycles", count(cost->self.cycles), "instructions",
                   count(cost->self.instructions), "energy_nj", energy(cost->self.energy_fj),
                   "inclusive_cycles", count(inclusive->cycles), "inclusive_energy_nj",
                   energy(inclusive->energy_fj));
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
                            json_pack("{so so so}", "level", count(i + 1), "count",
                                      count(costs->interrupts[i].count), "worst_latency_cycles",
                                      count(costs->interrupts[i].worst_latency_cycles)));
  return list;
}

static void add_stacks(json_t *root, const struct software_stack *software,
                       const struct hardware_stack *hardware) {
  json_t *tasks = json_array();
  unsigned main_words = 0;
  for (unsigned i = 0; i < software->areas->len; i++) {
    const struct stack_area *area = software->areas->pdata[i];
    if (area->task)
      json_array_append_new(tasks, json_pack("{so so so}", "name", name_of(area->task),
                                             "stack_address", count(area->base), "stack_words",
                                             count(area->deepest - area->base)));
    else
      main_words = area->deepest - area->base;
  }
  json_object_set_new(root, "stack_words", count(main_words));
  json_object_set_new(root, "hardware_stack_levels", count(hardware->deepest));
  json_object_set_new(root, "tasks", tasks);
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
  json_t *root =
      json_pack("{si so sf ss so so so ss so so sf so so so}", "version", SIM_STATS_VERSION,
                "device", text(m->device->name), "clock_hz", m->clock_hz, "ended_by",
                endings[m->stop], "cycles", count(m->cycles), "instructions",
                count(m->instructions), "energy_nj", energy(costs_total(costs).energy_fj),
                "energy_basis", "assumed figures of the device file, not measurements",
                "startup_cycles", count(m->main_cycle), "idle_cycles", count(costs->idle_cycles),
                "cpu_load", costs_cpu_load(costs), "worst_interrupt_latency_cycles",
                count(costs_worst_latency_cycles(costs)), "interrupts", interrupt_list(costs),
                "resets", count(m->resets));
  if (m->stop == STOP_EXIT)
    json_object_set_new(root, "exit_status", count(m->exit_status));
  add_stacks(root, software, hardware);
  json_object_set_new(root, "functions", function_list(costs));
  g_autoptr(GString) text = g_string_new(NULL);
  json_text_append(text, root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
  json_decref(root);
  return file_write(m->diag, path, text->str, text->len);
}
