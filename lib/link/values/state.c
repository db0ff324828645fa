/* Whole states: copying them, narrowing them at a branch, and merging them where paths meet. */
#include "state.h"

#include <stddef.h>
#include <string.h>

/* Copying or merging this many cells takes about as long as executing an instruction. */
enum { CELLS_A_STEP = 8 };

static struct state *allocate(struct machine *m) {
  GPtrArray *spare = m->spare_states;
  return spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : g_new(struct state, 1);
}

void machine_release(struct machine *m, struct state *state) {
  if (state)
    g_ptr_array_add(m->spare_states, state);
}

void state_set_stack_pointer(struct state *state, uint16_t offset, struct reach frame) {
  struct value *pointer = &state->registers[STACK_POINTER];
  *pointer = value_unknown(ISA_WORD_BITS);
  pointer->region = REGION_STACK;
  pointer->symbol = STACK_SYMBOL;
  pointer->offset = offset;
  pointer->reach = frame;
}

struct state *state_new(struct machine *m) {
  struct state *state = allocate(m);
  memset(state, 0, offsetof(struct state, cells));
  for (unsigned i = 0; i < REGISTER_COUNT; i++)
    state->registers[i] =
        machine_name(m, value_unknown(i < REGISTER_ACC ? ISA_WORD_BITS : LONG_BITS));
  for (unsigned i = 0; i < MODE_COUNT; i++)
    state->modes[i] = UNKNOWN_MODE;
  state->flags[FLAG_C].truth = state->flags[FLAG_TC].truth = MAYBE;
  state_set_stack_pointer(state, STACK_ORIGIN, (struct reach){STACK_ORIGIN, STACK_ORIGIN});
  return state;
}

struct state *machine_copy(struct machine *m, const struct state *state) {
  m->steps += 1 + state->cell_count / CELLS_A_STEP;
  return memcpy(allocate(m), state,
                offsetof(struct state, cells) + state->cell_count * sizeof(struct cell));
}

bool state_narrow(struct state *state, uint32_t symbol, struct interval interval) {
  bool is_possible = true;
  for (unsigned i = 0; i < REGISTER_COUNT + state->cell_count; i++) {
    struct value *value =
        i < REGISTER_COUNT ? &state->registers[i] : &state->cells[i - REGISTER_COUNT].value;
    if (value->symbol == symbol)
      is_possible &= value_follow_symbol(value, interval);
  }
  return is_possible;
}

enum merging { JOINING, WIDENING, WIDENING_ENTRY };

struct merger {
  struct machine *m;
  enum merging how;
  uint32_t first_free;
  bool has_changed;
};

static void merge_value(struct merger *merger, struct value *into, const struct value *from) {
  if (!memcmp(into, from, sizeof *into) ||
      (merger->how != JOINING && value_covers(*into, *from, merger->first_free)))
    return;
  struct machine *m = merger->m;
  merger->has_changed = true;
  m->steps++;
  *into = machine_name(m, merger->how == JOINING
                              ? value_join(*into, *from)
                              : value_widen(*into, *from, m->effort == EFFORT_GLANCE));
}

static void merge_flag(struct merger *merger, struct flag *into, const struct flag *from) {
  if (!memcmp(into, from, sizeof *into))
    return;
  enum truth truth = into->truth == from->truth ? into->truth : MAYBE;
  merger->has_changed |= truth != into->truth || into->symbol;
  *into = (struct flag){.truth = truth, .tested = into->tested};
}

/* Of a cell that only one of two states has. It stays, unknown, if it may point into a frame. */
static bool merge_lone_cell(struct merger *merger, struct cell *cell, bool is_new) {
  bool stays = cell->value.reach.high || merger->how == WIDENING_ENTRY;
  struct value unknown = value_unknown(ISA_WORD_BITS);
  merger->has_changed |= is_new == stays;
  if (stays)
    merge_value(merger, &cell->value, &unknown);
  return stays;
}

static void merge_cells(struct merger *merger, struct state *into, const struct state *from) {
  struct cell merged[MAX_CELLS];
  unsigned count = 0;
  for (unsigned i = 0, j = 0; i < into->cell_count || j < from->cell_count;) {
    uint32_t ours = i < into->cell_count ? into->cells[i].key : UINT32_MAX;
    uint32_t theirs = j < from->cell_count ? from->cells[j].key : UINT32_MAX;
    struct cell cell = ours <= theirs ? into->cells[i++] : from->cells[j];
    bool has_room = count + into->cell_count - i < MAX_CELLS;
    if (ours == theirs) {
      merge_value(merger, &cell.value, &from->cells[j].value);
      merger->has_changed |=
          cell.is_saved_register && !from->cells[j].is_saved_register && merger->how == WIDENING;
      cell.is_saved_register &= from->cells[j].is_saved_register;
      cell.used_at = MAX(cell.used_at, from->cells[j].used_at);
    }
    j += theirs <= ours;
    if (!has_room)
      into->escaped = reach_join(into->escaped, cell.value.reach);
    else if (ours == theirs || merge_lone_cell(merger, &cell, theirs < ours))
      merged[count++] = cell;
  }
  memcpy(into->cells, merged, count * sizeof *merged);
  into->cell_count = count;
  merger->m->steps += 1 + count / CELLS_A_STEP;
}

static bool merge(struct merger merger, struct state *into, const struct state *from) {
  struct reach escaped = into->escaped;
  for (unsigned i = 0; i < REGISTER_COUNT; i++)
    merge_value(&merger, &into->registers[i], &from->registers[i]);
  for (unsigned i = 0; i < FLAG_COUNT; i++)
    merge_flag(&merger, &into->flags[i], &from->flags[i]);
  for (unsigned i = 0; i < MODE_COUNT; i++)
    if (into->modes[i] != from->modes[i] && into->modes[i] != UNKNOWN_MODE) {
      into->modes[i] = UNKNOWN_MODE;
      merger.has_changed = true;
    }
  merge_cells(&merger, into, from);
  into->escaped = reach_join(into->escaped, from->escaped);
  return merger.has_changed || memcmp(&escaped, &into->escaped, sizeof escaped) != 0;
}

void state_join(struct machine *m, struct state *into, const struct state *from) {
  merge((struct merger){.m = m, .how = JOINING}, into, from);
}

bool state_widen(struct machine *m, struct state *into, const struct state *from,
                 uint32_t first_free) {
  return merge((struct merger){m, WIDENING, first_free, false}, into, from);
}

bool state_widen_entry(struct machine *m, struct state *into, const struct state *from) {
  return merge((struct merger){m, WIDENING_ENTRY, FIRST_SYMBOL, false}, into, from);
}

uint32_t state_rename(struct machine *m, struct state *entry) {
  uint32_t first = m->next_symbol;
  m->next_symbol += REGISTER_COUNT + entry->cell_count;
  for (unsigned i = 0; i < REGISTER_COUNT + entry->cell_count; i++) {
    struct value *value =
        i < REGISTER_COUNT ? &entry->registers[i] : &entry->cells[i - REGISTER_COUNT].value;
    if (value->symbol >= FIRST_SYMBOL) {
      value->symbol = first + i;
      value->offset = value->relation = 0;
    }
  }
  entry->flags[FLAG_C].symbol = entry->flags[FLAG_TC].symbol = NO_SYMBOL;
  return first;
}

/* The word of `actual` that the symbol at `index` in the entry stood for, or NULL. */
static const struct value *source_of(const struct state *entry, uint32_t index,
                                     const struct state *actual) {
  if (index < REGISTER_COUNT)
    return index < REGISTER_ACC ? &actual->registers[index] : NULL;
  const struct cell *cell = index - REGISTER_COUNT < entry->cell_count
                                ? memory_cell(actual, entry->cells[index - REGISTER_COUNT].key)
                                : NULL;
  return cell ? &cell->value : NULL;
}

struct state *state_instantiate(struct machine *m, const struct state *exit,
                                const struct state *entry, uint32_t first_symbol,
                                const struct state *actual) {
  struct state *state = machine_copy(m, exit);
  m->steps += state->cell_count / 2;
  for (unsigned i = 0; i < REGISTER_COUNT + state->cell_count; i++) {
    struct value *value =
        i < REGISTER_COUNT ? &state->registers[i] : &state->cells[i - REGISTER_COUNT].value;
    if (value->symbol < FIRST_SYMBOL)
      continue;
    const struct value *source = value->bits == ISA_WORD_BITS && !value->relation
                                     ? source_of(entry, value->symbol - first_symbol, actual)
                                     : NULL;
    if (source && value->offset) {
      *value = value_add(*source, value_constant(ISA_WORD_BITS, value->offset));
    } else if (source) {
      *value = *source;
    } else {
      value->symbol = m->next_symbol++;
      value->offset = value->relation = 0;
    }
  }
  state->flags[FLAG_C].symbol = state->flags[FLAG_TC].symbol = NO_SYMBOL;
  return state;
}
