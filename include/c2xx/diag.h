/* Diagnostics: messages about the user's input, and the exit for our own faults. */
#ifndef C2XX_DIAG_H
#define C2XX_DIAG_H

#include <glib.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

enum { EXIT_BAD_INPUT = 1, EXIT_INTERNAL_ERROR = 70 };

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* A place in an input. What is not known is NULL or 0, and is left out of the message. */
struct location {
  const char *file;
  unsigned line, column; /* from 1; columns count bytes */
  const char *line_text; /* ends at a newline or NUL; shown with a caret under the column */
};

#define NOWHERE ((struct location){0})
#define IN_FILE(path) ((struct location){.file = (path)})

/* Where messages go. Zero-initialized, it prints to standard error. */
struct diagnostics {
  FILE *stream;
  bool no_warnings, warnings_are_errors;
  unsigned errors, warnings;
  bool last_was_dropped; /* the notes of a dropped message are dropped with it */
};

/* Errors past this many are counted but not printed. */
enum { DIAG_MAX_ERRORS = 50 };

/* Prints "file:line:column: error: text". The command's name stands in for an unknown file. */
void diag_report(struct diagnostics *diag, enum severity severity, struct location where,
                 const char *format, va_list arguments) G_GNUC_PRINTF(4, 0);
void diag_error(struct diagnostics *diag, struct location where, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diag_warning(struct diagnostics *diag, struct location where, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diag_note(struct diagnostics *diag, struct location where, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A broken invariant: says so and exits with EXIT_INTERNAL_ERROR. */
_Noreturn void internal_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
