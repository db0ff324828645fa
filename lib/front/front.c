/* The entry points. The parser pulls tokens from the preprocessor, and checks types as it goes. */
#include "context.h"

static const struct features features = {parser_has_attribute, parser_has_builtin};

bool front_preprocess(const struct front_input *input, const struct front_options *options,
                      struct diagnostics *diag, GString *out) {
  unsigned earlier_errors = diag->errors;
  struct context context = context_make(arena_new(), options, diag);
  struct preprocessor *pp = preprocessor_new(&context, input, features);
  (options->list_macros ? preprocessor_print_macros : preprocessor_print_text)(pp, out);
  arena_free(context.arena);
  return diag->errors == earlier_errors;
}

struct unit *front_parse(const struct front_input *input, const struct front_options *options,
                         struct diagnostics *diag) {
  unsigned earlier_errors = diag->errors;
  struct arena *arena = arena_new();
  struct unit *unit = ARENA_NEW(arena, struct unit);
  *unit = (struct unit){.arena = arena,
                        .path = arena_strdup(arena, input->path),
                        .symbols = arena_ptr_array(arena),
                        .file_asm = arena_ptr_array(arena)};
  struct context context = context_make(arena, options, diag);
  type_set_plain_char(options->unsigned_char);
  parse_unit(&context, preprocessor_new(&context, input, features), unit);
  if (diag->errors == earlier_errors)
    return unit;
  unit_free(unit);
  return NULL;
}

void unit_free(struct unit *unit) {
  if (unit)
    arena_free(unit->arena);
}
