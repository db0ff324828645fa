/* The source lines of code that was compiled or assembled with -g. */
#include "graph.h"

#include "split.h"

struct source_line {
  unsigned offset_words;
  struct location where;
};

static int compare_offsets(gconstpointer left, gconstpointer right) {
  return (int)((const struct source_line *)left)->offset_words -
         (int)((const struct source_line *)right)->offset_words;
}

static GArray *lines_of(struct graph *graph, const struct input_section *section) {
  GArray *lines = g_hash_table_lookup(graph->lines, section);
  if (lines)
    return lines;
  const struct object *object = section->object;
  for (guint i = 0; i < object->sections->len; i++)
    g_hash_table_insert(graph->lines, object->sections->pdata[i],
                        arena_array(graph->arena, sizeof(struct source_line)));
  const char *file = NULL;
  for (guint i = 0; object->coff && i < object->coff->symbols->len; i++) {
    const struct coff_symbol *symbol = object->coff->symbols->pdata[i];
    file = symbol->storage_class == COFF_CLASS_FILE ? symbol->name : file;
    for (guint j = 0; symbol->section && symbol->lines && j < symbol->lines->len; j++) {
      struct coff_line line = g_array_index(symbol->lines, struct coff_line, j);
      struct source_line entry = {line.address - symbol->section->run_address,
                                  {.file = line.file ? line.file : file, .line = line.line}};
      g_array_append_val(
          g_hash_table_lookup(graph->lines, object->sections->pdata[symbol->section->index]),
          entry);
    }
  }
  FOR_EACH (struct input_section, each, object->sections)
    g_array_sort(g_hash_table_lookup(graph->lines, each), compare_offsets);
  return g_hash_table_lookup(graph->lines, section);
}

struct location code_location(struct graph *graph, struct position at) {
  at = unsplit_position(at);
  const GArray *lines = lines_of(graph, at.section);
  unsigned low = 0;
  for (unsigned high = lines ? lines->len : 0; low < high;) {
    unsigned middle = (low + high) / 2;
    if (g_array_index(lines, struct source_line, middle).offset_words <= at.offset_words)
      low = middle + 1;
    else
      high = middle;
  }
  struct location where = low ? g_array_index(lines, struct source_line, low - 1).where : NOWHERE;
  return where.file ? where : NOWHERE;
}
