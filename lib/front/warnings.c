/* Which warnings are on: -W options and `#pragma GCC diagnostic`, over the list in warnings.def. */
#include "context.h"

#include <string.h>

enum group { GROUP_DEFAULT, GROUP_LEGACY, GROUP_ALL, GROUP_EXTRA, GROUP_NONE };

static const struct {
  const char *name;
  enum group group;
  const char *help;
} warnings[] = {
#define WARNING(constant, name, group, help) {name, GROUP_##group, help},
#include "warnings.def"
};

const char *warning_name(enum warning warning) {
  return warnings[warning].name;
}

struct warning_levels warning_defaults(bool is_legacy) {
  struct warning_levels levels = {0};
  for (int i = 0; i < WARNING_COUNT; i++)
    levels.is_on[i] = warnings[i].group <= (is_legacy ? GROUP_LEGACY : GROUP_DEFAULT);
  return levels;
}

/* Besides its own name, a warning answers to its group's, and to "unused" or "implicit". */
static bool is_selected(enum warning warning, const char *selector) {
  const char *name = warnings[warning].name;
  if (!strcmp(selector, "all"))
    return warnings[warning].group == GROUP_ALL;
  if (!strcmp(selector, "extra"))
    return warnings[warning].group == GROUP_EXTRA;
  if (!strcmp(selector, "unused") || !strcmp(selector, "implicit"))
    return g_str_has_prefix(name, selector);
  return !strcmp(selector, name) || !strcmp(selector, "everything");
}

static bool skip_prefix(const char **text, const char *prefix) {
  bool found = g_str_has_prefix(*text, prefix);
  *text += found ? strlen(prefix) : 0;
  return found;
}

bool warning_apply(struct warning_levels *levels, const char *option) {
  bool is_negated = skip_prefix(&option, "no-");
  bool sets_severity = skip_prefix(&option, "error=");
  bool is_known = false;
  for (int i = 0; i < WARNING_COUNT; i++) {
    if (!is_selected(i, option))
      continue;
    is_known = true;
    if (sets_severity)
      levels->severity[i] = is_negated ? AS_WARNING : AS_ERROR;
    if (!sets_severity || !is_negated)
      levels->is_on[i] = !is_negated;
  }
  return is_known;
}

bool front_warning_is_known(const char *option) {
  return warning_apply(&(struct warning_levels){0}, option);
}

void front_describe_warnings(GString *out) {
  static const char *const groups[] = {"default", "--legacy", "-Wall", "-Wextra", "off"};
  for (int i = 0; i < WARNING_COUNT; i++)
    g_string_append_printf(out, "  -W%-30s %-8s %s\n", warnings[i].name, groups[warnings[i].group],
                           warnings[i].help);
}
