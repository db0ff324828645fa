/* Errors and warnings, each with the chain of macros and includes that led to its line. */
#include "listing.h"
#include "source.h"

enum { MAX_WARNINGS = 200, MAX_CHAIN_NOTES = 5 };

static struct location frame_location(const struct frame *frame) {
  return (struct location){.file = frame->rest.file, .line = frame->rest.line};
}

struct location as_location(const struct assembler *as, const char *at) {
  if (!as->frames->len)
    return (struct location){.file = as->object->name, .line_text = as->line};
  struct location where = frame_location(as_frame(as));
  size_t offset = (uintptr_t)at - (uintptr_t)as->line;
  if (at && as->line) {
    where.line_text = as->line;
    where.column = offset <= strlen(as->line) ? offset + 1 : 1;
  }
  return where;
}

static void note_chain(struct assembler *as) {
  unsigned notes = 0;
  for (unsigned i = as->frames->len; i-- > 1;) {
    const struct frame *frame = &g_array_index(as->frames, struct frame, i);
    if (frame->kind == FRAME_LOOP || (++notes >= MAX_CHAIN_NOTES && i > 1))
      continue;
    if (frame->kind == FRAME_MACRO)
      diag_note(as->diag, frame_location(frame - 1), "in the macro '%s', used here",
                frame->macro_name);
    else
      diag_note(as->diag, frame_location(frame - 1), "in the file included here");
  }
}

G_GNUC_PRINTF(4, 0)
static void report(struct assembler *as, enum severity severity, const char *at, const char *format,
                   va_list arguments) {
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  if (severity == SEVERITY_ERROR) {
    diag_error(as->diag, as_location(as, at), "%s", text);
    as->stopped |= ++as->errors > DIAG_MAX_ERRORS;
  } else if (++as->warnings <= MAX_WARNINGS) {
    diag_warning(as->diag, as_location(as, at), "%s%s", text,
                 as->warnings == MAX_WARNINGS ? " (further warnings are not shown)" : "");
  } else {
    return;
  }
  note_chain(as);
  as_list_message(as, severity == SEVERITY_ERROR ? "error" : "warning", text);
}

void as_error(struct assembler *as, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (as->pass.is_final && !as->failed && !as->stopped)
    report(as, SEVERITY_ERROR, at, format, arguments);
  as->failed = true;
  va_end(arguments);
}

void as_warning(struct assembler *as, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (as->pass.is_final && !as->failed)
    report(as, SEVERITY_WARNING, at, format, arguments);
  va_end(arguments);
}

void as_stop(struct assembler *as, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!as->stopped)
    report(as, SEVERITY_ERROR, at, format, arguments);
  as->stopped = as->failed = true;
  va_end(arguments);
}

/* .emsg TEXT, .wmsg TEXT, .mmsg TEXT */
static void run_message(struct assembler *as, int severity) {
  g_autofree char *text = as_scan_text(as, "");
  as_skip_rest(as);
  if (severity == SEVERITY_ERROR)
    as_error(as, as->statement.operation.start, "%s", text);
  else if (severity == SEVERITY_WARNING)
    as_warning(as, as->statement.operation.start, "%s", text);
  else if (++as->warnings < MAX_WARNINGS)
    diag_note(as->diag, as_location(as, NULL), "%s", text);
}

const struct directive as_message_directives[] = {
    {".emsg", run_message, SEVERITY_ERROR, FINAL_PASS_ONLY | EXPANSION_DETAIL},
    {".wmsg", run_message, SEVERITY_WARNING, FINAL_PASS_ONLY | EXPANSION_DETAIL},
    {".mmsg", run_message, SEVERITY_NOTE, FINAL_PASS_ONLY | EXPANSION_DETAIL},
    {0},
};
