/* c2xx-objdump: shows objects, executables, archives, and hex or raw images. */
#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/hex.h"
#include "c2xx/objdump.h"
#include "objdump.h"

#include <stdlib.h>

static const char summary[] =
    "Shows COFF objects, executables and archives, and hex or raw images. The default is -h -d.";

static const char examples[] =
    "Examples:\n"
    "  c2xx-objdump -d motor.out\n"
    "  c2xx-objdump -t -r fir.obj\n"
    "  c2xx-objdump --format=binary --order=high --assembly flash.dump > flash.asm\n";

struct dump {
  struct diagnostics diag;
  struct view view;
  struct hex_read_options options;
  unsigned shown_objects;
};

static bool has_relocations(const struct coff_object *object) {
  for (unsigned i = 0; i < object->sections->len; i++)
    if (((const struct coff_section *)object->sections->pdata[i])->relocations->len)
      return true;
  return false;
}

static void put_title(GString *out, const struct view *view, const struct coff_object *object,
                      bool is_coff) {
  g_string_append_printf(out, "%s%s: ", view->assembly ? "; " : "", object->name);
  if (!is_coff)
    g_string_append(out, "memory image\n");
  else if (object->executable)
    g_string_append_printf(out, "COFF%u executable, entry at %04x\n", object->version,
                           object->entry_address);
  else
    g_string_append_printf(out, "COFF%u object\n", object->version);
}

/* Names come from the file, and must not reach a terminal as control sequences. */
static void put_out(struct diagnostics *diag, GString *out) {
  for (size_t i = 0; i < out->len; i++)
    if (g_ascii_iscntrl(out->str[i]) && !g_ascii_isspace(out->str[i]))
      out->str[i] = '?';
  file_write(diag, "-", out->str, out->len);
}

static void show(struct dump *dump, const struct coff_object *object, bool is_coff) {
  const struct view *view = &dump->view;
  const struct {
    bool is_wanted;
    void (*put)(GString *out, const struct view *view, const struct coff_object *object);
  } parts[] = {
      {view->headers, objdump_headers},
      {view->symbols || view->debug_symbols, objdump_symbols},
      {view->relocations, objdump_relocations},
      {view->notes, objdump_notes},
      {view->contents, objdump_contents},
      {view->code || view->all_as_code || view->lines, objdump_code},
      {view->assembly, objdump_assembly},
  };
  if (view->assembly && has_relocations(object)) {
    diag_error(&dump->diag, IN_FILE(object->name), "--assembly needs a linked program or an image");
    return;
  }
  g_autoptr(GString) out = g_string_new(dump->shown_objects++ ? "\n" : "");
  put_title(out, view, object, is_coff);
  bool any_is_wanted = false;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    any_is_wanted |= parts[i].is_wanted;
    if (parts[i].is_wanted)
      parts[i].put(out, view, object);
  }
  if (!any_is_wanted) {
    objdump_headers(out, view, object);
    objdump_code(out, view, object);
  }
  put_out(&dump->diag, out);
}

static void show_archive(struct dump *dump, const struct coff_archive *archive) {
  struct diagnostics *diag = &dump->diag;
  FOR_EACH (const struct coff_member, member, archive->members) {
    if (!coff_is_object(g_bytes_get_data(member->data, NULL), g_bytes_get_size(member->data))) {
      diag_note(diag, IN_FILE(archive->name), "the member '%s' is not an object", member->name);
      continue;
    }
    g_autoptr(coff_object) object = coff_archive_load(diag, archive, member);
    if (object)
      show(dump, object, true);
  }
}

static void show_file(struct dump *dump, const char *path) {
  struct diagnostics *diag = &dump->diag;
  const struct hex_read_options *options = &dump->options;
  g_autoptr(GBytes) bytes = file_read(diag, NOWHERE, path);
  if (!bytes)
    return;
  size_t size_bytes;
  const void *data = g_bytes_get_data(bytes, &size_bytes);
  if (options->format == HEX_DETECT && coff_is_archive(data, size_bytes)) {
    g_autoptr(coff_archive) archive = coff_archive_parse(diag, path, data, size_bytes);
    if (archive)
      show_archive(dump, archive);
    return;
  }
  g_autoptr(coff_object) object = hex_parse_image(diag, path, data, size_bytes, options);
  for (char **name = dump->view.sections; object && name && *name; name++)
    if (!coff_find_section(object, *name))
      diag_warning(diag, IN_FILE(path), "there is no section '%s'", *name);
  if (object)
    show(dump, object, options->format == HEX_DETECT && coff_is_object(data, size_bytes));
}

int objdump_command(char **argv) {
  struct dump dump = {0};
  struct view *view = &dump.view;
  const GOptionEntry entries[] = {
      {"headers", 'h', 0, G_OPTION_ARG_NONE, &view->headers, "Show the sections", NULL},
      {"symbols", 't', 0, G_OPTION_ARG_NONE, &view->symbols, "Show globals and labels", NULL},
      {"debug", 'g', 0, G_OPTION_ARG_NONE, &view->debug_symbols,
       "Show all symbols, with their debug information", NULL},
      {"relocations", 'r', 0, G_OPTION_ARG_NONE, &view->relocations, "Show the relocations", NULL},
      {"notes", 'n', 0, G_OPTION_ARG_NONE, &view->notes, "Show the text of each .note", NULL},
      {"contents", 's', 0, G_OPTION_ARG_NONE, &view->contents, "Show the words of the sections",
       NULL},
      {"disassemble", 'd', 0, G_OPTION_ARG_NONE, &view->code, "Disassemble the code", NULL},
      {"disassemble-all", 'D', 0, G_OPTION_ARG_NONE, &view->all_as_code, "Disassemble data too",
       NULL},
      {"lines", 'l', 0, G_OPTION_ARG_NONE, &view->lines, "Disassemble, with source files and lines",
       NULL},
      {"assembly", 0, 0, G_OPTION_ARG_NONE, &view->assembly,
       "Write source that assembles to the same words", NULL},
      {"section", 'j', 0, G_OPTION_ARG_FILENAME_ARRAY, &view->sections,
       "Only this section; may be repeated", "NAME"},
      {0},
  };
  const struct command_usage usage = {"FILE...", summary, examples, entries,
                                      hex_read_option_group(&dump.options)};
  int status;
  g_auto(GStrv) paths = command_parse(&usage, argv, &status);
  if (paths && !*paths)
    diag_error(&dump.diag, NOWHERE, "expected a file; see --help");
  for (char **path = paths; path && *path; path++)
    show_file(&dump, *path);
  command_free_values(entries);
  return dump.diag.errors ? EXIT_BAD_INPUT : status;
}
