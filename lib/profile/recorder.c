/* Counting a run, one instruction at a time.
 *
 * Two maps give the object at each address. Each program address has a short chain of sites, one
 * for each combination of objects that its instruction has touched. Entries into objects are kept
 * in most-recently-used order, which gives how often two functions alternate (the temporal
 * relationship graph of Gloy and Smith, TOPLAS 1999), and so how often an overlay would reload. */
#include "c2xx/files.h"
#include "c2xx/isa.h"
#include "c2xx/profile.h"

struct chained_site {
  struct profile_site site;
  struct chained_site *next;
};

struct profile_recorder {
  struct profile *profile;
  int32_t program_objects[ISA_SPACE_WORDS], data_objects[ISA_SPACE_WORDS];
  uint16_t program_offsets[ISA_SPACE_WORDS]; /* in the object */
  GArray *fragments;                         /* an object that is not split is one */
  guint split_count;                         /* the fragments of the others come first */
  bool loads_overlay[ISA_SPACE_WORDS];
  struct chained_site *sites[ISA_SPACE_WORDS];
  uint64_t program_reads[ISA_SPACE_WORDS];
  int32_t running;
  GArray *recent;          /* entered objects, the latest first */
  uint64_t **alternations; /* [entered][other]; a row is made when first needed */
};

static struct profile_object *object_at(const struct profile_recorder *recorder, guint index) {
  return &g_array_index(recorder->profile->objects, struct profile_object, index);
}

static const struct profile_fragment *fragment_at(const struct profile_recorder *recorder,
                                                  guint index) {
  return &g_array_index(recorder->fragments, struct profile_fragment, index);
}

/* Enters into the maps the objects that arrive when the instruction at `loaded_at` runs. */
static void map_objects(struct profile_recorder *recorder, int32_t loaded_at) {
  for (guint i = 0; i < recorder->fragments->len; i++) {
    const struct profile_fragment *fragment = fragment_at(recorder, i);
    if (fragment->loaded_at != loaded_at)
      continue;
    bool in_program = object_at(recorder, fragment->object)->in_program;
    int32_t *map = in_program ? recorder->program_objects : recorder->data_objects;
    for (uint32_t word = 0; word < fragment->size_words; word++) {
      map[fragment->address + word] = fragment->object;
      if (in_program)
        recorder->program_offsets[fragment->address + word] = fragment->offset_words + word;
    }
  }
}

/* Takes the fragments out of the layout, as a profile does not depend on them. */
static GArray *list_fragments(struct profile *profile) {
  GArray *fragments = g_array_copy(profile->fragments);
  g_autofree bool *is_split = g_new0(bool, profile->objects->len);
  for (guint i = 0; i < fragments->len; i++)
    is_split[g_array_index(fragments, struct profile_fragment, i).object] = true;
  g_array_set_size(profile->fragments, 0);
  for (guint i = 0; i < profile->objects->len; i++) {
    const struct profile_object *object =
        &g_array_index(profile->objects, struct profile_object, i);
    struct profile_fragment all = {(int32_t)i, 0, object->size_words, object->address,
                                   object->loaded_at};
    if (!is_split[i])
      g_array_append_val(fragments, all);
  }
  return fragments;
}

static struct profile *whole_spaces(void) {
  struct profile *profile = profile_new();
  for (int in_program = 1; in_program >= 0; in_program--)
    profile_add_object(profile, &(struct profile_object){.name = in_program ? "program" : "data",
                                                         .file = "",
                                                         .size_words = ISA_SPACE_WORDS,
                                                         .in_program = in_program,
                                                         .loaded_at = PROFILE_NONE});
  return profile;
}

struct profile_recorder *profile_recorder_new(struct diagnostics *diag, const char *image_path,
                                              const char *layout, size_t size_bytes) {
  struct profile *profile =
      layout ? profile_parse(diag, image_path, layout, size_bytes) : whole_spaces();
  if (!profile)
    return NULL;
  struct profile_recorder *recorder = g_new0(struct profile_recorder, 1);
  recorder->profile = profile;
  recorder->split_count = profile->fragments->len;
  recorder->fragments = list_fragments(profile);
  recorder->running = PROFILE_NONE;
  recorder->recent = g_array_new(false, false, sizeof(int32_t));
  recorder->alternations = g_new0(uint64_t *, profile->objects->len);
  for (unsigned address = 0; address < ISA_SPACE_WORDS; address++)
    recorder->program_objects[address] = recorder->data_objects[address] = PROFILE_NONE;
  map_objects(recorder, PROFILE_NONE);
  for (guint i = 0; i < recorder->fragments->len; i++)
    if (fragment_at(recorder, i)->loaded_at != PROFILE_NONE)
      recorder->loads_overlay[fragment_at(recorder, i)->loaded_at] = true;
  return recorder;
}

void profile_recorder_free(struct profile_recorder *recorder) {
  if (!recorder)
    return;
  for (unsigned address = 0; address < ISA_SPACE_WORDS; address++)
    for (struct chained_site *site = recorder->sites[address], *next; site; site = next) {
      next = site->next;
      g_free(site);
    }
  for (guint i = 0; i < recorder->profile->objects->len; i++)
    g_free(recorder->alternations[i]);
  g_free((void *)recorder->alternations);
  g_array_unref(recorder->recent);
  g_array_unref(recorder->fragments);
  profile_free(recorder->profile);
  g_free(recorder);
}

/* Moves `entered` to the front of the recent objects, counting each that it passes. */
static void record_entry(struct profile_recorder *recorder, int32_t entered) {
  object_at(recorder, entered)->entries++;
  if (!recorder->alternations[entered]) {
    recorder->alternations[entered] = g_new0(uint64_t, recorder->profile->objects->len);
    g_array_prepend_val(recorder->recent, entered);
    return;
  }
  int32_t *recent = &g_array_index(recorder->recent, int32_t, 0), carried = entered;
  for (; *recent != entered; recent++) {
    int32_t passed = *recent;
    recorder->alternations[entered][passed]++;
    *recent = carried;
    carried = passed;
  }
  *recent = carried;
}

static int32_t operand_object(const struct profile_recorder *recorder, int32_t address,
                              bool in_program) {
  if (address == PROFILE_NONE)
    return PROFILE_NONE;
  return (in_program ? recorder->program_objects : recorder->data_objects)[(uint16_t)address];
}

static struct profile_site *find_site(struct profile_recorder *recorder,
                                      const struct profile_step *step, int32_t code) {
  int32_t data = operand_object(recorder, step->data_address, false);
  int32_t other = operand_object(recorder, step->other_address, step->other_in_program);
  uint32_t offset_words = recorder->program_offsets[step->pc];
  struct chained_site **link = &recorder->sites[step->pc];
  for (; *link; link = &(*link)->next)
    if ((*link)->site.code == code && (*link)->site.data == data && (*link)->site.other == other &&
        (*link)->site.offset_words == offset_words)
      return &(*link)->site;
  *link = g_new0(struct chained_site, 1);
  (*link)->site = (struct profile_site){
      .code = code, .offset_words = offset_words, .data = data, .other = other};
  return &(*link)->site;
}

void profile_record(struct profile_recorder *recorder, const struct profile_step *step) {
  if (recorder->loads_overlay[step->pc])
    map_objects(recorder, step->pc);
  int32_t code = recorder->program_objects[step->pc], before = recorder->running;
  recorder->running = code;
  if (code == PROFILE_NONE)
    return;
  if (code != before && !recorder->program_offsets[step->pc])
    record_entry(recorder, code);
  struct profile_site *site = find_site(recorder, step, code);
  site->executions++;
  site->taken += step->taken;
  site->passes += step->passes;
  if (step->other_in_program)
    recorder->program_reads[(uint16_t)step->other_address]++;
}

static void collect_alternations(const struct profile_recorder *recorder) {
  struct profile *profile = recorder->profile;
  int32_t object_count = (int32_t)profile->objects->len;
  g_array_set_size(profile->alternations, 0);
  for (int32_t entered = 0; entered < object_count; entered++)
    for (int32_t other = 0; recorder->alternations[entered] && other < object_count; other++) {
      struct profile_alternation row = {entered, other, recorder->alternations[entered][other]};
      if (row.count)
        g_array_append_val(profile->alternations, row);
    }
}

static uint16_t address_of(const struct profile_recorder *recorder,
                           const struct profile_probe *probe) {
  for (guint i = 0; i < recorder->split_count; i++) {
    const struct profile_fragment *fragment = fragment_at(recorder, i);
    if (fragment->object == probe->object &&
        probe->offset_words - fragment->offset_words < fragment->size_words)
      return fragment->address + probe->offset_words - fragment->offset_words;
  }
  return object_at(recorder, probe->object)->address + probe->offset_words;
}

static uint64_t count_events(const struct profile_recorder *recorder,
                             const struct profile_probe *probe) {
  const struct profile_object *object = object_at(recorder, probe->object);
  unsigned address = address_of(recorder, probe);
  if (probe->event == PROFILE_ENTERED)
    return object->entries;
  if (probe->event == PROFILE_READ)
    return recorder->program_reads[address];
  uint64_t count = 0;
  for (const struct chained_site *it = recorder->sites[address]; it; it = it->next)
    if (it->site.code == probe->object && it->site.offset_words == probe->offset_words)
      count +=
          probe->event == PROFILE_TAKEN ? it->site.taken : it->site.executions - it->site.taken;
  return count;
}

/* The probes have then done their job, and stay out of the profile. */
static void collect_source_counts(const struct profile_recorder *recorder) {
  struct profile *profile = recorder->profile;
  for (guint i = 0; i < profile->probes->len; i++) {
    const struct profile_probe *probe = &g_array_index(profile->probes, struct profile_probe, i);
    source_profile_count(profile->source, probe->function, probe->counter,
                         (double)count_events(recorder, probe) * probe->times);
  }
  g_array_set_size(profile->probes, 0);
  profile->source->work = 0;
  for (guint i = 0; i < profile->sites->len; i++) {
    const struct profile_site *site = &g_array_index(profile->sites, struct profile_site, i);
    profile->source->work +=
        object_at(recorder, site->code)->pace * (double)MAX(site->executions, site->passes);
  }
}

bool profile_recorder_write(struct profile_recorder *recorder, struct diagnostics *diag,
                            uint64_t cycles, const char *path) {
  struct profile *profile = recorder->profile;
  profile->cycles = cycles;
  g_array_set_size(profile->sites, 0);
  for (unsigned address = 0; address < ISA_SPACE_WORDS; address++)
    for (const struct chained_site *site = recorder->sites[address]; site; site = site->next)
      g_array_append_val(profile->sites, site->site);
  collect_alternations(recorder);
  collect_source_counts(recorder);
  g_autofree char *text = profile_format(profile);
  return file_write(diag, path, text, strlen(text));
}
