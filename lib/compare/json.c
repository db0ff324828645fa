/* The comparison as JSON. docs/commands.md lists the keys. */
#include "comparison.h"

#include "c2xx/compare.h"
#include "c2xx/json_text.h"

#include <jansson.h>
#include <stdlib.h>

static void set_figures(json_t *object, const double *figures, unsigned count) {
  for (unsigned metric = 0; metric < count; metric++)
    json_object_set_new(object, metric_names[metric].key,
                        metric == METRIC_ENERGY ? json_real(figures[metric])
                                                : json_integer((json_int_t)figures[metric]));
}

static json_t *functions_json(const struct comparison *comparison, const struct run *run) {
  json_t *list = json_array();
  FOR_EACH (const char, name, comparison->function_names) {
    const struct function *function = run_function(run, name);
    if (!function)
      continue;
    json_t *entry = json_pack("{ss}", "name", name);
    set_figures(entry, function->figures, FUNCTION_METRIC_COUNT);
    json_array_append_new(list, entry);
  }
  return list;
}

static json_t *run_json(const struct comparison *comparison, const struct run *run) {
  json_t *entry =
      json_pack("{ss si sb ss}", "setting", run->setting, "exit_status", run->exit_status,
                "reached_cycle_limit", run->reached_limit, "output_sha256", run->output_checksum);
  set_figures(entry, run->figures, METRIC_COUNT);
  json_object_set_new(entry, "on_front", json_boolean(is_on_front(comparison, run)));
  json_object_set_new(entry, "functions", functions_json(comparison, run));
  return entry;
}

void comparison_append_json(GString *out, const struct comparison *comparison) {
  json_t *runs = json_array(), *fits = json_array(), *misfits = json_array();
  for (unsigned i = 0; i < comparison->run_count; i++)
    json_array_append_new(runs, run_json(comparison, &comparison->runs[i]));
  FOR_EACH (const struct run, run, comparison->fits)
    json_array_append_new(fits, run_json(comparison, run));
  FOR_EACH (const struct run, run, comparison->misfits)
    json_array_append_new(misfits,
                          json_pack("{ss ss}", "setting", run->setting, "message", run->misfit));
  json_t *root = json_pack("{si ss so so so}", "version", COMPARE_JSON_VERSION, "program",
                           comparison->title, "runs", runs, "fits", fits, "not_fitting", misfits);
  json_text_append(out, root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
  json_decref(root);
}
