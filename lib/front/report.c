/* Messages about tokens. Each stands at the place that the user wrote, and notes then lead into the
 * macros that made the token and out through the includes that led to the file. */
#include "context.h"

enum { MAX_MACRO_NOTES = 6, MAX_INCLUDE_NOTES = 10, MAX_WARNINGS = 1000 };

static void note_macros(struct context *context, const struct token *token) {
  for (int i = 0; token->expansion && i < MAX_MACRO_NOTES; i++) {
    struct token in_body = *token;
    in_body.expansion = NULL;
    token = &token->expansion->use;
    diag_note(context->diag, token_location(&in_body), "expanded from macro '%.*s'",
              SPELLING(token));
  }
}

static void note_includes(struct context *context, const struct line *line) {
  if (line->included_from == context->last_inclusion)
    return;
  context->last_inclusion = line->included_from;
  for (int i = 0; (line = line->included_from) && i < MAX_INCLUDE_NOTES; i++)
    diag_note(context->diag, (struct location){.file = line->file, .line = line->number},
              "in the file included here");
}

G_GNUC_PRINTF(5, 0)
static void report(struct context *context, enum severity severity, const struct token *at,
                   const char *option, const char *format, va_list arguments) {
  context->last_was_dropped = context->has_stopped || context->is_muted;
  if (context->last_was_dropped)
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_vprintf(text, format, arguments);
  if (option)
    g_string_append_printf(text, " [-W%s]", option);
  (severity == SEVERITY_ERROR ? diag_error : diag_warning)(context->diag, token_location(at), "%s",
                                                           text->str);
  note_macros(context, at);
  note_includes(context, token_root(at)->line);
  context->has_stopped = context->diag->errors >= DIAG_MAX_ERRORS;
}

static bool admit_warning(struct context *context) {
  if (context->warning_count++ == MAX_WARNINGS)
    diag_note(context->diag, NOWHERE, "further warnings are not shown");
  context->last_was_dropped = context->warning_count > MAX_WARNINGS;
  return !context->last_was_dropped;
}

G_GNUC_PRINTF(4, 0)
static void warn(struct context *context, enum warning warning, const struct token *at,
                 const char *format, va_list arguments) {
  struct diagnostics *diag = context->diag;
  context->last_was_dropped = !at->warnings->is_on[warning] || diag->no_warnings ||
                              (token_root(at)->line->is_system && warning != WARN_CPP);
  if (context->last_was_dropped)
    return;
  bool were_errors = diag->warnings_are_errors;
  if (at->warnings->severity[warning] != AS_USUAL)
    diag->warnings_are_errors = at->warnings->severity[warning] == AS_ERROR;
  if (diag->warnings_are_errors || admit_warning(context))
    report(context, SEVERITY_WARNING, at, warning_name(warning), format, arguments);
  diag->warnings_are_errors = were_errors;
}

#define WITH_ARGUMENTS(call)                                                                       \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    call;                                                                                          \
    va_end(arguments);                                                                             \
  } while (0)

void report_error(struct context *context, const struct token *at, const char *format, ...) {
  WITH_ARGUMENTS(report(context, SEVERITY_ERROR, at, NULL, format, arguments));
}

void report_fatal(struct context *context, const struct token *at, const char *format, ...) {
  WITH_ARGUMENTS(report(context, SEVERITY_ERROR, at, NULL, format, arguments));
  context->has_stopped = true;
}

void report_warning(struct context *context, enum warning warning, const struct token *at,
                    const char *format, ...) {
  WITH_ARGUMENTS(warn(context, warning, at, format, arguments));
}

void report_sloppy(struct context *context, const struct token *at, const char *format, ...) {
  if (context->options->legacy)
    WITH_ARGUMENTS(warn(context, WARN_SLOPPY, at, format, arguments));
  else
    WITH_ARGUMENTS(report(context, SEVERITY_ERROR, at, NULL, format, arguments));
}

void report_note(struct context *context, struct location where, const char *format, ...) {
  if (!context->last_was_dropped && where.file)
    WITH_ARGUMENTS(diag_report(context->diag, SEVERITY_NOTE, where, format, arguments));
}
