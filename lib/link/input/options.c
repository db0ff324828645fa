/* TI's linker options, as they stand on dsplnk's command line and in command files. A value may be
 * joined to its option (-stack1ffh) or follow it, which is why GOption cannot read them. */
#include "input.h"

#include <string.h>

enum action {
  SET_FLAG,
  SET_LOADER_INITIALIZES,
  SET_COFF_VERSION,
  IGNORE,
  IGNORE_ALOUD,
  /* The rest take a value. */
  SET_TEXT,
  SET_SIZE,
  SET_FILL,
  ADD_TEXT,
  ADD_LIBRARY,
};

#define FIELD(name) offsetof(struct settings, name)

/* A name comes before any other that it starts with. */
static const struct option {
  const char *name;
  enum action action;
  size_t field;
} options[] = {
    {"--allow-shared-ram", SET_FLAG, FIELD(allows_shared_ram)},
    {"--keep-unused", SET_FLAG, FIELD(keeps_unused)},
    {"--gc-sections", IGNORE, 0}, /* GNU ld's, for -Wl */
    {"-gc-sections", IGNORE, 0},
    {"--Map=", SET_TEXT, FIELD(map_path)},
    {"-Map=", SET_TEXT, FIELD(map_path)},
    {"-stack", SET_SIZE, FIELD(stack_words)},
    {"-heap", SET_SIZE, FIELD(heap_words)},
    {"-ar", IGNORE_ALOUD, 0},
    {"-a", IGNORE, 0},
    {"-b", IGNORE, 0},
    {"-cr", SET_LOADER_INITIALIZES, 0},
    {"-c", SET_FLAG, FIELD(is_c_program)},
    {"-e", SET_TEXT, FIELD(entry_symbol)},
    {"-f", SET_FILL, 0},
    {"-g", ADD_TEXT, FIELD(global_names)},
    {"-h", SET_FLAG, FIELD(hides_globals)},
    {"-i", ADD_TEXT, FIELD(search_folders)},
    {"-j", SET_FLAG, FIELD(keeps_unused)},
    {"-l", ADD_LIBRARY, 0},
    {"-m", SET_TEXT, FIELD(map_path)},
    {"-o", SET_TEXT, FIELD(output_path)},
    {"-qq", IGNORE, 0},
    {"-q", IGNORE, 0},
    {"-r", SET_FLAG, FIELD(is_relocatable)},
    {"-s", SET_FLAG, FIELD(strips_symbols)},
    {"-u", ADD_TEXT, FIELD(required_names)},
    {"-v0", SET_COFF_VERSION, 0},
    {"-v1", SET_COFF_VERSION, 0},
    {"-v2xx", IGNORE, 0},
    {"-v2", SET_COFF_VERSION, 0},
    {"-w", SET_FLAG, FIELD(warns_of_unlisted)},
    {"-x", IGNORE, 0},
    {"-z", IGNORE, 0},
};

static bool takes_value(const struct option *option) {
  return option->action >= SET_TEXT;
}

/* Another linker's -entry=main is not our -e with the value "ntry=main". */
static bool may_be_joined(const struct option *option, const char *value) {
  bool is_name = option->action != SET_SIZE && option->action != SET_FILL;
  return takes_value(option) &&
         !(is_name && strlen(option->name) == 2 && value[strspn(value, G_CSET_a_2_z "-")] == '=');
}

static const struct option *find_option(const char *text) {
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    size_t length = strlen(options[i].name);
    if (!g_ascii_strncasecmp(text, options[i].name, length) &&
        (!text[length] || may_be_joined(&options[i], text + length)))
      return &options[i];
  }
  return NULL;
}

static uint32_t word_value(struct link *link, const struct option *option, struct word value) {
  uint32_t number = 0;
  if (!script_parse_number(value.text + (*value.text == '='), &number) || number > UINT16_MAX)
    diag_error(link->diag, value.where, "%s needs a number from 0 to 0xFFFF, not '%s'",
               option->name, value.text);
  return (uint16_t)number;
}

void link_option_apply(struct link *link, const struct option *option, struct word value) {
  struct settings *settings = &link->settings;
  void *field = (char *)settings + option->field;
  switch (option->action) {
  case SET_FLAG:
    *(bool *)field = true;
    break;
  case SET_LOADER_INITIALIZES:
    settings->is_c_program = settings->loader_initializes = true;
    break;
  case SET_COFF_VERSION:
    settings->coff_version = g_ascii_digit_value(option->name[2]);
    break;
  case IGNORE:
  case ADD_LIBRARY:
    break;
  case IGNORE_ALOUD:
    if (g_hash_table_add(settings->ignored_options, (char *)option->name))
      diag_warning(link->diag, value.where, "%s is ignored: the output is an absolute image",
                   option->name);
    break;
  case SET_TEXT:
    *(const char **)field = value.text;
    break;
  case SET_SIZE:
    *(long *)field = word_value(link, option, value);
    break;
  case SET_FILL:
    settings->fill = word_value(link, option, value);
    break;
  case ADD_TEXT:
    g_ptr_array_add(*(GPtrArray **)field, (char *)value.text);
    break;
  }
}

/* A search folder also serves the files that stand before it. */
static void add_item(struct link *link, GPtrArray *items, const struct option *option,
                     struct word word) {
  bool is_library = option && option->action == ADD_LIBRARY;
  struct input_item item = {
      .option = is_library ? NULL : option,
      .input = {.kind = is_library ? LINK_LIBRARY : LINK_FILE, .name = word.text},
      .where = word.where};
  if (option && option->action == ADD_TEXT)
    link_option_apply(link, option, word);
  else
    g_ptr_array_add(items, arena_copy(link->arena, &item, sizeof item));
}

GPtrArray *link_options_parse(struct link *link, GPtrArray *words) {
  GPtrArray *items = arena_ptr_array(link->arena);
  for (guint i = 0; i < words->len; i++) {
    struct word word = *(struct word *)words->pdata[i];
    if (!strcmp(word.text, "-Map") || !strcmp(word.text, "--Map"))
      word.text = "-m";
    const struct option *option = find_option(word.text);
    if (*word.text != '-') {
      add_item(link, items, NULL, word);
    } else if (!option) {
      diag_error(link->diag, word.where, "unknown linker option '%s'", word.text);
    } else if (!takes_value(option) || word.text[strlen(option->name)]) {
      add_item(link, items, option, (struct word){word.where, word.text + strlen(option->name)});
    } else if (++i < words->len) {
      add_item(link, items, option, *(struct word *)words->pdata[i]);
    } else {
      diag_error(link->diag, word.where, "%s needs a value", option->name);
    }
  }
  return items;
}

void settings_start(struct link *link) {
  link->settings = (struct settings){
      .search_folders = arena_ptr_array(link->arena),
      .required_names = arena_ptr_array(link->arena),
      .global_names = arena_ptr_array(link->arena),
      .ignored_options = arena_table(link->arena, g_str_hash, g_str_equal),
      .coff_version = COFF_LATEST_VERSION,
      .stack_words = -1,
      .heap_words = -1,
  };
  for (const char *const *folder = link->request->search_folders; folder && *folder; folder++)
    g_ptr_array_add(link->settings.search_folders, (char *)*folder);
}

void settings_finish(struct link *link) {
  const struct link_request *request = link->request;
  struct settings *settings = &link->settings;
  if (request->entry_symbol)
    settings->entry_symbol = request->entry_symbol;
  if (request->stack_words)
    settings->stack_words = request->stack_words;
  if (request->heap_words)
    settings->heap_words = request->heap_words;
  settings->keeps_unused |= request->keep_unused || settings->is_relocatable;
}
