/* What must stay where the link has put it, and which memory must be left alone.
 *
 * Whatever the user has placed on purpose stays. So does whatever the program may depend on finding
 * where it is: assembly often knows more about addresses than its relocations say. */
#include "tracing.h"

#include "c2xx/wildcards.h"
#include "sections.h"
#include "stack/hooks.h"
#include "symbols.h"

static const char *const movable_sections[] = {".text",  ".switch", ".bss",
                                               ".const", ".stack",  ".sysmem"};

void item_hold(struct place_item *item, const char *reason) {
  if (!item->stays)
    item->stays = reason;
}

void item_hold_unless_pinned(struct place_item *item, const char *reason) {
  if (item)
    item->stays_unless_pinned = reason;
}

void rules_freeze_memory(struct placer *placer, const struct place_item *item) {
  if (item->in_program)
    return;
  FOR_EACH (struct place_item, other, placer->items)
    if (!other->in_program && other->home.memory == item->home.memory)
      item_hold(other, "assembly relies on the data pages of its memory");
}

void rules_reserve_address(struct placer *placer, unsigned data_address) {
  struct spot spot = spot_at(placer, (struct address){SPACE_DATA, (uint16_t)data_address});
  if (spot.memory)
    placer->is_reserved[spot.memory->index] = true;
}

void rules_check_store(struct placer *placer, unsigned data_address, uint16_t zeros) {
  const struct device *device = placer->link->device;
  unsigned switches = 0;
  for (unsigned i = 0; i < device->boot_write_count; i++) {
    const struct device_write *write = &device->boot_writes[i];
    if (write->space == SPACE_DATA && write->address == data_address && write->value & zeros)
      switches |= write->for_switches;
  }
  for (unsigned i = 0; i < device->window_count; i++)
    if (device->windows[i].needs_on & switches)
      placer->is_reserved[device->windows[i].memory->index] = true;
}

static bool has_movable_name(const struct input_section *section) {
  for (size_t i = 0; i < G_N_ELEMENTS(movable_sections); i++)
    if (section_is(section, movable_sections[i]))
      return g_str_equal(section->home->rule->name, movable_sections[i]);
  return false;
}

static bool is_demanding(const struct target *target) {
  return target->alignment_words > 1 || target->block_words;
}

/* Files at both ends, as in { first.obj(.bss) *(.bss) last.obj(.bss) }, label the bounds. */
static bool is_enclosed(const struct rule *rule) {
  if (rule->steps->len < 3)
    return false;
  const struct step *first = rule->steps->pdata[0],
                    *last = rule->steps->pdata[rule->steps->len - 1];
  return first->file && !g_str_equal(first->file, "*") && last->file &&
         !g_str_equal(last->file, "*");
}

static bool is_specially_placed(const struct place_item *item) {
  const struct segment *segment = item->section->segment;
  const struct rule *rule = segment->output->rule;
  return item->section->placed_by_user || segment->output->type_flags || segment->output->parent ||
         rule->has_fill || is_enclosed(rule) || is_demanding(&rule->load) ||
         is_demanding(&rule->run) || (item->in_program && segment_loads_apart(segment));
}

static void hold_by_commands(struct placer *placer, struct place_item *item) {
  const struct input_section *section = item->section;
  if (section->object == placer->link->own_object && item != placer->stack && item != placer->heap)
    item_hold(item, "start-up reads it");
  else if (section_is(section, DELAY_LINE_SECTION))
    item_hold(item, "it is in DARAM already, as a delay line or beside one");
  else if (!has_movable_name(section))
    item_hold(item,
              section_is(section, ".cinit") ? "start-up reads it" : "it has a section of its own");
  else if (is_specially_placed(item))
    item_hold(item, "the command file places it");
  else if (section->words && !placer->link->boot_table)
    item_hold(item, "start-up code would not copy it");
  else if (section->words && section->segment->load.page != SPACE_PROGRAM)
    item_hold(item, "it is loaded in data space, from where start-up does not copy");
  else if (!item->home.memory)
    item_hold(item, "the device has no memory at its address");
  else if (item->in_program && section_is(section, ".const"))
    item_hold(item, "the command file leaves it in program space");
}

/* Whether the rule defines a symbol that is used, by an assignment or as LOAD_START(symbol) does.
 */
static bool is_measured(const struct link *link, const struct rule *rule) {
  FOR_EACH (struct rule_symbol, symbol, rule->symbols)
    if (symbol_is_wanted(link, symbol->name))
      return true;
  FOR_EACH (struct step, step, rule->steps)
    if (step->assignment && step->assignment->name &&
        symbol_is_wanted(link, step->assignment->name))
      return true;
  return false;
}

/* A symbol such as `end` is used to zero, copy or check its output section as a whole. */
static void hold_delimited(struct placer *placer) {
  const struct link *link = placer->link;
  g_autoptr(GHashTable) delimited = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct symbol, symbol, link->symbols)
    if (symbol->output && symbol->is_wanted)
      g_hash_table_add(delimited, symbol->output);
  FOR_EACH (struct output_section, output, link->outputs)
    if (is_measured(link, output->rule))
      g_hash_table_add(delimited, output);
  FOR_EACH (struct place_item, item, placer->items)
    if (g_hash_table_contains(delimited, item->section->output))
      item_hold(item, "the program uses the bounds of its section");
}

/* How much of the code may run before it calls the boot table: 0 if it does not call it. */
static unsigned words_before_boot(const struct placer *placer, const struct place_item *item) {
  const struct place_item *table = item_of(placer, placer->link->boot_table);
  bool is_straight = true;
  for (unsigned offset = 0; table && offset < item->size_words; offset++) {
    if (item_target(placer, item, offset) == table)
      return is_straight ? offset : item->size_words;
    is_straight &= item_target(placer, item, offset) != item;
  }
  return 0;
}

static void mark_early(const struct placer *placer, const struct place_item *item, bool *is_early) {
  if (!item || is_early[item->index] || item == placer->main)
    return;
  is_early[item->index] = true;
  unsigned words = words_before_boot(placer, item);
  for (unsigned offset = 0; offset < (words ? words : item->size_words); offset++)
    mark_early(placer, item_target(placer, item, offset), is_early);
}

static void hold_start_up(struct placer *placer) {
  const struct symbol *entry = placer->link->entry;
  g_autofree bool *is_early = g_new0(bool, placer->items->len);
  mark_early(placer, entry ? item_of(placer, entry->section) : NULL, is_early);
  FOR_EACH (struct place_item, item, placer->items)
    if (words_before_boot(placer, item))
      mark_early(placer, item, is_early);
  FOR_EACH (struct place_item, item, placer->items)
    if (is_early[item->index] && item->in_program)
      item_hold(item, "start-up may run it before anything is copied");
}

static void hold_load_labelled(struct placer *placer) {
  FOR_EACH (struct place_item, item, placer->items)
    for (unsigned offset = 0; offset < item->size_words; offset++) {
      struct place_item *target = item_target(placer, item, offset);
      if (target && item->relocation_at[offset]->to_load_address &&
          item->section->object != placer->link->own_object)
        item_hold(target, "the program uses its load address");
    }
}

/* For assembly that tracing has not reached: a direct operand with no LDP of its own anywhere. */
static void hold_unpaged(struct placer *placer, const struct place_item *code) {
  g_autoptr(GHashTable) paged = g_hash_table_new(NULL, NULL);
  const struct input_section *section = code->section;
  for (unsigned i = 0; i < section->relocations->len; i++)
    if (relocation_at(section, i)->type == COFF_PARTMS9)
      g_hash_table_add(paged, relocation_at(section, i)->section);
  for (unsigned i = 0; i < section->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(section, i);
    const struct place_item *data = item_of(placer, relocation->section);
    if (data && relocation->type == COFF_PARTLS7 && g_hash_table_add(paged, relocation->section))
      rules_freeze_memory(placer, data);
  }
}

static bool item_matches(const struct place_item *item, const char *pattern) {
  const struct input_section *section = item->section;
  for (unsigned i = 0; i <= item->symbols->len; i++) {
    const char *name = i ? item->symbols->pdata[i - 1] : item->name;
    if (wildcards_match(pattern, name) || (pattern[0] == '_' && wildcards_match(pattern + 1, name)))
      return true;
  }
  return wildcards_match(pattern, section->name) ||
         (section->object->coff && g_str_equal(pattern, section->object->file_name)) ||
         (item->kind == ITEM_STACK && g_str_equal(pattern, "stack"));
}

static GPtrArray *find_items(struct placer *placer, const char *option, const char *pattern) {
  GPtrArray *found = arena_ptr_array(placer->arena);
  FOR_EACH (struct place_item, item, placer->items)
    if (item_matches(item, pattern))
      g_ptr_array_add(found, item);
  if (!found->len)
    diag_warning(placer->link->diag, NOWHERE,
                 "%s: the program has no object '%s'; it may have been inlined or removed", option,
                 pattern);
  return found;
}

/* `name` may be that of an area, as "B0+B1". */
static void check_memory_name(struct placer *placer, const char *name) {
  const struct device *device = placer->link->device;
  g_autofree char *first = g_strndup(name, strcspn(name, "+"));
  for (unsigned i = 0; i < device->memory_count; i++)
    if (g_ascii_strcasecmp(device->memories[i].name, first) == 0)
      return;
  diag_warning(placer->link->diag, NOWHERE, "--spm-pin: %s has no memory named '%s'", device->name,
               name);
}

static void pin(struct placer *placer, const char *text) {
  const char *at = strchr(text, '@');
  if (at)
    check_memory_name(placer, at + 1);
  GPtrArray *found =
      find_items(placer, "--spm-pin", at ? arena_strndup(placer->arena, text, at - text) : text);
  FOR_EACH (struct place_item, item, found) {
    if (item->stays)
      diag_warning(placer->link->diag, NOWHERE, "--spm-pin: '%s' stays where it is, because %s",
                   item->name, item->stays);
    item->is_pinned = !item->stays;
    item->pinned_memory = at ? at + 1 : NULL;
  }
}

static void apply_lists(struct placer *placer) {
  const struct place_options *options = placer->options;
  for (unsigned i = 0; options->excludes && i < options->excludes->len; i++) {
    GPtrArray *found = find_items(placer, "--spm-exclude", options->excludes->pdata[i]);
    FOR_EACH (struct place_item, item, found)
      item_hold(item, "it is excluded");
  }
  for (unsigned i = 0; options->pins && i < options->pins->len; i++)
    pin(placer, options->pins->pdata[i]);
}

/* A stack whose size nobody has given, or can see, moves with just the words that it can need. */
static void trim_stack(struct placer *placer) {
  struct link *link = placer->link;
  if (!placer->stack || placer->stack->stays || !link->stack.may_shrink ||
      link->stack.other_words || symbol_is_wanted(link, "__STACK_SIZE"))
    return;
  unsigned needed_words = stacks_needed_words(placer->graph);
  if (needed_words)
    placer->stack->size_words = MIN(placer->stack->size_words, needed_words + STACK_MARGIN_WORDS);
}

void rules_apply(struct placer *placer) {
  FOR_EACH (struct place_item, item, placer->items)
    hold_by_commands(placer, item);
  FOR_EACH (struct place_item, item, placer->items)
    if (!item->section->object->is_compiled)
      hold_unpaged(placer, item);
  hold_delimited(placer);
  hold_start_up(placer);
  hold_load_labelled(placer);
  apply_lists(placer);
  FOR_EACH (struct place_item, item, placer->items)
    if (!item->is_pinned)
      item_hold(item, item->stays_unless_pinned);
  trim_stack(placer);
}
