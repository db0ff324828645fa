/* Where lines come from: a stack of files, macro bodies and loop bodies. Each is a slice of a
 * source that stays in memory, so nothing is copied and every line knows its true place. */
#include "source.h"

#include "c2xx/files.h"

#include <limits.h>

struct text as_whole_text(const char *file, const char *contents) {
  return (struct text){contents, contents + strlen(contents), file, 0};
}

bool as_take_line(struct text *text, GString *line) {
  if (text->start == text->end)
    return false;
  const char *newline = memchr(text->start, '\n', text->end - text->start);
  g_string_append_len(g_string_truncate(line, 0), text->start,
                      (newline ? newline : text->end) - text->start);
  text->start = newline ? newline + 1 : text->end;
  text->line++;
  return true;
}

bool as_spend(struct assembler *as, size_t lines, size_t bytes) {
  as->expansion_lines += lines;
  as->expansion_bytes += bytes;
  if (as->expansion_lines > MAX_EXPANSION_LINES || as->expansion_bytes >> 20 >= MAX_EXPANSION_MIB)
    as_stop(as, NULL,
            "includes, macros, loops and substitutions make more than %d lines or %d MiB; does one "
            "of them never end?",
            MAX_EXPANSION_LINES, MAX_EXPANSION_MIB);
  return !as->stopped;
}

struct frame *as_push(struct assembler *as, enum frame_kind kind, struct text text) {
  if (as->frames->len > MAX_NESTING) {
    as_stop(as, as->statement.operation.start,
            "includes, macros and loops are nested more than %d deep; does one use itself?",
            MAX_NESTING);
    return NULL;
  }
  struct frame frame = {kind, text, text, .outer_conditions = as->conditions->len};
  if (as->frames->len) {
    const struct frame *outer = as_frame(as);
    frame.is_listed = outer->is_listed;
    frame.substitutions = outer->substitutions;
    frame.expansion = outer->expansion;
  }
  g_array_append_val(as->frames, frame);
  return as_frame(as);
}

bool as_leave(struct assembler *as, enum frame_kind kind) {
  struct frame *outermost = &g_array_index(as->frames, struct frame, 0), *target = as_frame(as);
  while (target->kind != kind && target > outermost)
    target--;
  if (target->kind != kind)
    return false;
  g_array_set_size(as->conditions, target->outer_conditions);
  for (struct frame *frame = target; frame <= as_frame(as); frame++) {
    frame->rest.start = frame->rest.end;
    frame->iterations_left = 0;
  }
  return true;
}

/* Starts the next iteration of a loop, or returns to the outer frame. */
static void end_frame(struct assembler *as) {
  struct frame *frame = as_frame(as);
  as->failed = false;
  as_close_conditions(as, frame->outer_conditions);
  if (frame->iterations_left > 0 && as_spend(as, 1, 0)) {
    frame->iterations_left--;
    frame->rest = frame->whole;
    return;
  }
  if (as->frames->len == 1 && as->pass.structure)
    as_error(as, NULL, ".struct has no .endstruct");
  if (frame->kind == FRAME_MACRO)
    g_hash_table_unref(frame->substitutions);
  as->pass.local_block += frame->kind == FRAME_FILE;
  g_array_set_size(as->frames, as->frames->len - 1);
}

bool as_next_line(struct assembler *as) {
  as->line = NULL;
  while (as->frames->len && (as->stopped || !as_take_line(&as_frame(as)->rest, as->raw_line)))
    end_frame(as);
  if (as->frames->len > 1)
    as_spend(as, 1, as->raw_line->len);
  return as->frames->len;
}

bool as_take_block(struct assembler *as, struct text *text, const char *opener, const char *closer,
                   struct text *block) {
  g_autoptr(GString) line = g_string_new(NULL);
  struct text rest = *block = *text;
  for (unsigned depth = 1; depth;) {
    block->end = rest.start;
    if (!as_take_line(&rest, line) || !as_spend(as, 1, line->len)) {
      as_error(as, as->statement.operation.start, "%s has no %s", opener, closer);
      text->start = text->end;
      return false;
    }
    struct statement statement = as_split(as, line->str);
    depth += as_span_is(statement.operation, opener) - as_span_is(statement.operation, closer);
    if (!depth && statement.label.length) /* a label on the closing line belongs to the block */
      block->end += statement.operation.start - line->str;
  }
  *text = rest;
  return true;
}

static char *find_beside(const char *file, const char *name) {
  g_autofree char *folder = g_path_get_dirname(file);
  return file_find(strcmp(folder, ".") ? folder : NULL, name);
}

static char *search(struct assembler *as, const char *name) {
  char *path = as->frames->len ? find_beside(as_frame(as)->rest.file, name) : file_find(NULL, name);
  for (const char *const *folder = as->options->include_folders; !path && folder && *folder;
       folder++) {
    g_autofree char *found_folder = file_find(NULL, *folder);
    path = found_folder ? file_find(found_folder, name) : NULL;
  }
  path = path ? path : find_beside(as->object->name, name);
  return path ? path : file_find(NULL, name);
}

/* A path with a drive letter is from another machine, so ever shorter tails of it are tried. */
static char *search_tails(struct assembler *as, const char *name) {
  char *path = search(as, name);
  for (const char *tail = name;
       !path && file_name_has_drive(name) && (tail = strpbrk(tail, ":/\\"));)
    path = search(as, ++tail);
  return path;
}

/* NULL after an error. */
static const char *find_file(struct assembler *as, const char *at, const char *name) {
  enum { LOOKUP_COST_LINES = 100 }; /* the file system is much slower than a line */
  bool may_exist = strlen(name) < PATH_MAX && as_spend(as, LOOKUP_COST_LINES, 0);
  g_autofree char *path = may_exist ? search_tails(as, name) : NULL;
  if (!path) {
    as_stop(as, at, "cannot find '%s'", name);
    return NULL;
  }
  GPtrArray *files_read = as->options->files_read;
  if (files_read && !g_ptr_array_find_with_equal_func(files_read, path, g_str_equal, NULL))
    g_ptr_array_add(files_read, g_strdup(path));
  return arena_strdup(as->arena, path);
}

const char *as_scan_path(struct assembler *as) {
  const char *at = skip_blanks(as->at);
  g_autofree char *name = as_scan_text(as, " \t");
  return find_file(as, at, name);
}

/* A file is read once, for all passes. NULL after an error. */
static const char *contents_of(struct assembler *as, const char *at, const char *path) {
  char *contents = g_hash_table_lookup(as->files, path);
  if (!contents) {
    contents = arena_own(as->arena, file_read_text(as->diag, as_location(as, at), path), g_free);
    g_hash_table_insert(as->files, (char *)path, contents);
  }
  as->stopped |= !contents;
  return contents;
}

bool as_read_forced_include(struct assembler *as, const char *name, struct text *text) {
  const char *path = find_file(as, NULL, name);
  const char *contents = path ? contents_of(as, NULL, path) : NULL;
  if (contents)
    *text = as_whole_text(path, contents);
  return contents;
}

/* .copy FILE, and .include FILE, which the listing leaves out */
static void run_include(struct assembler *as, int is_listed) {
  const char *at = skip_blanks(as->at), *path = as_scan_path(as);
  const char *contents = path ? contents_of(as, at, path) : NULL;
  if (!contents)
    return;
  as_expect_end(as);
  as_skip_rest(as);
  struct frame *frame = as_push(as, FRAME_FILE, as_whole_text(path, contents));
  if (frame)
    frame->is_listed &= is_listed;
  as->pass.local_block++;
}

static void run_end(struct assembler *as, G_GNUC_UNUSED int variant) {
  as_leave(as, FRAME_FILE);
  as_skip_rest(as);
}

const struct directive as_input_directives[] = {
    {".copy", run_include, true, 0},
    {".include", run_include, false, 0},
    {".end", run_end, 0, 0},
    {0},
};
