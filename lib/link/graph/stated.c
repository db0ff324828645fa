/* The loop bounds that users state: by .loopbound, which #pragma MUST_ITERATE becomes too, and in
 * the files of --loop-bounds. Each says that an instruction runs at most so many times for one
 * entry into the innermost loop around it. */
#include "graph.h"

#include "c2xx/files.h"
#include "c2xx/number.h"
#include "split.h"
#include "symbols.h"

#include <string.h>

static uint32_t stated_at(const struct graph *graph, struct position at) {
  void *count = g_hash_table_lookup(graph->stated, position_key(at));
  return count ? GPOINTER_TO_UINT(count) : UINT32_MAX;
}

/* Of two at one place, either may be the innermost loop's. */
static void state(struct graph *graph, struct position at, uint32_t count) {
  uint32_t old = stated_at(graph, at);
  g_hash_table_insert(graph->stated, position_key(at),
                      GUINT_TO_POINTER(MAX(count, old == UINT32_MAX ? 1 : old)));
}

void stated_read(struct graph *graph) {
  FOR_EACH (struct object, object, graph->link->objects)
    FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
      int64_t count;
      if (symbol->storage_class == COFF_CLASS_LOOP_BOUND && symbol->section &&
          number_parse(symbol->name, 0, INT32_MAX, &count))
        state(graph,
              split_position((struct position){object->sections->pdata[symbol->section->index],
                                               coff_symbol_offset(symbol)}),
              count);
    }
}

static bool is_repeat(const struct step_of_code *step) {
  return step->instruction.op == ISA_RPT;
}

uint32_t stated_passes(const struct graph *graph, const struct step_of_code *repeat) {
  return stated_at(graph, repeat->at);
}

bool stated_is_in(const struct graph *graph, const struct block *block) {
  for (unsigned i = 0; g_hash_table_size(graph->stated) && i < block->step_count; i++)
    if (!is_repeat(block->steps[i]) && stated_at(graph, block->steps[i]->at) != UINT32_MAX)
      return true;
  return false;
}

/* An instruction that no way out of the loop comes before also runs in the last iteration. */
static bool precedes_exits(const struct routine *routine, const struct block *block) {
  for (unsigned i = block->loop->first; i < block->index; i++)
    for (const struct edge *edge = block_last(routine->blocks->pdata[i])->edges; edge;
         edge = edge->next)
      if (!loop_holds(block->loop, edge->to))
        return false;
  return !block->loop->is_entered_midway;
}

void stated_apply(const struct graph *graph, const struct routine *routine) {
  FOR_EACH (struct step_of_code, step, routine->steps) {
    struct loop *loop = step->block->loop;
    uint32_t count = loop && !is_repeat(step) ? stated_at(graph, step->at) : UINT32_MAX;
    if (count != UINT32_MAX)
      loop->stated_repeats =
          MIN(loop->stated_repeats, count - precedes_exits(routine, step->block));
  }
}

/* A file of bounds */

static struct position position_of_name(const struct graph *graph, const char *name) {
  FOR_EACH (struct routine, routine, graph->routines) {
    const char *own = code_name(graph, routine->entry);
    if (g_str_equal(own, name) || (own[0] == '_' && g_str_equal(own + 1, name)))
      return routine->entry;
  }
  return code_of_symbol(symbol_find(graph->link, name));
}

/* What a line of the file names: one position, or a line of the source. */
struct place {
  struct position at;
  const char *file;
  int64_t line;
};

static bool parse_place(const struct graph *graph, char *text, struct place *place) {
  char *mark = strrchr(text, ':');
  *place = (struct place){0};
  if (mark) {
    *mark = '\0';
    place->file = file_base_name(text);
    return number_parse(mark + 1, 1, INT32_MAX, &place->line);
  }
  int64_t offset_words = 0;
  if ((mark = strchr(text, '+')))
    *mark = '\0';
  if (mark && !number_parse(mark + 1, 0, UINT16_MAX, &offset_words))
    return false;
  place->at = split_position(position_after(position_of_name(graph, text), offset_words));
  return true;
}

static bool is_at(struct graph *graph, const struct step_of_code *step, const struct place *place) {
  if (!place->file)
    return position_equals(step->at, place->at);
  struct location where = code_location(graph, step->at);
  return where.line == place->line && !g_ascii_strcasecmp(file_base_name(where.file), place->file);
}

/* The code of a line may lie in several loops, as that of `for` does: the innermost are meant. */
static bool state_in(struct graph *graph, struct routine *routine, const struct place *place,
                     uint32_t count) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  blocks_find(graph, routine);
  FOR_EACH (struct step_of_code, step, routine->steps)
    if ((step->block->loop || is_repeat(step)) && is_at(graph, step, place))
      g_ptr_array_add(found, step);
  FOR_EACH (struct step_of_code, step, found) {
    bool is_innermost = true;
    FOR_EACH (struct step_of_code, other, found)
      is_innermost &= is_repeat(step) || !loop_holds(step->block->loop, other) ||
                      (other->block->loop == step->block->loop && !is_repeat(other));
    /* A line may be the loop's test, which runs once more than its body. */
    if (is_innermost)
      state(graph, step->at, count + (place->file && !is_repeat(step)));
  }
  if (found->len)
    routine->blocks = NULL; /* the bound may tell two loops apart */
  return found->len;
}

static void read_line(struct graph *graph, struct diagnostics *diag, struct location where,
                      char *text) {
  text[strcspn(text, "#;")] = '\0';
  g_strstrip(g_strdelimit(text, "\t,=", ' '));
  char *blank = strrchr(text, ' ');
  if (!*text)
    return;
  int64_t count;
  struct place place;
  if (blank)
    *blank = '\0';
  if (!blank || !number_parse(blank + 1, 1, INT32_MAX - 1, &count) ||
      !parse_place(graph, g_strchomp(text), &place)) {
    diag_error(diag, where, "expected SYMBOL+OFFSET or FILE:LINE, and then the most iterations");
    return;
  }
  bool is_found = false;
  FOR_EACH (struct routine, routine, graph->routines)
    is_found |= routine->is_used && state_in(graph, routine, &place, count);
  if (!is_found)
    diag_warning(diag, where, "the program has no loop there%s",
                 place.file ? "; source lines need -g" : "");
}

void stated_read_file(struct graph *graph, struct diagnostics *diag, const char *path) {
  g_autofree char *text = file_read_text(diag, NOWHERE, path);
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
  for (unsigned i = 0; lines[i]; i++)
    read_line(graph, diag, (struct location){.file = path, .line = i + 1}, lines[i]);
}
