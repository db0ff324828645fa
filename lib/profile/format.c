/* The stored form of a profile: JSON, with sites, alternations and probes as rows. */
#include "c2xx/profile.h"

#include "c2xx/files.h"
#include "c2xx/isa.h"
#include "c2xx/json_text.h"

#include <jansson.h>

#define FORMAT_NAME "c2xx-profile"

/* Overlays and windows share addresses, but nothing real comes near this. */
enum { MAX_TOTAL_WORDS = 64 * ISA_SPACE_WORDS, MAX_PROBE_TIMES = 1 << 16 };

struct profile *profile_new(void) {
  struct profile *profile = g_new0(struct profile, 1);
  profile->objects = g_array_new(false, false, sizeof(struct profile_object));
  profile->sites = g_array_new(false, false, sizeof(struct profile_site));
  profile->alternations = g_array_new(false, false, sizeof(struct profile_alternation));
  profile->probes = g_array_new(false, false, sizeof(struct profile_probe));
  profile->source = source_profile_new();
  profile->fragments = g_array_new(false, false, sizeof(struct profile_fragment));
  profile->strings = g_string_chunk_new(1024);
  return profile;
}

void profile_free(struct profile *profile) {
  if (!profile)
    return;
  g_array_unref(profile->objects);
  g_array_unref(profile->sites);
  g_array_unref(profile->alternations);
  g_array_unref(profile->probes);
  source_profile_free(profile->source);
  g_array_unref(profile->fragments);
  g_string_chunk_free(profile->strings);
  g_free(profile);
}

static const char *keep_name(struct profile *profile, const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  return g_string_chunk_insert_const(profile->strings, valid);
}

void profile_add_object(struct profile *profile, const struct profile_object *object) {
  struct profile_object copy = *object;
  copy.name = keep_name(profile, object->name);
  copy.file = keep_name(profile, object->file);
  g_array_append_val(profile->objects, copy);
}

void profile_add_probe(struct profile *profile, const struct profile_probe *probe) {
  struct profile_probe copy = *probe;
  copy.function = keep_name(profile, probe->function);
  copy.counter = keep_name(profile, probe->counter);
  g_array_append_val(profile->probes, copy);
  source_profile_count(profile->source, copy.function, copy.counter, 0);
}

static json_t *format_object(const struct profile_object *object) {
  json_t *json =
      json_pack("{ss ss sI sI sb si}", "name", object->name, "file", object->file, "words",
                (json_int_t)object->size_words, "checksum", (json_int_t)object->checksum, "program",
                object->in_program, "address", object->address);
  if (object->loaded_at != PROFILE_NONE)
    json_object_set_new(json, "loaded_at", json_integer(object->loaded_at));
  if (object->entries)
    json_object_set_new(json, "entries", json_integer((json_int_t)object->entries));
  if (object->pace > 0)
    json_object_set_new(json, "pace", json_real(object->pace));
  return json;
}

static json_t *format_site(const struct profile_site *site) {
  return json_pack("[iiiiIII]", site->code, (int)site->offset_words, site->data, site->other,
                   (json_int_t)site->executions, (json_int_t)site->taken, (json_int_t)site->passes);
}

static json_t *format_alternation(const struct profile_alternation *alternation) {
  return json_pack("[iiI]", alternation->entered, alternation->other,
                   (json_int_t)alternation->count);
}

static json_t *format_probes(const struct profile *profile) {
  json_t *rows = json_array();
  for (guint i = 0; i < profile->probes->len; i++) {
    const struct profile_probe *probe = &g_array_index(profile->probes, struct profile_probe, i);
    json_array_append_new(rows,
                          json_pack("[iiissi]", probe->object, (int)probe->offset_words,
                                    probe->event, probe->function, probe->counter, probe->times));
  }
  return rows;
}

static json_t *format_functions(const struct source_profile *source) {
  json_t *functions = json_array();
  FOR_EACH (const struct source_counts, function, source->functions) {
    json_t *counters = json_object();
    FOR_EACH (const char, name, function->counter_names)
      json_object_set_new(counters, name, json_integer((json_int_t)source_count(function, name)));
    json_array_append_new(functions, json_pack("{ss sb so}", "id", function->id, "interrupt",
                                               function->serves_interrupt, "counters", counters));
  }
  return functions;
}

static void add_fragments(json_t *root, const GArray *fragments) {
  json_t *rows = json_array();
  for (guint i = 0; i < fragments->len; i++) {
    const struct profile_fragment *row = &g_array_index(fragments, struct profile_fragment, i);
    json_array_append_new(rows, json_pack("[iiiii]", row->object, (int)row->offset_words,
                                          (int)row->size_words, row->address, row->loaded_at));
  }
  json_object_set_new(root, "fragments", rows);
}

char *profile_format(const struct profile *profile) {
  json_t *objects = json_array(), *sites = json_array(), *alternations = json_array();
  for (guint i = 0; i < profile->objects->len; i++)
    json_array_append_new(
        objects, format_object(&g_array_index(profile->objects, struct profile_object, i)));
  for (guint i = 0; i < profile->sites->len; i++)
    json_array_append_new(sites,
                          format_site(&g_array_index(profile->sites, struct profile_site, i)));
  for (guint i = 0; i < profile->alternations->len; i++)
    json_array_append_new(alternations, format_alternation(&g_array_index(
                                            profile->alternations, struct profile_alternation, i)));
  json_t *root = json_pack("{ss si sI so so so}", "format", FORMAT_NAME, "version", PROFILE_VERSION,
                           "cycles", (json_int_t)profile->cycles, "objects", objects, "sites",
                           sites, "alternations", alternations);
  json_object_set_new(root, "probes", format_probes(profile));
  json_object_set_new(root, "work", json_integer((json_int_t)profile->source->work));
  json_object_set_new(root, "functions", format_functions(profile->source));
  if (profile->fragments->len)
    add_fragments(root, profile->fragments);
  GString *text = g_string_new(NULL);
  json_text_append(text, root, JSON_COMPACT);
  json_decref(root);
  return g_string_free(text, FALSE);
}

/* Counts stay far enough below 2^63 that cycles and energy can be summed from them. */
static bool is_count(json_int_t value) {
  return value >= 0 && value < (json_int_t)1 << 44;
}

static bool is_object(const struct profile *profile, int index) {
  return index >= 0 && (guint)index < profile->objects->len;
}

static bool is_operand(const struct profile *profile, int index) {
  return index == PROFILE_NONE || is_object(profile, index);
}

static bool parse_object(struct profile *profile, json_t *json) {
  struct profile_object object = {0};
  json_int_t words, checksum, address, loaded_at = PROFILE_NONE, entries = 0;
  int in_program;
  if (json_unpack(json, "{ss ss sI sI sb sI s?I s?I s?F}", "name", &object.name, "file",
                  &object.file, "words", &words, "checksum", &checksum, "program", &in_program,
                  "address", &address, "loaded_at", &loaded_at, "entries", &entries, "pace",
                  &object.pace) != 0)
    return false;
  if (address < 0 || address >= ISA_SPACE_WORDS || words < 0 || words > ISA_SPACE_WORDS - address ||
      loaded_at < PROFILE_NONE || loaded_at >= ISA_SPACE_WORDS || !is_count(entries) ||
      object.pace < 0 || object.pace > 1)
    return false;
  object.size_words = words;
  object.checksum = checksum;
  object.in_program = in_program;
  object.address = address;
  object.loaded_at = loaded_at;
  object.entries = entries;
  profile_add_object(profile, &object);
  return true;
}

static bool parse_site(struct profile *profile, json_t *json) {
  int code, offset, data, other;
  json_int_t executions, taken, passes;
  if (json_unpack(json, "[iiiiIII]", &code, &offset, &data, &other, &executions, &taken, &passes))
    return false;
  struct profile_site site = {code, offset, data, other, executions, taken, passes};
  g_array_append_val(profile->sites, site);
  return is_object(profile, code) && is_operand(profile, data) && is_operand(profile, other) &&
         site.offset_words <
             g_array_index(profile->objects, struct profile_object, code).size_words &&
         is_count(executions) && is_count(passes) && taken >= 0 && taken <= executions;
}

static bool parse_alternation(struct profile *profile, json_t *json) {
  int entered, other;
  json_int_t count;
  if (json_unpack(json, "[iiI]", &entered, &other, &count) != 0)
    return false;
  struct profile_alternation alternation = {entered, other, count};
  g_array_append_val(profile->alternations, alternation);
  return is_object(profile, entered) && is_object(profile, other) && is_count(count);
}

static bool parse_probe(struct profile *profile, json_t *json) {
  struct profile_probe probe;
  int offset, event, times;
  if (json_unpack(json, "[iiissi]", &probe.object, &offset, &event, &probe.function, &probe.counter,
                  &times) != 0 ||
      !is_object(profile, probe.object) || event < 0 || event > PROFILE_READ || times < 0 ||
      times > MAX_PROBE_TIMES)
    return false;
  probe.offset_words = offset;
  probe.event = event;
  probe.times = times;
  profile_add_probe(profile, &probe);
  return probe.offset_words <
         g_array_index(profile->objects, struct profile_object, probe.object).size_words;
}

static bool parse_function(struct profile *profile, json_t *json) {
  const char *id, *name;
  int serves_interrupt;
  json_t *counters, *count;
  if (json_unpack(json, "{ss sb so}", "id", &id, "interrupt", &serves_interrupt, "counters",
                  &counters) != 0 ||
      !json_is_object(counters))
    return false;
  source_profile_add(profile->source, id)->serves_interrupt |= serves_interrupt;
  json_object_foreach (counters, name, count) {
    if (!json_is_integer(count) || !is_count(json_integer_value(count)))
      return false;
    source_profile_count(profile->source, id, name, (double)json_integer_value(count));
  }
  return true;
}

static bool parse_fragment(struct profile *profile, json_t *json) {
  int object, offset, words, address, loaded_at;
  if (json_unpack(json, "[iiiii]", &object, &offset, &words, &address, &loaded_at) != 0)
    return false;
  struct profile_fragment fragment = {object, offset, words, address, loaded_at};
  g_array_append_val(profile->fragments, fragment);
  return is_object(profile, object) && offset >= 0 && words >= 0 && address >= 0 &&
         words <= ISA_SPACE_WORDS - address && loaded_at >= PROFILE_NONE &&
         loaded_at < ISA_SPACE_WORDS && profile->fragments->len < ISA_SPACE_WORDS &&
         (uint32_t)offset + words <=
             g_array_index(profile->objects, struct profile_object, object).size_words;
}

static const struct list {
  const char *key;
  bool (*parse)(struct profile *profile, json_t *json);
  int first_version;
  bool is_optional;
} lists[] = {{"objects", parse_object, 1, false},           {"sites", parse_site, 1, false},
             {"alternations", parse_alternation, 1, false}, {"probes", parse_probe, 2, false},
             {"functions", parse_function, 2, false},       {"fragments", parse_fragment, 2, true}};

static bool parse_list(struct diagnostics *diag, const char *path, struct profile *profile,
                       json_t *root, const struct list *list) {
  json_t *array = json_object_get(root, list->key), *element;
  if (!json_is_array(array) && (array || !list->is_optional)) {
    diag_error(diag, IN_FILE(path), "the profile is damaged: it has no list '%s'", list->key);
    return false;
  }
  size_t index;
  json_array_foreach (array, index, element)
    if (!list->parse(profile, element)) {
      diag_error(diag, IN_FILE(path), "the profile is damaged at %s[%zu]", list->key, index);
      return false;
    }
  return true;
}

static bool parse_root(struct diagnostics *diag, const char *path, struct profile *profile,
                       json_t *root) {
  const char *format;
  json_int_t version, cycles = 0, work = 0;
  if (json_unpack(root, "{ss sI s?I s?I}", "format", &format, "version", &version, "cycles",
                  &cycles, "work", &work) ||
      strcmp(format, FORMAT_NAME) != 0) {
    diag_error(diag, IN_FILE(path), "not a profile; write one with c2xx-sim --profile=FILE");
    return false;
  }
  if (version > PROFILE_VERSION) {
    diag_error(diag, IN_FILE(path), "the profile has version %lld; this release reads up to %d",
               version, PROFILE_VERSION);
    return false;
  }
  profile->cycles = MAX(cycles, 0);
  profile->source->work = (double)MAX(work, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    if (MAX(version, 1) >= lists[i].first_version &&
        !parse_list(diag, path, profile, root, &lists[i]))
      return false;
  uint64_t total_words = 0;
  for (guint i = 0; i < profile->objects->len; i++)
    total_words += g_array_index(profile->objects, struct profile_object, i).size_words;
  if (total_words > MAX_TOTAL_WORDS)
    diag_error(diag, IN_FILE(path), "the profile's objects have more than %d words",
               MAX_TOTAL_WORDS);
  return total_words <= MAX_TOTAL_WORDS;
}

struct profile *profile_parse(struct diagnostics *diag, const char *path, const char *text,
                              size_t size_bytes) {
  json_error_t error;
  json_t *root = json_loadb(text, size_bytes, 0, &error);
  if (!root) {
    diag_error(diag, (struct location){path, MAX(error.line, 0), MAX(error.column, 0), NULL},
               "not a profile: %s", error.text);
    return NULL;
  }
  struct profile *profile = profile_new();
  if (!parse_root(diag, path, profile, root))
    g_clear_pointer(&profile, profile_free);
  json_decref(root);
  return profile;
}

struct profile *profile_load(struct diagnostics *diag, const char *path) {
  g_autofree char *text = file_read_text(diag, NOWHERE, path);
  return text ? profile_parse(diag, path, text, strlen(text)) : NULL;
}
