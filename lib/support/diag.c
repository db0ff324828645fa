/* Messages in the form that editors understand, with the source line and a caret. */
#include "c2xx/diag.h"

#include <stdlib.h>
#include <string.h>

/* Of a long line, this many bytes on each side of the column are shown. */
enum { EXCERPT_REACH_BYTES = 100 };

static const char *command_name(void) {
  return g_get_prgname() ? g_get_prgname() : "c2xx";
}

static void append_excerpt(GString *out, struct location where) {
  size_t length = strcspn(where.line_text, "\n");
  size_t caret = MIN(where.column ? where.column - 1 : 0, length);
  size_t first = caret > EXCERPT_REACH_BYTES ? caret - EXCERPT_REACH_BYTES : 0;
  size_t end = MIN(length, caret + EXCERPT_REACH_BYTES);
  for (size_t i = first; i < end; i++) {
    char c = where.line_text[i];
    g_string_append_c(out, g_ascii_iscntrl(c) && c != '\t' ? ' ' : c);
  }
  g_string_append_c(out, '\n');
  if (!where.column)
    return;
  const char *at = where.line_text + first, *caret_at = where.line_text + caret;
  bool is_utf8 = g_utf8_validate_len(at, caret_at - at, NULL);
  for (; at < caret_at; at = is_utf8 ? g_utf8_next_char(at) : at + 1) {
    g_string_append_c(out, *at == '\t' ? '\t' : ' ');
    if (is_utf8 && g_unichar_iswide(g_utf8_get_char(at)))
      g_string_append_c(out, ' ');
  }
  g_string_append(out, "^\n");
}

/* Counts the message and says whether it is to be printed. */
static bool admit(struct diagnostics *diag, enum severity severity) {
  if (severity == SEVERITY_ERROR)
    diag->last_was_dropped = ++diag->errors > DIAG_MAX_ERRORS;
  if (severity == SEVERITY_WARNING) {
    diag->last_was_dropped = diag->no_warnings || diag->errors > DIAG_MAX_ERRORS;
    diag->warnings += !diag->last_was_dropped;
  }
  return !diag->last_was_dropped;
}

void diag_report(struct diagnostics *diag, enum severity severity, struct location where,
                 const char *format, va_list arguments) {
  static const char *const names[] = {"note", "warning", "error"};
  if (severity == SEVERITY_WARNING && diag->warnings_are_errors && !diag->no_warnings)
    severity = SEVERITY_ERROR;
  if (!admit(diag, severity))
    return;

  g_autoptr(GString) out = g_string_new(where.file ? where.file : command_name());
  if (where.line)
    g_string_append_printf(out, ":%u", where.line);
  if (where.line && where.column)
    g_string_append_printf(out, ":%u", where.column);
  g_string_append_printf(out, ": %s: ", names[severity]);
  g_string_append_vprintf(out, format, arguments);
  g_string_append_c(out, '\n');
  if (where.line_text)
    append_excerpt(out, where);
  if (severity == SEVERITY_ERROR && diag->errors == DIAG_MAX_ERRORS)
    g_string_append_printf(out, "%s: note: further errors are not shown\n", command_name());
  fputs(out->str, diag->stream ? diag->stream : stderr);
}

#define DEFINE_REPORTER(name, severity)                                                            \
  void name(struct diagnostics *diag, struct location where, const char *format, ...) {            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    diag_report(diag, severity, where, format, arguments);                                         \
    va_end(arguments);                                                                             \
  }

DEFINE_REPORTER(diag_error, SEVERITY_ERROR)
DEFINE_REPORTER(diag_warning, SEVERITY_WARNING)
DEFINE_REPORTER(diag_note, SEVERITY_NOTE)

void internal_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: internal error: %s\n", command_name(), text);
  fflush(NULL);
  _Exit(EXIT_INTERNAL_ERROR);
}
