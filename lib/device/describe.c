/* From the JSON of a device file to struct device. Every value is checked here, so that the linker
 * and the simulator can trust what they get. A key whose value is null counts as absent. */
#include "describe.h"

#include "c2xx/arena.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MEMORIES = 64, MAX_WINDOWS = 256, MAX_WAIT_STATES = 255 };

struct reader {
  struct diagnostics *diag;
  const char *file_name;
  const char *context; /* the part being read, for messages */
  struct device *device;
  struct arena *arena;
};

static const char *const kind_names[] = {"flash", "daram", "saram", "external", "registers", NULL};
static const char *const switch_names[] = {"CNF", "PON", "DON", NULL};

static void complain(struct reader *reader, const char *key, const char *problem) {
  diag_error(reader->diag, IN_FILE(reader->file_name), "\"%s\" of %s %s", key, reader->context,
             problem);
}

static json_t *member(const json_t *object, const char *key) {
  json_t *value = json_object_get(object, key);
  return json_is_null(value) ? NULL : value;
}

/* `keys` lists what the object may hold, between blanks; a leading '!' marks what it must. */
static void check_keys(struct reader *reader, json_t *object, const char *keys) {
  g_auto(GStrv) known = g_strsplit(keys, " ", -1);
  for (char **key = known; *key; key++) {
    if (**key != '!')
      continue;
    memmove(*key, *key + 1, strlen(*key));
    if (!member(object, *key))
      complain(reader, *key, "is missing");
  }
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value) {
    if (!g_strv_contains((const char *const *)known, key))
      complain(reader, key, "is not a known key");
  }
}

/* For objects in which release 0.1.0 passed over unknown keys, so that its files still open. */
static void warn_of_keys(struct reader *reader, json_t *object, const char *name,
                         const char *const *known) {
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value) {
    if (!g_strv_contains(known, key))
      diag_warning(reader->diag, IN_FILE(reader->file_name),
                   "\"%s\" of \"%s\" is not a known key, and is ignored", key, name);
  }
}

static json_t *typed_member(struct reader *reader, const json_t *object, const char *key,
                            json_type type) {
  static const char *const problems[] = {[JSON_OBJECT] = "must be an object",
                                         [JSON_ARRAY] = "must be an array",
                                         [JSON_STRING] = "must be a string"};
  json_t *value = member(object, key);
  if (!value || json_typeof(value) == type)
    return value;
  complain(reader, key, problems[type]);
  return NULL;
}

/* JSON has no hexadecimal, so a number may also be a string such as "0x8000". */
static unsigned number(struct reader *reader, const json_t *object, const char *key,
                       unsigned fallback, unsigned min, unsigned max) {
  const json_t *value = member(object, key);
  if (!value)
    return fallback;
  char *end = NULL;
  const char *text = json_string_value(value);
  json_int_t result = text ? g_ascii_strtoll(text, &end, 0) : json_integer_value(value);
  bool is_number = text ? end != text && !*end : json_is_integer(value);
  if (is_number && result >= min && result <= max)
    return (unsigned)result;
  complain(reader, key, arena_printf(reader->arena, "must be a number from %u to %u", min, max));
  return fallback;
}

static uint16_t word(struct reader *reader, const json_t *object, const char *key) {
  return (uint16_t)number(reader, object, key, 0, 0, UINT16_MAX);
}

static double energy(struct reader *reader, const json_t *object, const char *key) {
  const json_t *value = member(object, key);
  if (value && (!json_is_number(value) || json_number_value(value) < 0))
    complain(reader, key, "must be a number of nanojoules");
  return json_number_value(value);
}

static const char *text(struct reader *reader, const json_t *object, const char *key) {
  const json_t *value = typed_member(reader, object, key, JSON_STRING);
  return arena_strdup(reader->arena, value ? json_string_value(value) : "");
}

static const char **texts(struct reader *reader, const json_t *object, const char *key) {
  const json_t *array = typed_member(reader, object, key, JSON_ARRAY);
  const char **result = ARENA_ARRAY(reader->arena, const char *, json_array_size(array) + 1);
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *item = json_string_value(json_array_get(array, i));
    if (!item)
      complain(reader, key, "must hold strings");
    result[i] = arena_strdup(reader->arena, item ? item : "");
  }
  return result;
}

static unsigned index_of(struct reader *reader, const char *key, const char *name,
                         const char *const *names) {
  for (unsigned i = 0; names[i]; i++) {
    if (!g_ascii_strcasecmp(name, names[i]))
      return i;
  }
  g_autofree char *list = g_strjoinv(", ", (char **)names);
  complain(reader, key, arena_printf(reader->arena, "must be one of %s", list));
  return 0;
}

static unsigned choice(struct reader *reader, const json_t *object, const char *key,
                       const char *const *names) {
  return member(object, key) ? index_of(reader, key, text(reader, object, key), names) : 0;
}

static unsigned switches(struct reader *reader, const json_t *object, const char *key) {
  unsigned set = 0;
  for (const char **name = texts(reader, object, key); *name; name++)
    set |= 1U << index_of(reader, key, *name, switch_names);
  return set;
}

static void read_boot_writes(struct reader *reader, const json_t *root) {
  const json_t *array = typed_member(reader, root, "boot_writes", JSON_ARRAY);
  unsigned count = json_array_size(array);
  struct device_write *writes = ARENA_ARRAY(reader->arena, struct device_write, count);
  reader->context = "a boot write";
  for (unsigned i = 0; i < count; i++) {
    json_t *item = json_array_get(array, i);
    check_keys(reader, item, "!space !address !value keep for");
    writes[i] = (struct device_write){.space = choice(reader, item, "space", device_space_names),
                                      .address = word(reader, item, "address"),
                                      .value = word(reader, item, "value"),
                                      .keep_mask = word(reader, item, "keep"),
                                      .for_switches = switches(reader, item, "for")};
    if (member(item, "space") && writes[i].space == SPACE_PROGRAM)
      complain(reader, "space", "must be data or io");
  }
  reader->device->boot_writes = writes;
  reader->device->boot_write_count = count;
}

static unsigned wait_register_after_boot(const struct device *device) {
  unsigned value = device->wait_register_reset;
  for (unsigned i = 0; i < device->boot_write_count; i++) {
    const struct device_write *write = &device->boot_writes[i];
    if (write->space == SPACE_IO && write->address == device->wait_register_address)
      value = (value & write->keep_mask) | write->value;
  }
  return value;
}

static void read_memory(struct reader *reader, json_t *json, struct device_memory *memory) {
  check_keys(reader, json,
             "!kind !words !windows block_words wait_states wait_shift wait_bits read_nj write_nj");
  memory->kind = choice(reader, json, "kind", kind_names);
  memory->size_words = number(reader, json, "words", 1, 1, ISA_SPACE_WORDS);
  memory->block_words = number(reader, json, "block_words", memory->size_words, 1, ISA_SPACE_WORDS);
  memory->wait_states = number(reader, json, "wait_states", 0, 0, MAX_WAIT_STATES);
  memory->wait_shift = number(reader, json, "wait_shift", 0, 0, ISA_WORD_BITS - 1);
  memory->wait_bits = number(reader, json, "wait_bits", 0, 0, g_bit_storage(MAX_WAIT_STATES));
  memory->read_nj = energy(reader, json, "read_nj");
  memory->write_nj = energy(reader, json, "write_nj");
  if (member(json, "wait_states"))
    memory->wait_bits = 0;
  if (memory->wait_bits)
    memory->wait_states = wait_register_after_boot(reader->device) >> memory->wait_shift &
                          ((1U << memory->wait_bits) - 1);
}

static struct device_window read_window(struct reader *reader, json_t *json,
                                        const struct device_memory *memory) {
  check_keys(reader, json, "!space !origin words offset on off alias");
  struct device_window window = {.memory = memory};
  window.space = choice(reader, json, "space", device_space_names);
  window.origin = word(reader, json, "origin");
  window.offset_words = number(reader, json, "offset", 0, 0, memory->size_words - 1);
  unsigned rest_words = memory->size_words - window.offset_words;
  window.size_words = number(reader, json, "words", rest_words, 1, rest_words);
  window.needs_on = switches(reader, json, "on");
  window.needs_off = switches(reader, json, "off");
  window.is_alias = json_is_true(member(json, "alias"));
  if (window.origin + window.size_words > ISA_SPACE_WORDS)
    complain(reader, "windows", "runs past address 0xFFFF");
  return window;
}

/* The external bus answers only where nothing on the chip does. The sort is stable. */
static int compare_priority(gconstpointer a, gconstpointer b) {
  const struct device_window *first = a, *second = b;
  return (first->memory->kind == MEMORY_EXTERNAL) - (second->memory->kind == MEMORY_EXTERNAL);
}

static void read_memories(struct reader *reader, json_t *all) {
  struct device *device = reader->device;
  struct device_memory *memories =
      ARENA_ARRAY(reader->arena, struct device_memory, json_object_size(all));
  GArray *windows = arena_array(reader->arena, sizeof(struct device_window));
  const char *name;
  json_t *json;
  json_object_foreach (all, name, json) {
    if (json_is_null(json))
      continue;
    struct device_memory *memory = &memories[device->memory_count];
    memory->name = arena_strdup(reader->arena, name);
    memory->index = device->memory_count++;
    reader->context = arena_printf(reader->arena, "memory %s", name);
    read_memory(reader, json, memory);
    const json_t *array = typed_member(reader, json, "windows", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(array); i++) {
      struct device_window window = read_window(reader, json_array_get(array, i), memory);
      g_array_append_val(windows, window);
    }
  }
  if (device->memory_count > MAX_MEMORIES || windows->len > MAX_WINDOWS)
    diag_error(reader->diag, IN_FILE(reader->file_name),
               "a device may have at most %d memories and %d windows", MAX_MEMORIES, MAX_WINDOWS);
  g_array_sort(windows, compare_priority);
  device->memories = memories;
  device->windows = (const struct device_window *)windows->data;
  device->window_count = windows->len;
}

static void read_link(struct reader *reader, json_t *json) {
  reader->context = "\"link\"";
  check_keys(reader, json, "!memory !code !data !stack !stack_words !heap_words");
  char *memory = g_strjoinv("\n", (char **)texts(reader, json, "memory"));
  reader->device->link = (struct device_link){
      .memory = arena_own(reader->arena, memory, g_free),
      .code = text(reader, json, "code"),
      .data = text(reader, json, "data"),
      .stack = text(reader, json, "stack"),
      .stack_words = word(reader, json, "stack_words"),
      .heap_words = word(reader, json, "heap_words"),
  };
}

static void read_registers(struct reader *reader, const json_t *root) {
  struct device *device = reader->device;
  json_t *wait_register = typed_member(reader, root, "wait_register", JSON_OBJECT);
  json_t *password = typed_member(reader, root, "password", JSON_OBJECT);
  warn_of_keys(reader, wait_register, "wait_register", (const char *[]){"address", "reset", NULL});
  warn_of_keys(reader, password, "password", (const char *[]){"origin", "words", NULL});
  device->watchdog_key_address = word(reader, root, "watchdog_key");
  device->wait_register_address = word(reader, wait_register, "address");
  device->wait_register_reset = word(reader, wait_register, "reset");
  device->password_origin = word(reader, password, "origin");
  device->password_words =
      number(reader, password, "words", 0, 0, ISA_SPACE_WORDS - device->password_origin);
  read_boot_writes(reader, root);
}

static void read_device(struct reader *reader, json_t *root) {
  struct device *device = reader->device;
  check_keys(reader, root,
             "!version !name !clock_hz !memories !link description cycle_nj idle_cycle_nj "
             "reset_switches wait_register watchdog_key password boot_writes peripherals");
  device->name = text(reader, root, "name");
  device->description = text(reader, root, "description");
  device->clock_hz = number(reader, root, "clock_hz", 1, 1, INT32_MAX);
  device->cycle_nj = energy(reader, root, "cycle_nj");
  device->idle_cycle_nj = energy(reader, root, "idle_cycle_nj");
  device->reset_switches = switches(reader, root, "reset_switches");
  device->peripherals = texts(reader, root, "peripherals");
  json_t *memories = typed_member(reader, root, "memories", JSON_OBJECT);
  json_t *link = typed_member(reader, root, "link", JSON_OBJECT);
  read_registers(reader, root);
  read_memories(reader, memories);
  if (link)
    read_link(reader, link);
}

struct device *device_describe(struct diagnostics *diag, const char *file_name, json_t *root) {
  struct arena *arena = arena_new();
  struct device *device = ARENA_NEW(arena, struct device);
  device->arena = arena;
  device->json = arena_own(arena, json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(10)), free);
  unsigned errors = diag->errors;
  read_device(&(struct reader){diag, file_name, "the device", device, arena}, root);
  if (diag->errors == errors)
    return device;
  device_free(device);
  return NULL;
}
