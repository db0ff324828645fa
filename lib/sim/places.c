/* A meaning is a few words, then numbers, then more words. One that is not known is passed over. */
#include "places.h"

#include <string.h>

static const char *const spellings[] = {
    [MARK_OPTIMIZED] = "optimized",
    [MARK_RESULT_ACC] = "result acc",
    [MARK_RESULT_NONE] = "result none",
    [MARK_LINES] = "lines",
    [MARK_INLINED] = "inlined",
    [MARK_PART] = "part",
    [MARK_NONE] = "none",
    [MARK_STACK] = "stack",
    [MARK_MEMORY] = "memory",
    [MARK_ENTRY_ACC] = "entry acc",
    [MARK_ENTRY_AR] = "entry ar",
    [MARK_ENTRY_STACK] = "entry stack",
    [MARK_ENTRY_MEMORY] = "entry memory",
    [MARK_ENTRY_CONSTANT] = "entry constant",
};

static bool accept(const char **text, const char *words) {
  size_t length = strlen(words);
  if (strncmp(*text, words, length) != 0 || ((*text)[length] && (*text)[length] != ' '))
    return false;
  *text += length + ((*text)[length] == ' ');
  return true;
}

struct mark mark_of(const struct coff_symbol *symbol) {
  struct mark mark = {.symbol = symbol};
  const char *text = symbol->meaning;
  for (unsigned kind = MARK_UNKNOWN + 1; text && !mark.kind && kind < G_N_ELEMENTS(spellings);
       kind++)
    if (accept(&text, spellings[kind]))
      mark.kind = kind;
  for (unsigned i = 0; mark.kind && i < G_N_ELEMENTS(mark.numbers) && g_ascii_isdigit(*text); i++) {
    char *end;
    mark.numbers[i] = g_ascii_strtoull(text, &end, 10);
    text = end + (*end == ' ');
  }
  mark.file = text;
  mark.is_kept = mark.kind >= MARK_ENTRY_ACC && accept(&text, "kept");
  mark.is_parameter = mark.kind >= MARK_NONE && accept(&text, "parameter");
  return mark;
}

const struct coff_symbol *symbol_after(const struct coff_object *image,
                                       const struct coff_symbol *function,
                                       const struct coff_symbol *symbol) {
  const GPtrArray *symbols = image->symbols;
  if (!function || coff_outer_derivation(function->type) != COFF_FUNCTION_OF ||
      function->index + 1 >= symbols->len)
    return NULL;
  const struct coff_symbol *begin = symbols->pdata[function->index + 1];
  unsigned index = (symbol ? symbol : begin)->index + 1;
  const struct coff_symbol *next = index < symbols->len ? symbols->pdata[index] : NULL;
  return g_str_equal(begin->name, ".bf") && next && !g_str_equal(next->name, ".ef") ? next : NULL;
}

static void add_mark(struct arena *arena, GArray **marks, struct mark mark) {
  if (!*marks)
    *marks = arena_array(arena, sizeof mark);
  g_array_append_val(*marks, mark);
}

struct function_marks marks_of_function(const struct coff_object *image,
                                        const struct coff_symbol *function) {
  struct function_marks marks = {0};
  for (const struct coff_symbol *it = NULL; (it = symbol_after(image, function, it));) {
    struct mark mark = mark_of(it);
    marks.is_optimized |= mark.kind == MARK_OPTIMIZED;
    if (mark.kind >= MARK_OPTIMIZED && mark.kind <= MARK_RESULT_NONE)
      marks.hides_result = mark.kind != MARK_RESULT_ACC;
    if (mark.is_kept)
      add_mark(image->arena, &marks.kept, mark);
    if (mark.kind == MARK_INLINED)
      add_mark(image->arena, &marks.inlined, mark);
  }
  return marks;
}

unsigned marks_inlined_at(const struct function_marks *marks, unsigned offset_words,
                          const struct mark *calls[MAX_INLINED_DEPTH]) {
  unsigned depth = 0;
  for (unsigned i = 0; marks->inlined && i < marks->inlined->len; i++) {
    const struct mark *mark = &g_array_index(marks->inlined, struct mark, i);
    if (mark->offset_words > offset_words)
      break;
    if (mark->numbers[0] > MIN(depth + 1, MAX_INLINED_DEPTH))
      continue;
    depth = mark->numbers[0];
    if (depth)
      calls[depth - 1] = mark;
  }
  return depth;
}

char *marks_chain_name(const struct mark *const *calls, unsigned depth) {
  GString *name = g_string_new(NULL);
  for (unsigned i = 0; i < depth; i++)
    g_string_append_printf(name, "%s %s\n", calls[i]->symbol->name, calls[i]->symbol->meaning);
  return g_string_free(name, false);
}
