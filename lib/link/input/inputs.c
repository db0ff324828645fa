/* Reading what the request and the command files name. Contents, not extensions, tell objects,
 * libraries and command files apart. A file that is named twice is read once. */
#include "input.h"

#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/wildcards.h"
#include "symbols.h"

#include <string.h>

enum { MAX_COMMAND_FILE_DEPTH = 16 };

struct reader {
  struct link *link;
  GHashTable *paths;     /* canonical, of the files read */
  GHashTable *in_memory; /* the lower-case base names of the items that came as bytes */
  GPtrArray *open_paths; /* of the command files being read */
  GPtrArray *objects;
  bool names_runtime;
};

static void read_items(struct reader *reader, GPtrArray *items, const char *near);

static bool has_extension(const char *name, const char *extension) {
  return !g_ascii_strcasecmp(file_extension(name), extension);
}

/* Whether `written`, which may have folders and wildcards and lack `extension`, means the file. */
static bool name_matches(const char *written, const char *file_name, const char *extension) {
  g_autofree char *pattern = g_ascii_strdown(file_base_name(written), -1);
  g_autofree char *extended = g_strconcat(pattern, extension, NULL);
  g_autofree char *name = g_ascii_strdown(file_name, -1);
  return wildcards_match(pattern, name) || wildcards_match(extended, name);
}

bool step_names_object(const struct step *step, const struct object *object) {
  if (!strcmp(step->file, "*") && !step->member)
    return true;
  if (object->library_name && name_matches(step->file, object->library_name, ".lib"))
    return !step->member || name_matches(step->member, object->file_name, ".obj");
  return !step->is_library && !step->member && name_matches(step->file, object->file_name, ".obj");
}

bool object_has_ir(const struct link *link, const struct object *object) {
  FOR_EACH (struct step, step, link->script->input_steps) {
    if (strcmp(step->file, "*") != 0 && step_names_object(step, object))
      return false;
  }
  const struct coff_blob *ir =
      object->coff ? coff_get_blob(link->diag, object->coff, COFF_BLOB_IR, UINT_MAX) : NULL;
  return ir && ir->version >= COFF_IR_VERSION;
}

static void read_commands(struct reader *reader, const char *path, const char *text) {
  struct link *link = reader->link;
  GPtrArray *words = script_parse(link->script, link->diag, path, text);
  if (words)
    read_items(reader, link_options_parse(link, words), path);
}

static void read_contents(struct reader *reader, const char *path, GBytes *contents) {
  struct link *link = reader->link;
  size_t size;
  const char *data = g_bytes_get_data(contents, &size);
  bool is_object = coff_is_object(data, size);
  if (coff_is_archive(data, size) || (!is_object && has_extension(path, ".lib"))) {
    struct coff_archive *archive = coff_archive_parse(link->diag, path, data, size);
    if (archive)
      g_ptr_array_add(link->libraries,
                      arena_own(link->arena, archive, (GDestroyNotify)coff_archive_free));
  } else if (is_object || has_extension(path, ".obj") || has_extension(path, ".o")) {
    struct coff_object *coff = coff_parse(link->diag, path, data, size);
    if (coff)
      g_ptr_array_add(reader->objects,
                      object_new(link, coff, contents, file_base_name(path), NULL));
  } else if (has_extension(path, ".c") || has_extension(path, ".asm")) {
    diag_error(link->diag, IN_FILE(path), "this is a source file; c2xx-cc translates and links it");
  } else {
    char *text = file_text_of(link->diag, NOWHERE, path, contents);
    if (text)
      read_commands(reader, path, arena_own(link->arena, text, g_free));
  }
}

static void read_path(struct reader *reader, const char *path, struct location where) {
  struct link *link = reader->link;
  char *canonical = arena_own(link->arena, g_canonicalize_filename(path, NULL), g_free);
  if (g_ptr_array_find_with_equal_func(reader->open_paths, canonical, g_str_equal, NULL)) {
    diag_error(link->diag, where, "command file '%s' includes itself", path);
  } else if (reader->open_paths->len > MAX_COMMAND_FILE_DEPTH) {
    diag_error(link->diag, where, "command files are nested more than %d deep",
               MAX_COMMAND_FILE_DEPTH);
  } else if (g_hash_table_add(reader->paths, canonical)) {
    g_ptr_array_add(link->input_paths, canonical);
    g_autoptr(GBytes) contents = file_read(link->diag, where, path);
    g_ptr_array_add(reader->open_paths, canonical);
    if (contents)
      read_contents(reader, path, contents);
    g_ptr_array_remove(reader->open_paths, canonical);
  }
}

static char *lower_base_name(struct link *link, const char *name) {
  return arena_own(link->arena, g_ascii_strdown(file_base_name(name), -1), g_free);
}

/* Whether the name is taken care of without a file. */
static bool is_supplied(struct reader *reader, const char *name) {
  const char *base_name = lower_base_name(reader->link, name);
  bool is_runtime = !strcmp(base_name, RUNTIME_LIBRARY_NAME);
  reader->names_runtime |= is_runtime;
  reader->link->runtime_comes_first |= is_runtime && !reader->objects->len;
  return is_runtime || g_hash_table_contains(reader->in_memory, base_name);
}

static void read_named(struct reader *reader, const struct input_item *item, const char *near) {
  struct link *link = reader->link;
  const char *name = item->input.name;
  bool is_library = item->input.kind == LINK_LIBRARY;
  const char *spellings[] = {name,
                             arena_printf(link->arena, is_library ? "%s.lib" : "%s.obj", name)};
  for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
    if (is_supplied(reader, spellings[i]))
      return;
    const char *path = path_find_input(link, spellings[i], near);
    if (path) {
      read_path(reader, path, item->where);
      return;
    }
  }
  diag_error(link->diag, item->where, "cannot find %s '%s'", is_library ? "library" : "file", name);
}

static void read_from_memory(struct reader *reader, const struct link_input *input) {
  guint index = reader->objects->len;
  read_contents(reader, input->name, input->contents);
  if (input->source_path && index < reader->objects->len) {
    ((struct object *)reader->objects->pdata[index])->name = input->source_path;
    g_ptr_array_add(reader->link->input_paths, (char *)input->source_path);
  }
}

static void read_items(struct reader *reader, GPtrArray *items, const char *near) {
  FOR_EACH (struct input_item, item, items) {
    if (item->option)
      link_option_apply(reader->link, item->option, (struct word){item->where, item->input.name});
    else if (item->input.contents)
      read_from_memory(reader, &item->input);
    else
      read_named(reader, item, near);
  }
}

static GPtrArray *request_items(struct reader *reader) {
  struct link *link = reader->link;
  GPtrArray *items = arena_ptr_array(link->arena), *words = arena_ptr_array(link->arena);
  for (unsigned i = 0; i < link->request->input_count; i++) {
    const struct link_input *input = &link->request->inputs[i];
    if (input->contents)
      g_hash_table_add(reader->in_memory, lower_base_name(link, input->name));
    if (input->kind != LINK_ARGUMENT) {
      struct input_item item = {.input = *input};
      g_ptr_array_add(items, arena_copy(link->arena, &item, sizeof item));
      continue;
    }
    struct word word = {NOWHERE, input->name};
    g_ptr_array_add(words, arena_copy(link->arena, &word, sizeof word));
    if (i + 1 == link->request->input_count || input[1].kind != LINK_ARGUMENT) {
      g_ptr_array_extend(items, link_options_parse(link, words), NULL, NULL);
      g_ptr_array_set_size(words, 0);
    }
  }
  return items;
}

static bool step_file_is_read(const struct reader *reader, const struct step *step) {
  FOR_EACH (struct object, object, reader->objects) {
    if (step_names_object(step, object))
      return true;
  }
  FOR_EACH (struct coff_archive, archive, reader->link->libraries) {
    if (name_matches(step->file, file_base_name(archive->name), ".lib"))
      return true;
  }
  return wildcards_occur(step->file);
}

/* A file that only SECTIONS names is an input too. If there is none, the name may still be that of
 * a library member. */
static void read_files_of_rules(struct reader *reader) {
  FOR_EACH (struct step, step, reader->link->script->input_steps) {
    struct input_item item = {
        NULL, {step->is_library ? LINK_LIBRARY : LINK_FILE, .name = step->file}, step->where};
    if (!step_file_is_read(reader, step) &&
        (step->is_library || path_find_input(reader->link, step->file, step->where.file)))
      read_named(reader, &item, step->where.file);
  }
}

static void read_runtime(struct reader *reader) {
  struct link *link = reader->link;
  g_autofree char *name = g_build_filename("lib", RUNTIME_LIBRARY_NAME, NULL);
  char *path = arena_own(link->arena, command_data_path(name), g_free);
  bool is_implied = !link->request->no_runtime && !link->settings.is_relocatable;
  if (reader->names_runtime || (is_implied && g_file_test(path, G_FILE_TEST_EXISTS)))
    read_path(reader, path, NOWHERE);
}

/* The whole program takes the place of the first object that it stands for. */
static void add_objects(struct reader *reader) {
  struct link *link = reader->link;
  GBytes *whole_program = link->request->whole_program;
  GPtrArray *objects = reader->objects;
  guint place = G_MAXUINT;
  for (guint i = objects->len; whole_program && i-- > 0;) {
    if (object_has_ir(link, objects->pdata[i]))
      g_ptr_array_insert(link->replaced_objects, 0, g_ptr_array_steal_index(objects, place = i));
  }
  if (whole_program) {
    read_contents(reader, "whole-program.obj", whole_program);
    if (link_failed(link))
      return;
    link->whole_program = g_ptr_array_steal_index(objects, objects->len - 1);
    link->whole_program->name = "the compiled program";
    g_ptr_array_insert(objects, (gint)MIN(place, objects->len), link->whole_program);
  }
  FOR_EACH (struct object, object, reader->objects)
    object_add(link, object);
}

void inputs_read(struct link *link) {
  struct reader reader = {
      .link = link,
      .paths = arena_table(link->arena, g_str_hash, g_str_equal),
      .in_memory = arena_table(link->arena, g_str_hash, g_str_equal),
      .open_paths = arena_ptr_array(link->arena),
      .objects = arena_ptr_array(link->arena),
  };
  read_items(&reader, request_items(&reader), NULL);
  read_files_of_rules(&reader);
  read_runtime(&reader);
  if (link_failed(link))
    return;
  FOR_EACH (struct word, definition, link->script->definitions)
    symbol_define(link,
                  &(struct symbol){.name = definition->text, .strength = DEFINED_BY_COMMANDS});
  add_objects(&reader);
}
