/* From the words of a rule to the page and the memory ranges that they mean. */
#include "layout.h"

#include <string.h>

const struct range *range_among(const GPtrArray *ranges, struct address address) {
  FOR_EACH (struct range, range, ranges) {
    if (range->page == address.page && address.word - range->origin < range->size_words)
      return range;
  }
  return NULL;
}

const struct range *range_at(const struct link *link, struct address address) {
  return range_among(link->script->ranges, address);
}

static bool is_of_kind(const struct link *link, const struct range *range, enum memory_kind kind) {
  for (unsigned done = 0, run_words; done < range->size_words; done += run_words) {
    const struct device_window *window =
        memory_run_at(link, (struct address){range->page, range->origin + done},
                      range->size_words - done, &run_words);
    if (!window || window->memory->kind != kind)
      return false;
  }
  return true;
}

void ranges_of_kind(const struct link *link, enum space space, enum memory_kind kind,
                    GPtrArray *names) {
  FOR_EACH (struct range, range, link->script->ranges) {
    if (range->page == space && is_of_kind(link, range, kind))
      g_ptr_array_add(names, (char *)range->name);
  }
}

/* The exact spelling is preferred. */
static struct range *find_range(const struct link *link, const char *name, int page) {
  struct range *found = NULL;
  FOR_EACH (struct range, range, link->script->ranges) {
    if ((page == NO_PAGE || range->page == (unsigned)page) &&
        !g_ascii_strcasecmp(range->name, name) && (!found || !strcmp(range->name, name)))
      found = range;
  }
  return found;
}

GPtrArray *target_ranges(const struct link *link, const struct target *target) {
  GPtrArray *ranges = g_ptr_array_new();
  for (guint i = 0; i < target->range_names->len; i++)
    g_ptr_array_add(ranges, find_range(link, target->range_names->pdata[i], target->page));
  FOR_EACH (struct range, range, link->script->ranges) {
    if (!target->range_names->len && range->page == (unsigned)target->page &&
        !(target->attributes & ~range->attributes))
      g_ptr_array_add(ranges, range);
  }
  return ranges;
}

/* Without PAGE, TI's linker means page 0. That is kept wherever it can work. */
static int implied_page(const struct link *link, const struct output_section *output,
                        const struct target *target) {
  const struct rule *rule = output->rule;
  g_autoptr(GPtrArray) inputs = output_inputs(output);
  bool is_variables = true;
  FOR_EACH (struct input_section, input, inputs)
    is_variables &= !input->words;
  bool is_copied_data = target == &rule->run && coff_section_name_matches(rule->name, ".const");
  bool is_data =
      (is_variables && !coff_section_name_matches(rule->name, ".text")) || is_copied_data;
  if (target->has_address && !range_at(link, (struct address){SPACE_PROGRAM, target->address}))
    is_data = is_data || range_at(link, (struct address){SPACE_DATA, target->address});
  int page = is_data ? SPACE_DATA : SPACE_PROGRAM;
  if (target->has_address && !link->has_default_memory &&
      !range_at(link, (struct address){page, target->address}))
    return SPACE_PROGRAM;
  if (!target->range_names->len || find_range(link, target->range_names->pdata[0], page))
    return page;
  const struct range *range = find_range(link, target->range_names->pdata[0], NO_PAGE);
  return range ? (int)range->page : page;
}

static void resolve_target(struct link *link, const struct output_section *output,
                           struct target *target) {
  if (target->page == NO_PAGE)
    target->page = implied_page(link, output, target);
  FOR_EACH (const char, name, target->range_names) {
    if (find_range(link, name, target->page))
      continue;
    diag_error(link->diag, output->rule->where, "page %d has no memory range %s for '%s'",
               target->page, name, output->rule->name);
    const struct range *other = find_range(link, name, NO_PAGE);
    if (other)
      diag_note(link->diag, other->where, "%s is on page %u", other->name, other->page);
  }
}

static bool has_place(const struct target *target) {
  return target->has_address || target->range_names->len;
}

/* A member runs where its GROUP or UNION puts it, so its own place can only be where it loads. */
static void resolve_outputs(struct link *link, GPtrArray *outputs, bool are_members) {
  FOR_EACH (struct output_section, output, outputs) {
    struct rule *rule = output->rule;
    if (are_members && has_place(&rule->run))
      diag_error(link->diag, rule->where,
                 "'%s' cannot choose where it runs inside a GROUP or UNION", rule->name);
    if (rule->run.is_given && !rule->load.is_given) {
      rule->run.page = rule->run.page == NO_PAGE ? rule->load.page : rule->run.page;
      rule->run.alignment_words = MAX(rule->run.alignment_words, rule->load.alignment_words);
      rule->run.block_words = MAX(rule->run.block_words, rule->load.block_words);
    }
    resolve_target(link, output, &rule->load);
    resolve_target(link, output, &rule->run);
    resolve_outputs(link, output->members, true);
  }
}

void targets_resolve(struct link *link) {
  resolve_outputs(link, link->outputs, false);
}
