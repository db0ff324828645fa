/* --verify=FILE.json: how far each function of the build has been checked. */
#include "plan.h"

#include "c2xx/json_text.h"

static void release(gpointer json) {
  json_decref(json);
}

struct json_t *verify_results(struct plan *plan) {
  if (!plan->verified && (plan->verifies || plan->verify_path))
    plan->verified = arena_own(plan->arena, json_array(), release);
  return plan->verified;
}

void verify_write_report(struct plan *plan) {
  if (!plan->verify_path || plan_has_failed(plan))
    return;
  json_t *root = json_pack("{si sO}", "version", 1, "functions", verify_results(plan));
  g_autoptr(GString) text = g_string_new(NULL);
  json_text_append(text, root, JSON_INDENT(2));
  json_decref(root);
  output_write_text(plan, plan->verify_path, text->str);
}
