/* Finding and opening the files of #include (C11 6.10.2).
 *
 * Projects for this chip were written on Windows, so a name may have backslashes, the wrong letter
 * case or a drive letter. An exact match in any folder beats an inexact one, except under --legacy,
 * which takes the first match as Windows did. */
#include "preprocess.h"

#include "c2xx/files.h"

#include <string.h>

struct request {
  const char *name;
  bool is_quoted, is_next;
};

struct found {
  char *path;
  unsigned next_folder;
  bool is_system;
};

static char *find_in(const char *folder, const char *name, bool exactly) {
  char *path = !exactly                              ? file_find_moved(folder, name)
               : folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL)
                                                     : g_strdup(name);
  if (path && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_clear_pointer(&path, g_free);
  return path;
}

static struct found find_beside(const struct inclusion *file, const char *name, bool exactly) {
  const char *path = file->lexer.source->path;
  g_autofree char *folder = strchr(path, '/') ? g_path_get_dirname(path) : NULL;
  return (struct found){find_in(folder, name, exactly), file->next_folder,
                        file->lexer.line.is_system};
}

/* A quoted name is sought beside the includer, in the folders, then beside the outer includers. */
static struct found search(struct preprocessor *pp, struct request request, bool exactly) {
  struct found found = {0};
  if ((request.is_quoted && !request.is_next) || g_path_is_absolute(request.name))
    found = find_beside(pp->file, request.name, exactly);
  for (unsigned i = request.is_next ? pp->file->next_folder : 0;
       !found.path && i < pp->folders->len; i++) {
    struct folder folder = g_array_index(pp->folders, struct folder, i);
    found = (struct found){find_in(folder.path, request.name, exactly), i + 1, folder.is_system};
  }
  for (const struct inclusion *file = pp->file->outer;
       file && !found.path && request.is_quoted && !request.is_next; file = file->outer)
    found = find_beside(file, request.name, exactly);
  return found;
}

static struct found find(struct preprocessor *pp, struct request request) {
  struct found found = search(pp, request, !pp->context->options->legacy);
  return found.path ? found : search(pp, request, false);
}

/* Takes over `text`. If that is NULL, the run stops and the file counts as empty. */
static struct source *add_source(struct preprocessor *pp, const char *path, char *text) {
  struct arena *arena = pp->context->arena;
  pp->context->has_stopped |= !text;
  struct source *source =
      source_new(pp->context, path, arena_own(arena, text ? text : g_strdup(""), g_free));
  g_hash_table_insert(pp->sources, arena_own(arena, g_canonicalize_filename(path, NULL), g_free),
                      source);
  if (pp->files_read)
    g_ptr_array_add(pp->files_read, g_strdup(path));
  return source;
}

static struct source *load(struct preprocessor *pp, const char *path, struct location wanted_at) {
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  struct source *source = g_hash_table_lookup(pp->sources, absolute);
  return source ? source : add_source(pp, path, file_read_text(pp->context->diag, wanted_at, path));
}

static struct source *load_main(struct preprocessor *pp, const struct front_input *input) {
  if (!input->text)
    return load(pp, input->path, NOWHERE);
  g_autoptr(GBytes) bytes = g_bytes_new_static(input->text, input->size_bytes);
  return add_source(pp, input->path, file_text_of(pp->context->diag, NOWHERE, input->path, bytes));
}

static struct inclusion *enter(struct preprocessor *pp, struct source *source) {
  struct inclusion *file = ARENA_NEW(pp->context->arena, struct inclusion);
  *file = (struct inclusion){.lexer = lexer_make(pp->context, source),
                             .outer = pp->file,
                             .outer_conditionals = pp->conditionals->len};
  return pp->file = file;
}

static void add_folders(struct preprocessor *pp, const char *const *paths, bool is_system) {
  for (; paths && *paths; paths++) {
    struct folder folder = {arena_own(pp->context->arena, file_find(NULL, *paths), g_free),
                            is_system};
    if (folder.path)
      g_array_append_val(pp->folders, folder);
  }
}

void include_start(struct preprocessor *pp, const struct front_input *input) {
  struct context *context = pp->context;
  add_folders(pp, context->options->include_folders, false);
  add_folders(pp, context->options->system_folders, true);
  enter(pp, load_main(pp, input));
  pp->base_file = pp->file->lexer.source->path;
  enter(pp, source_new(context, "<command line>", command_line_text(pp)));
  enter(pp, source_new(context, "<built-in>", predefined_text(pp)));
}

/* The name in "name", or in the tokens from < to >. It is NULL, after a report, if neither. */
static struct request spell_request(struct preprocessor *pp, const GArray *operand,
                                    const struct token *at) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_spellings(text, (struct token *)operand->data, operand->len);
  bool is_quoted = text->str[0] == '"';
  if (text->len < 3 || (!is_quoted && text->str[0] != '<') ||
      text->str[text->len - 1] != (is_quoted ? '"' : '>')) {
    report_fatal(pp->context, at, "expected \"FILE\" or <FILE>");
    return (struct request){0};
  }
  return (struct request){arena_strndup(pp->context->arena, text->str + 1, text->len - 2),
                          is_quoted, .is_next = token_is(at, "include_next")};
}

static GArray *read_operand(struct preprocessor *pp, const struct token *directive) {
  struct token header;
  if (lex_header_name(&pp->file->lexer, &header)) {
    finish_directive(pp, directive);
    return g_array_append_val(token_list_new(), header);
  }
  g_autoptr(GArray) line = read_directive_line(pp);
  return expand_list(pp, line);
}

static void include_file(struct preprocessor *pp, struct found found, const struct token *at) {
  enum { TOKENS_PER_SEARCH = 50 };
  struct source *source = load(pp, found.path, token_location(at));
  spend_tokens(pp, at, TOKENS_PER_SEARCH);
  if (source->is_once || (source->guard && source->guard->macro))
    return;
  spend_tokens(pp, at, source->size_bytes / BYTES_PER_TOKEN);
  struct inclusion *file = enter(pp, source);
  file->depth = file->outer->depth + 1;
  file->next_folder = found.next_folder;
  file->lexer.line.is_system = found.is_system;
  file->lexer.line.included_from = token_root(at)->line;
  if (file->depth > MAX_NESTING)
    report_fatal(pp->context, at, "includes are nested more than %d deep", MAX_NESTING);
}

void include_directive(struct preprocessor *pp, const struct token *directive) {
  g_autoptr(GArray) operand = read_operand(pp, directive);
  struct request request = spell_request(pp, operand, directive);
  if (!request.name)
    return;
  struct found found = find(pp, request);
  if (found.path)
    include_file(pp, found, token_at(operand, 0));
  else
    report_fatal(pp->context, token_at(operand, 0), "cannot find the header '%s'", request.name);
  g_free(found.path);
}

bool include_exists(struct preprocessor *pp, const GArray *operand, const struct token *at) {
  struct request request = spell_request(pp, operand, at);
  g_autofree char *path = request.name ? find(pp, request).path : NULL;
  return path != NULL;
}
