/* Which output section takes which input section. A rule that names an input in its braces wins,
 * the first such; otherwise the input goes by its name, BASE:NAME to the rule for BASE; otherwise
 * it gets a rule modelled on those of the standard sections. */
#include "layout.h"

#include "c2xx/boot_tables.h"
#include "c2xx/wildcards.h"
#include "input/input.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static struct output_section *output_new(struct link *link, struct rule *rule,
                                         const struct output_section *parent, bool is_listed) {
  struct output_section *output = ARENA_NEW(link->arena, struct output_section);
  output->rule = rule;
  output->parent = parent;
  output->is_listed = is_listed;
  output->type_flags = rule->type_flags || !parent ? rule->type_flags : parent->type_flags;
  output->is_overlaid = parent && (parent->is_overlaid || parent->rule->kind == RULE_UNION);
  output->rest = arena_ptr_array(link->arena);
  output->segments = arena_ptr_array(link->arena);
  output->members = arena_ptr_array(link->arena);
  output->taken = ARENA_ARRAY(link->arena, GPtrArray *, rule->steps->len);
  for (guint i = 0; i < rule->steps->len; i++)
    output->taken[i] = arena_ptr_array(link->arena);
  g_ptr_array_add(parent ? parent->members : link->outputs, output);
  if (rule->kind == RULE_SECTION && !output_find(link, rule->name))
    g_hash_table_insert(link->outputs_by_name, (char *)rule->name, output);
  FOR_EACH (struct rule, member, rule->members)
    output_new(link, member, output, is_listed);
  return output;
}

struct output_section *output_find(const struct link *link, const char *name) {
  return g_hash_table_lookup(link->outputs_by_name, name);
}

struct output_section *output_add_moved(struct link *link, const char *name, struct address run) {
  struct rule *rule = script_new_rule(link->script, arena_strdup(link->arena, name), NOWHERE);
  rule->run.is_given = rule->run.has_address = true;
  rule->run.page = (int)run.page;
  rule->run.address = run.word;
  struct output_section *output = output_new(link, rule, NULL, false);
  output->is_moved = true;
  return output;
}

void output_take(struct output_section *output, struct input_section *input) {
  if (output != input->home) {
    g_ptr_array_remove(output->rest, input);
    g_ptr_array_add(output->rest, input);
  }
  input->output = output;
}

static void settle(struct output_section *output, GPtrArray *list, struct input_section *input) {
  g_ptr_array_add(list, input);
  input->home = input->output = output;
}

static void add_present(GPtrArray *inputs, const struct output_section *output, GPtrArray *list) {
  FOR_EACH (struct input_section, input, list) {
    if (input->output == output)
      g_ptr_array_add(inputs, input);
  }
}

GPtrArray *output_inputs(const struct output_section *output) {
  GPtrArray *inputs = g_ptr_array_new();
  for (guint i = 0; i < output->rule->steps->len; i++)
    add_present(inputs, output, output->taken[i]);
  add_present(inputs, output, output->rest);
  FOR_EACH (struct output_section, member, output->members)
    g_ptr_array_extend_and_steal(inputs, output_inputs(member));
  return inputs;
}

static bool pattern_matches(const char *pattern, const struct input_section *section) {
  return wildcards_occur(pattern) ? wildcards_match(pattern, section->name)
                                  : section_is(section, pattern);
}

static bool step_names_section(const struct step *step, const struct input_section *section) {
  bool has_name = !step->section_names->len;
  for (guint i = 0; !has_name && i < step->section_names->len; i++)
    has_name = pattern_matches(step->section_names->pdata[i], section);
  return has_name;
}

static bool any_rule_is_named_for(const GPtrArray *rules, const struct input_section *section) {
  FOR_EACH (struct rule, rule, rules) {
    if (section_is(section, rule->name) || any_rule_is_named_for(rule->members, section))
      return true;
  }
  return false;
}

bool rules_list_section(const struct link *link, const struct input_section *section) {
  FOR_EACH (struct step, step, link->script->input_steps) {
    if (step_names_section(step, section) && step_names_object(step, section->object))
      return true;
  }
  return any_rule_is_named_for(link->script->rules, section);
}

/* A bare "*" means the inputs of the rule's own name. */
static void take_by_step(struct link *link, struct output_section *output, guint step_index) {
  const struct step *step = output->rule->steps->pdata[step_index];
  bool names_file = strcmp(step->file, "*") != 0, is_object_found = !names_file;
  const struct object *object = NULL;
  bool names_object = false;
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->object != object) {
      object = section->object;
      names_object = step_names_object(step, object);
      is_object_found |= names_object;
    }
    if (!names_object || !section->is_kept || section->home || !step_names_section(step, section) ||
        (!names_file && !step->section_names->len && !section_is(section, output->rule->name)))
      continue;
    settle(output, output->taken[step_index], section);
    section->placed_by_user =
        names_file ||
        (coff_section_subject(section->name) &&
         g_ptr_array_find_with_equal_func(step->section_names, section->name, g_str_equal, NULL));
  }
  if (!is_object_found && !step->is_library && !step->member && !wildcards_occur(step->file))
    diag_warning(link->diag, step->where, "no input file is named '%s'", step->file);
}

static void take_by_steps(struct link *link, struct output_section *output) {
  FOR_EACH (struct step, step, output->rule->steps) {
    if (!step->assignment)
      take_by_step(link, output, step_index);
  }
  FOR_EACH (struct output_section, member, output->members)
    take_by_steps(link, member);
}

/* The rule with the longest name that fits: .bss:a:b, then .bss:a, then .bss. */
static struct output_section *output_named_for(const struct link *link, const char *name) {
  g_autofree char *base = g_strdup(name);
  struct output_section *output;
  char *colon;
  while (!(output = output_find(link, base)) && (colon = strrchr(base, ':')))
    *colon = '\0';
  return output;
}

static struct target anywhere(const struct target *target, enum space space, unsigned attributes) {
  return (struct target){.is_given = true,
                         .page = space,
                         .range_names = target->range_names,
                         .attributes = attributes};
}

/* With the device's own map, a section follows the standard one of its kind. */
static void borrow_ranges(const struct link *link, struct target *target, const char *model_name) {
  FOR_EACH (struct rule, rule, link->script->rules) {
    if (rule_index >= link->listed_rule_count && !strcmp(rule->name, model_name))
      target->range_names = rule->load.range_names;
  }
}

static struct rule *rule_for_unlisted(struct link *link, const struct input_section *section) {
  const char *name = arena_strndup(link->arena, section->name, strcspn(section->name, ":"));
  struct rule *rule = script_new_rule(link->script, name, NOWHERE);
  bool is_code = (section->words || !strcmp(name, ".text")) && !section->is_data;
  bool is_ram_code = link->has_default_memory && link->boot_table &&
                     coff_section_name_matches(name + (*name == '.'), "ramfuncs");
  if (is_code || (section->words && link->boot_table)) {
    rule->load = anywhere(&rule->load, SPACE_PROGRAM, RANGE_INITIALIZE);
    borrow_ranges(link, &rule->load, ".text");
  }
  if (!is_code) {
    rule->run = anywhere(&rule->run, SPACE_DATA, section->words ? 0 : RANGE_WRITE);
    borrow_ranges(link, &rule->run, ".bss");
  } else if (is_ram_code) {
    rule->run = anywhere(&rule->run, SPACE_PROGRAM, 0);
    ranges_of_kind(link, SPACE_PROGRAM, MEMORY_SARAM, rule->run.range_names);
    rule->run.is_given = rule->run.range_names->len > 0;
  } else if (section_is_vectors(section)) {
    rule->load.has_address = link->has_default_memory || range_at(link, (struct address){0});
  }
  return rule;
}

static void add_unlisted_output(struct link *link, const struct input_section *section) {
  const struct output_section *output =
      output_new(link, rule_for_unlisted(link, section), NULL, false);
  if (link->settings.warns_of_unlisted && link->listed_rule_count && section->size_words &&
      section->object != link->own_object)
    diag_warning(link->diag, IN_FILE(section_origin(link, section)->name),
                 "SECTIONS has no rule for '%s'; it goes where there is room", output->rule->name);
}

static bool is_all_daram(const struct link *link, const struct output_section *output) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  ranges_of_kind(link, SPACE_DATA, MEMORY_DARAM, names);
  const GPtrArray *wanted = rule_run_target(output->rule)->range_names;
  for (guint i = 0; i < wanted->len; i++) {
    if (!g_ptr_array_find_with_equal_func(names, wanted->pdata[i], g_str_equal, NULL))
      return false;
  }
  return wanted->len > 0;
}

/* Delay lines need DARAM, wherever .bss goes. In the default link they choose first. */
static void add_daram_output(struct link *link) {
  const struct output_section *bss = output_find(link, ".bss");
  if (output_find(link, DELAY_LINE_SECTION) || (bss && is_all_daram(link, bss)))
    return;
  struct rule *rule = script_new_rule(link->script, DELAY_LINE_SECTION, NOWHERE);
  rule->run = anywhere(&rule->run, SPACE_DATA, 0);
  rule->run.may_split = true;
  ranges_of_kind(link, SPACE_DATA, MEMORY_DARAM, rule->run.range_names);
  output_new(link, rule, NULL, false);
  g_ptr_array_insert(link->outputs, (gint)link->listed_rule_count,
                     g_ptr_array_steal_index(link->outputs, link->outputs->len - 1));
}

static struct output_section *provide_output(struct link *link,
                                             const struct input_section *section) {
  if (section_is(section, DELAY_LINE_SECTION))
    add_daram_output(link);
  if (!output_named_for(link, section->name))
    add_unlisted_output(link, section);
  return output_named_for(link, section->name);
}

/* TI's linker puts a member where its library was named, and "-e .text" may count on that. */
static void lead_with_start_up(struct link *link) {
  const struct symbol *start = symbol_find_defined(link, BOOT_ENTRY_SYMBOL);
  struct input_section *section = start ? start->section : NULL;
  if (link->runtime_comes_first && section && section->object->library_name && section->home &&
      g_ptr_array_remove(section->home->rest, section))
    g_ptr_array_insert(section->home->rest, 0, section);
}

/* The rule, its own or that of a GROUP around it, that loads the section apart; or NULL. */
static const struct rule *rule_loading_apart(const struct output_section *output) {
  for (; output; output = output->parent) {
    if (rule_loads_apart(output->rule) || (output->parent && output->rule->load.is_given))
      return output->rule;
  }
  return NULL;
}

/* Start-up code cannot wait to be copied by itself, so it runs where it is loaded. */
static void separate_start_up(struct link *link) {
  const struct symbol *start = symbol_find_defined(link, BOOT_ENTRY_SYMBOL);
  struct input_section *parts[] = {start ? start->section : NULL, link->boot_table};
  struct output_section *output = NULL;
  for (size_t i = 0; link->boot_table && i < G_N_ELEMENTS(parts); i++) {
    const struct rule *copied = parts[i] ? rule_loading_apart(parts[i]->home) : NULL;
    if (!copied)
      continue;
    if (!output) {
      struct rule *rule = script_new_rule(link->script, ".boot", copied->where);
      rule->load = copied->load;
      rule->load.has_address = false;
      output = output_new(link, rule, NULL, false);
    }
    settle(output, output->rest, parts[i]);
  }
}

static bool is_packed(const struct output_section *output) {
  if (coff_section_name_matches(output->rule->name, ".bss"))
    return true;
  FOR_EACH (struct input_section, input, output->rest) {
    if (input->size_words && !g_str_has_prefix(input->name, ".const:"))
      return false;
  }
  return true;
}

/* Largest first, as TI's linker orders .bss. Among the small ones, the compiler's initialized
 * variables go together, so that their records merge. */
static int compare_for_packing(gconstpointer a, gconstpointer b) {
  const struct input_section *first = *(struct input_section *const *)a;
  const struct input_section *second = *(struct input_section *const *)b;
  enum { LARGE_WORDS = 256 };
  bool are_small = first->size_words < LARGE_WORDS && second->size_words < LARGE_WORDS;
  if (are_small && first->has_cinit != second->has_cinit)
    return second->has_cinit - first->has_cinit;
  return (int)second->size_words - (int)first->size_words;
}

static void order_for_packing(GPtrArray *outputs) {
  FOR_EACH (struct output_section, output, outputs) {
    output->is_packed = output->rest->len && is_packed(output);
    if (output->is_packed)
      g_ptr_array_sort(output->rest, compare_for_packing);
    order_for_packing(output->members);
  }
}

void outputs_gather(struct link *link) {
  FOR_EACH (struct rule, rule, link->script->rules) {
    bool is_listed = rule_index < link->listed_rule_count;
    if (is_listed || !output_find(link, rule->name))
      take_by_steps(link, output_new(link, rule, NULL, is_listed));
  }
  /* An empty section must not decide what kind of rule its name gets. */
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->is_kept && !section->home && section->size_words)
      provide_output(link, section);
  }
  FOR_EACH (struct input_section, section, link->sections) {
    if (!section->is_kept || section->home)
      continue;
    struct output_section *output = provide_output(link, section);
    settle(output, output->rest, section);
    section->placed_by_user = output->is_listed && coff_section_subject(output->rule->name);
  }
  lead_with_start_up(link);
  separate_start_up(link);
  order_for_packing(link->outputs);
}
