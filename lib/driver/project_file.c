/* The syntax of a Code Composer project file (.pjt): [section] lines, and KEY=VALUE lines below
 * them. Keys repeat and their order matters, so GKeyFile cannot read it. */
#include "plan.h"

#include "c2xx/driver.h"

#include <string.h>

/* A line becomes a command line of Windows, which can be no longer. */
enum { MAX_LINES = 10000, MAX_LINE_BYTES = 8191 };

/* A value that is one quoted string loses its quotes. */
static char *unquote(char *value) {
  size_t length = strlen(value);
  if (value[0] != '"' || length < 2 || strchr(value + 1, '"') != value + length - 1)
    return value;
  value[length - 1] = '\0';
  return value + 1;
}

static bool has_settings(const GArray *lines) {
  for (unsigned i = 0; i < lines->len; i++)
    if (!g_ascii_strcasecmp(g_array_index(lines, struct project_line, i).section,
                            "Project Settings"))
      return true;
  return false;
}

GArray *project_file_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                           const char *text) {
  GArray *lines = arena_array(arena, sizeof(struct project_line));
  const char *section = NULL;
  for (struct location where = {path, 1, 1, text}; *text; where.line++) {
    size_t length = strcspn(text, "\n");
    if (where.line > MAX_LINES || length > MAX_LINE_BYTES) {
      diag_error(diag, (struct location){.file = path, .line = where.line},
                 "a project file may have at most %d lines of %d bytes", MAX_LINES, MAX_LINE_BYTES);
      return NULL;
    }
    char *line = g_strstrip(arena_strndup(arena, text, length));
    where.line_text = text;
    text += length + (text[length] == '\n');
    char *equals = strchr(line, '=');
    if (!*line || *line == ';')
      continue;
    if (*line == '[' && g_str_has_suffix(line, "]")) {
      section = arena_strndup(arena, line + 1, strlen(line) - 2);
    } else if (section && equals) {
      *equals = '\0';
      struct project_line entry = {section, g_strchomp(line), unquote(g_strchug(equals + 1)),
                                   where};
      g_array_append_val(lines, entry);
    } else {
      diag_error(diag, where, "expected %s in a Code Composer project file",
                 section ? "KEY=VALUE or a [section]" : "a [section]");
      return NULL;
    }
  }
  if (has_settings(lines))
    return lines;
  diag_error(diag, IN_FILE(path), "there is no [Project Settings]: not a Code Composer project");
  return NULL;
}

bool driver_check_project(struct diagnostics *diag, const char *path, const char *text) {
  struct arena *arena = arena_new();
  bool is_valid = project_file_parse(arena, diag, path, text);
  arena_free(arena);
  return is_valid;
}
