/* Counts from profiles, and the layout that lets the simulator make them.
 *
 * A profile names instructions by section and offset, so it applies to a function only while that
 * has the same words. For one that has changed, only the number of its calls is used; unless the
 * profile has steered its compilation, and its notes hold the counts. */
#include "plan.h"
#include "tracing.h"

#include "probes.h"
#include "sections.h"
#include "split.h"

#define UNALLOCATED_NAME "(unallocated)"

/* FNV-1a. */
static uint32_t checksum(const struct place_item *item) {
  uint32_t sum = 2166136261U;
  const uint16_t *words = section_unsplit(item->section)->words;
  for (unsigned i = 0; item->in_program && words && i < item->size_words; i++)
    sum = (sum ^ words[i]) * 16777619U;
  return sum;
}

static struct profile_object describe(const struct place_item *item) {
  const struct object *object = item->section->object;
  return (struct profile_object){.name = item->section->name,
                                 .file = object->coff ? object->file_name : "",
                                 .size_words = item->size_words,
                                 .checksum = checksum(item),
                                 .in_program = item->in_program,
                                 .loaded_at = PROFILE_NONE};
}

/* `section` is the item's own or a copy of it, and `stub` loads it if it is overlaid. */
static void add_to_layout(struct probing *probing, const struct place_item *item,
                          const struct input_section *section, const struct input_section *stub) {
  struct profile_object object = describe(item);
  object.address = section->split ? 0 : section_run_address(section).word;
  if (item->kind == ITEM_STACK)
    object.size_words = section->segment->size_words;
  object.size_words = MIN(object.size_words, (unsigned)ISA_SPACE_WORDS - object.address);
  if (stub)
    object.loaded_at = (int32_t)section_run_address(stub).word;
  probing_add_object(probing, item->section, &object);
}

static const struct input_section *stub_of(const struct plan *plan, const struct berth *berth) {
  guint number;
  return berth && g_ptr_array_find(plan->phases, berth->phase, &number) ? plan->stubs[number]
                                                                        : NULL;
}

/* Of the object that was added last. The branches that were added to them belong to no object. */
static void add_fragments(struct profile *layout, const struct plan *plan,
                          const struct place_item *item) {
  for (unsigned i = 0; item; item = item->next, i++) {
    const struct input_section *stub = stub_of(plan, plan_berth(plan, item));
    struct profile_fragment fragment = {(int32_t)layout->objects->len - 1, item->offset_words,
                                        split_fragment(item->section->split, i)->size_words,
                                        section_run_address(item->section).word,
                                        stub ? (int32_t)section_run_address(stub).word
                                             : PROFILE_NONE};
    g_array_append_val(layout->fragments, fragment);
  }
}

/* Shows up a program that uses memory which it has not asked for. */
static void add_unallocated(const struct placer *placer, struct profile *layout) {
  const struct device *device = placer->link->device;
  for (const struct device_window *window = device->windows;
       window < device->windows + device->window_count; window++)
    if (window->space == SPACE_DATA)
      profile_add_object(layout, &(struct profile_object){.name = UNALLOCATED_NAME,
                                                          .file = window->memory->name,
                                                          .size_words = window->size_words,
                                                          .address = window->origin,
                                                          .loaded_at = PROFILE_NONE});
}

/* These change with the placement, and are costed apart. */
static bool is_boot_data(const struct link *link, const struct input_section *section) {
  return section == link->boot_table || section == link->cinit;
}

void measured_store_layout(const struct placer *placer, const struct graph *graph,
                           struct coff_object *image) {
  struct profile *layout = profile_new();
  struct probing *probing = probing_new(graph, layout);
  add_unallocated(placer, layout);
  FOR_EACH (struct place_item, item, placer->items) {
    const struct input_section *section = item->section;
    if (section->segment && !is_boot_data(placer->link, section) &&
        (section->split || !section->output->is_overlaid))
      add_to_layout(probing, item, section, NULL);
    if (section->split)
      add_fragments(layout, placer->plan, placer->plan->items->pdata[item->index]);
  }
  if (placer->plan)
    FOR_EACH (struct berth, berth, placer->plan->berths)
      if (berth->phase && !berth->item->section->split)
        add_to_layout(probing, berth->item, berth->copy ? berth->copy : berth->item->section,
                      stub_of(placer->plan, berth));
  probing_finish(probing);
  g_autofree char *text = profile_format(layout);
  coff_put_blob(image, PROFILE_LAYOUT_SECTION, PROFILE_VERSION, text, strlen(text));
  profile_free(layout);
}

static bool is_steered_object(const struct object *object) {
  FOR_EACH (const struct note, note, object->notes)
    if (note->kind == NOTE_MEASURED)
      return true;
  return false;
}

bool measured_steers_code(const struct link *link) {
  FOR_EACH (const struct object, object, link->objects)
    if (is_steered_object(object))
      return true;
  return false;
}

/* A profile's object as it is now. */
struct match {
  struct place_item *item;
  bool is_unchanged;
};

struct reading {
  struct placer *placer;
  const struct profile *profile;
  GHashTable *items_by_name; /* of GPtrArray */
  struct match *matches;
  double weight;
  bool has_steered_code;
};

static const struct profile_object *object_at(const struct reading *reading, unsigned index) {
  return &g_array_index(reading->profile->objects, struct profile_object, index);
}

/* Files get other names from one build to the next, so equal contents count for more. */
static struct match find_match(const struct reading *reading, const struct profile_object *object) {
  const GPtrArray *namesakes = g_hash_table_lookup(reading->items_by_name, object->name);
  struct match best = {0};
  int best_score = coff_section_subject(object->name) ? -1 : 0;
  for (unsigned i = 0; namesakes && i < namesakes->len; i++) {
    struct profile_object now = describe(namesakes->pdata[i]);
    bool is_unchanged = now.size_words == object->size_words && now.checksum == object->checksum;
    int score = 2 * is_unchanged + g_str_equal(now.file, object->file) + (namesakes->len == 1);
    if (now.in_program == object->in_program && score > best_score) {
      best = (struct match){namesakes->pdata[i], is_unchanged};
      best_score = score;
    }
  }
  return best;
}

static struct place_item *operand(const struct reading *reading, int32_t index) {
  return index == PROFILE_NONE ? NULL : reading->matches[index].item;
}

/* A read may be a loop's harmless look past the end of an array. */
static void reserve_if_written(const struct reading *reading, const struct profile_site *site,
                               enum isa_op op) {
  int32_t index = op == ISA_BLDD_TO ? site->other : site->data;
  if (index != PROFILE_NONE && isa_forms[op].writes & ISA_RES_MEM &&
      g_str_equal(object_at(reading, index)->name, UNALLOCATED_NAME))
    rules_reserve_address(reading->placer, object_at(reading, index)->address);
}

static void add_site(const struct reading *reading, const struct profile_site *site) {
  struct placer *placer = reading->placer;
  struct match code = reading->matches[site->code];
  struct isa_instruction instruction;
  if (!code.is_unchanged || !site->executions ||
      !code_decode((struct position){code.item->section, site->offset_words}, &instruction))
    return;
  struct use use = {.code = code.item,
                    .data = operand(reading, site->data),
                    .other = operand(reading, site->other),
                    .op = instruction.op,
                    .offset_words = site->offset_words};
  reserve_if_written(reading, site, use.op);
  double passes = (double)site->passes / (double)site->executions;
  use.count = reading->weight * (double)(site->executions - site->taken);
  count_use(placer, use, passes);
  count_direct_access(placer, code.item, site->offset_words, use.count);
  use.taken = true;
  use.count = reading->weight * (double)site->taken;
  count_use(placer, use, passes);
  struct place_item *callee = item_target(placer, code.item, site->offset_words + 1);
  if (callee && isa_forms[use.op].timing == ISA_TIMING_BRANCH)
    count_transfer(placer, placer->calls, (struct transfer){code.item, callee, use.count});
  if (use.data && (isa_forms[use.op].timing == ISA_TIMING_MOVE || use.op == ISA_MACD))
    use.data->needs_daram = true;
}

static void add_alternation(const struct reading *reading, const struct profile_alternation *row) {
  struct transfer transfer = {reading->matches[row->other].item,
                              reading->matches[row->entered].item,
                              reading->weight * (double)row->count};
  if (transfer.from && transfer.to)
    count_transfer(reading->placer, reading->placer->alternations, transfer);
}

static bool is_steered(const struct place_item *item) {
  return item->notes && item->notes->is_steered;
}

/* The same code runs more or less often once its callers inline it otherwise. */
static bool is_called_alike(const struct place_item *item, const struct profile_object *object) {
  double before = (double)object->entries + 1, now = item->notes->entries + 1;
  return now < 2 * before && before < 2 * now;
}

static void add_profile(struct reading *reading) {
  const struct profile *profile = reading->profile;
  for (unsigned i = 0; i < profile->objects->len; i++) {
    struct match match = reading->matches[i] = find_match(reading, object_at(reading, i));
    if (!match.item)
      continue;
    if (is_steered(match.item) && reading->weight == 1)
      reading->matches[i].is_unchanged &= is_called_alike(match.item, object_at(reading, i));
    match.item->is_measured |= reading->matches[i].is_unchanged;
    match.item->has_entries = true;
    match.item->entries += reading->weight * (double)object_at(reading, i)->entries;
  }
  for (unsigned i = 0; i < profile->sites->len; i++)
    add_site(reading, &g_array_index(profile->sites, struct profile_site, i));
  for (unsigned i = 0; i < profile->alternations->len; i++)
    add_alternation(reading, &g_array_index(profile->alternations, struct profile_alternation, i));
}

/* Steered code may call helpers and outlined fragments that the profiled code did not. */
static bool follows_profile(const struct reading *reading, const struct place_item *item) {
  return reading->has_steered_code && (code_is_runtime((struct position){item->section, 0}) ||
                                       is_steered_object(item->section->object));
}

static void warn_if_stale(const struct reading *reading, const char *path) {
  struct placer *placer = reading->placer;
  g_autofree bool *is_covered = g_new0(bool, placer->items->len);
  for (unsigned i = 0; i < reading->profile->objects->len; i++)
    if (reading->matches[i].is_unchanged)
      is_covered[reading->matches[i].item->index] = true;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (struct place_item, item, placer->items) {
    if (item->kind != ITEM_CODE || is_covered[item->index] || follows_profile(reading, item))
      continue;
    g_ptr_array_add(names, (char *)item->name);
    if (!g_ptr_array_find(placer->stale_items, item, NULL))
      g_ptr_array_add(placer->stale_items, item);
  }
  source_profile_warn_stale(placer->link->diag, IN_FILE(path), names);
}

static GHashTable *index_items(struct placer *placer) {
  GHashTable *table = arena_table(placer->arena, g_str_hash, g_str_equal);
  FOR_EACH (struct place_item, item, placer->items) {
    char *name = arena_own(placer->arena, g_utf8_make_valid(item->section->name, -1), g_free);
    if (!g_hash_table_contains(table, name))
      g_hash_table_insert(table, name, arena_ptr_array(placer->arena));
    g_ptr_array_add(g_hash_table_lookup(table, name), item);
  }
  return table;
}

/* Several profiles are runs of equal standing, and the counts are those of their mean. */
void measured_read(struct placer *placer) {
  const GPtrArray *paths = placer->options->profiles;
  GHashTable *items_by_name = index_items(placer);
  bool has_steered_code = measured_steers_code(placer->link);
  placer->stale_items = arena_ptr_array(placer->arena);
  for (unsigned i = 0; paths && i < paths->len; i++) {
    struct profile *profile = profile_load(placer->link->diag, paths->pdata[i]);
    if (!profile)
      continue;
    g_autofree struct match *matches = g_new0(struct match, profile->objects->len);
    struct reading reading = {placer,  profile,          items_by_name,
                              matches, 1.0 / paths->len, has_steered_code};
    add_profile(&reading);
    warn_if_stale(&reading, paths->pdata[i]);
    placer->profile_count++;
    profile_free(profile);
  }
  FOR_EACH (struct place_item, item, placer->items) {
    if (is_steered(item) && !item->is_measured) {
      item->has_entries = true;
      item->entries = item->notes->entries;
    }
  }
}
