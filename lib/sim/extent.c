/* Between the addresses of a function's code and its offsets. */
#include "extent.h"

/* A later fragment repeats the line that is in effect at its start. */
static void add_lines(struct extent *function, const struct fragment *fragment,
                      const GArray *lines) {
  for (guint i = 0; lines && i < lines->len; i++) {
    struct coff_line line = g_array_index(lines, struct coff_line, i);
    struct source_line before = extent_line(function, fragment->offset_words);
    line.address += fragment->offset_words - fragment->address;
    if (i || !fragment->offset_words || line.line != before.line ||
        g_strcmp0(line.file ? line.file : function->file, before.file) != 0)
      g_array_append_val(function->lines, line);
  }
}

struct fragment *extent_add_fragment(struct arena *arena, struct extent *function,
                                     const struct extent *part) {
  if (!function->fragments) {
    function->fragments = arena_ptr_array(arena);
    function->lines = arena_array(arena, sizeof(struct coff_line));
    function->size_words = 0;
  }
  struct fragment *fragment = ARENA_NEW(arena, struct fragment);
  *fragment = (struct fragment){part->section, part->address, part->size_words,
                                function->size_words, .function = function->index};
  g_ptr_array_add(function->fragments, fragment);
  function->size_words += part->size_words;
  add_lines(function, fragment, part->symbol ? part->symbol->lines : NULL);
  return fragment;
}

void extent_read_marks(const struct coff_object *image, struct extent *function) {
  function->marks = marks_of_function(image, function->symbol);
  for (guint i = 0; function->marks.inlined && i < function->marks.inlined->len; i++) {
    struct mark *mark = &g_array_index(function->marks.inlined, struct mark, i);
    mark->offset_words = extent_offset_of(function, mark->symbol);
  }
}

unsigned extent_offset(const struct extent *function, uint16_t address) {
  const struct fragment *found = NULL;
  FOR_EACH (const struct fragment, fragment, function->fragments)
    if (address - fragment->address < fragment->size_words &&
        (!found || fragment->shown_at > found->shown_at))
      found = fragment;
  return found ? found->offset_words + address - found->address : function->size_words;
}

unsigned extent_offset_of(const struct extent *function, const struct coff_symbol *symbol) {
  FOR_EACH (const struct fragment, fragment, function->fragments)
    if (symbol->section == fragment->section &&
        symbol->value - fragment->address < fragment->size_words)
      return fragment->offset_words + symbol->value - fragment->address;
  return function->size_words;
}

static const struct fragment *fragment_with(const struct extent *function, unsigned offset_words) {
  guint index = function->fragments->len - 1;
  while (((const struct fragment *)function->fragments->pdata[index])->offset_words > offset_words)
    index--;
  return function->fragments->pdata[index];
}

uint16_t extent_address(const struct extent *function, unsigned offset_words) {
  const struct fragment *fragment = fragment_with(function, offset_words);
  return fragment->address + offset_words - fragment->offset_words;
}

uint16_t extent_word(const struct extent *function, unsigned offset_words) {
  const struct coff_section *section = fragment_with(function, offset_words)->section;
  return section->words[extent_address(function, offset_words) - section->run_address];
}

struct source_line extent_line(const struct extent *function, unsigned offset_words) {
  const GArray *lines = function->lines;
  if (!lines->len)
    return (struct source_line){0};
  const struct coff_line *line = &g_array_index(lines, struct coff_line, 0);
  for (unsigned i = 1; i < lines->len && (int32_t)line[1].address <= (int32_t)offset_words; i++)
    line++;
  return (struct source_line){line->file ? line->file : function->file, line->line,
                              line->address == offset_words};
}

char *extent_describe(const struct extent *extent, uint16_t address, unsigned offset_words) {
  if (!offset_words)
    return g_strdup_printf("0x%04x <%s>", address, extent->name);
  return g_strdup_printf("0x%04x <%s+%u>", address, extent->name, offset_words);
}
