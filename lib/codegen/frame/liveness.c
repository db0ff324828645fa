/* Live ranges of variables, word by word. Each is found by walking back from its reads, so the work
 * is in proportion to the ranges themselves. */
#include "liveness.h"

static bool refer(struct insn *insn, const struct operand *operand, bool reads, bool writes,
                  struct reference *out) {
  *out = (struct reference){
      insn, operand->variable, operand->offset, insn_access_words(insn), reads, writes};
  return is_temporary(operand);
}

unsigned references_of(struct insn *insn, struct reference out[MAX_REFERENCES]) {
  if (!insn->operand.variable && !insn->destination.variable)
    return 0;
  unsigned count = refer(insn, &insn->operand, insn_reads(insn) & ISA_RES_MEM,
                         insn_writes(insn) & ISA_RES_MEM, out);
  return count + refer(insn, &insn->destination, false, true, out + count);
}

static void number_instructions(struct function *fn, struct liveness *live) {
  unsigned position = 0;
  FOR_EACH (struct block, block, fn->blocks) {
    live->blocks[block->index].start = position;
    FOR_LIST (struct insn, insn, block->first) {
      insn->position = position += 2;
      struct reference references[MAX_REFERENCES];
      for (unsigned i = 0, count = references_of(insn, references); i < count; i++) {
        GArray **list = &live->references[references[i].variable->id];
        *list = *list ? *list : arena_array(live->arena, sizeof(struct reference));
        g_array_append_val(*list, references[i]);
      }
    }
    live->blocks[block->index].end = position += 4;
  }
  live->position_count = position;
}

/* For the word at hand, by block. A stamp tells whether an entry is about that word. */
struct walk {
  struct liveness *live;
  unsigned stamp;
  struct mark {
    unsigned written, last_write, live_out;
  } * marks;
  GPtrArray *work; /* blocks that the word is live into */
};

static void add_range(GArray *ranges, unsigned start, unsigned end) {
  g_array_append_vals(ranges, &(struct range){start, end}, 1);
}

/* Makes the word live in `block` up to `end`, from its last write so far. */
static void reach_back(struct walk *w, GArray *ranges, struct block *block, unsigned end) {
  const struct mark *mark = &w->marks[block->index];
  bool is_written = mark->written == w->stamp;
  add_range(ranges, is_written ? mark->last_write : w->live->blocks[block->index].start, end);
  if (!is_written)
    g_ptr_array_add(w->work, block);
}

/* The blocks that the word only passes through are many, and mostly in a row; they are joined
 * before they become ranges. */
static void spread(struct walk *w, GArray *ranges) {
  unsigned first = UINT_MAX, end = 0;
  FOR_EACH (struct block, block, w->work) {
    FOR_EACH (struct block, from, block->predecessors) {
      struct mark *mark = &w->marks[from->index];
      if (mark->live_out == w->stamp)
        continue;
      mark->live_out = w->stamp;
      if (mark->written == w->stamp) {
        reach_back(w, ranges, from, w->live->blocks[from->index].end);
      } else {
        g_ptr_array_add(w->work, from);
        first = MIN(first, from->index);
        end = MAX(end, from->index + 1);
      }
    }
  }
  for (unsigned i = first, start = first; i <= end && first < end; i++) {
    if (i < end && w->marks[i].live_out == w->stamp && w->marks[i].written != w->stamp)
      continue;
    if (start < i)
      add_range(ranges, w->live->blocks[start].start, w->live->blocks[i - 1].end);
    start = i + 1;
  }
}

static GArray *ranges_of_word(struct walk *w, const GArray *references, unsigned word) {
  GArray *ranges = ranges_new(w->live->arena);
  w->stamp++;
  g_ptr_array_set_size(w->work, 0);
  for (unsigned i = 0; i < references->len; i++) {
    const struct reference *it = &g_array_index(references, struct reference, i);
    if (word < it->first_word || word >= it->first_word + it->words)
      continue;
    unsigned position = it->insn->position;
    if (it->reads)
      reach_back(w, ranges, it->insn->block, position + 1);
    if (it->writes) {
      w->marks[it->insn->block->index] = (struct mark){w->stamp, position + 1, 0};
      add_range(ranges, position + 1, position + 2);
    }
  }
  spread(w, ranges);
  ranges_normalize(ranges);
  return ranges;
}

struct liveness *liveness_new(struct function *fn) {
  struct arena *arena = arena_new();
  struct liveness *live = ARENA_NEW(arena, struct liveness);
  *live = (struct liveness){
      .arena = arena,
      .blocks = ARENA_ARRAY(arena, struct range, fn->blocks->len),
      .references = ARENA_ARRAY(arena, GArray *, fn->variables->len),
      .words = ARENA_ARRAY(arena, GArray *, MAX_VARIABLE_WORDS * fn->variables->len)};
  number_instructions(fn, live);
  struct walk w = {live, 0, ARENA_ARRAY(arena, struct mark, fn->blocks->len),
                   arena_ptr_array(arena)};
  FOR_EACH (struct variable, variable, fn->variables) {
    for (unsigned word = 0; live->references[variable->id] && word < variable->words; word++)
      live->words[variable->id * MAX_VARIABLE_WORDS + word] =
          ranges_of_word(&w, live->references[variable->id], word);
  }
  return live;
}

void liveness_free(struct liveness *live) {
  arena_free(live->arena);
}

bool is_live_at(const struct liveness *live, const struct operand *operand, unsigned words,
                unsigned position) {
  for (unsigned i = 0; i < words; i++) {
    if (ranges_contain(word_ranges(live, operand->variable, operand->offset + i), position))
      return true;
  }
  return false;
}
