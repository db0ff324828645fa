/* Reading and writing memory, of which a state knows some words.
 *
 * An address that was made from a section or a frame is taken to stay within that, as C demands.
 * One of which nothing is known may be any word whose address the program has let go of. */
#include "state.h"

#include "layout/layout.h"
#include "sections.h"

#include <string.h>

/* A range of more words says no more than its section does. */
enum { MAX_RANGE_WORDS = 4096, MAX_TABLE_WORDS = 512, FIRST_RAM_ADDRESS = 0x60 };

struct value memory_address(const struct relocation *relocation, int32_t number) {
  struct value value =
      value_constant(ISA_WORD_BITS, (uint32_t)(relocation ? relocation_value(relocation) : number));
  const struct input_section *section = relocation ? relocation->section : NULL;
  if (section && section->segment && !relocation->to_load_address)
    value.region = REGION_SECTIONS + section->index;
  else if (section || (relocation && relocation->symbol && relocation->symbol->output))
    value.region = REGION_MANY;
  else if (value.ones >= FIRST_RAM_ADDRESS)
    value.number = value.ones;
  return value;
}

static struct span span_of(const struct input_section *section) {
  unsigned start = section_run_address(section).word;
  return (struct span){start, start + section->size_words};
}

/* The addresses that the value may be, or none if they are too many to tell anything. `section` is
 * set if they all lie in the one that it was made from. */
static struct span locate(const struct machine *m, struct value address, enum space space,
                          const struct input_section **section) {
  struct span span = {value_least(address, false), value_most(address, false) + 1};
  *section = region_section(m, address.region);
  if (*section && (*section)->segment->run.page == space) {
    struct span whole = span_of(*section);
    if (span.start < whole.end && span.end > whole.start &&
        ((*section)->object->is_compiled || address.range.span > MAX_RANGE_WORDS ||
         (span.start >= whole.start && span.end <= whole.end)))
      return (struct span){MAX(span.start, whole.start), MIN(span.end, whole.end)};
  }
  *section = NULL;
  return span.end - span.start <= MAX_RANGE_WORDS ? span : (struct span){0, 0};
}

static void note_section(struct operand *operand, const struct input_section *section) {
  for (unsigned i = 0; i < MAX_OPERAND_SECTIONS; i++)
    if (!operand->sections[i] || operand->sections[i] == section) {
      operand->sections[i] = section;
      return;
    }
  operand->is_anywhere = true;
}

void memory_note(const struct machine *m, struct value address, enum space space,
                 struct operand *operand) {
  if (address.region == REGION_STACK) {
    operand->is_on_stack = true;
    return;
  }
  const struct input_section *section, *origin = region_section(m, address.region);
  struct span span = locate(m, address, space, &section), *all = &operand->addresses;
  if (origin)
    note_section(operand, origin);
  if (!section && span.end) {
    *all = all->end ? (struct span){MIN(all->start, span.start), MAX(all->end, span.end)} : span;
    operand->is_by_number |= !address.region;
    if (m->notes_numbers && !address.region && space == SPACE_DATA)
      g_array_append_val(m->values->numbered, span);
  } else if (!section) {
    operand->is_anywhere = true;
    if (!address.region && address.number)
      operand->base_number =
          MIN(operand->base_number ? operand->base_number : UINT16_MAX, address.number);
  }
}

/* The index of the first cell whose key is not less. */
static unsigned find_cell(const struct state *state, uint32_t key) {
  unsigned low = 0;
  for (unsigned high = state->cell_count; low < high;) {
    unsigned middle = (low + high) / 2;
    if (state->cells[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

struct cell *memory_cell(const struct state *state, uint32_t key) {
  unsigned index = find_cell(state, key);
  return index < state->cell_count && state->cells[index].key == key
             ? (struct cell *)&state->cells[index]
             : NULL;
}

static bool is_within(const struct cell *cell, struct reach reach) {
  return reach.high && cell->key - ON_STACK >= reach.low && cell->key - ON_STACK <= reach.high;
}

static bool is_informative(const struct cell *cell) {
  return cell->value.range.span < UINT16_MAX || cell->value.region || cell->value.reach.high;
}

/* A word that is forgotten may hold an address, which could then turn up anywhere. */
static void remove_cell(struct state *state, unsigned index) {
  state->escaped = reach_join(state->escaped, state->cells[index].value.reach);
  state->cell_count--;
  memmove(&state->cells[index], &state->cells[index + 1],
          (state->cell_count - index) * sizeof(struct cell));
}

static void make_room(struct state *state) {
  unsigned victim = 0;
  uint64_t least = UINT64_MAX;
  for (unsigned i = 0; i < state->cell_count; i++) {
    const struct cell *cell = &state->cells[i];
    uint64_t worth = (uint64_t)(is_informative(cell) * (cell->key >= ON_STACK ? 2 : 1))
                         << LONG_BITS |
                     cell->used_at;
    victim = worth < least ? i : victim;
    least = MIN(least, worth);
  }
  remove_cell(state, victim);
}

static struct cell *add_cell(struct state *state, struct cell cell) {
  if (state->cell_count == MAX_CELLS)
    make_room(state);
  unsigned index = find_cell(state, cell.key);
  memmove(&state->cells[index + 1], &state->cells[index],
          (state->cell_count++ - index) * sizeof cell);
  state->cells[index] = cell;
  return &state->cells[index];
}

/* The keys that an address may have. There are none if it is unknown. */
struct target_words {
  struct span keys;
  const struct input_section *section;
};

static struct target_words words_at(const struct machine *m, struct value address) {
  struct target_words words = {0};
  if (value_is_on_stack(address))
    words.keys = (struct span){ON_STACK + address.offset,
                               ON_STACK + address.offset + address.offset_span + 1};
  else if (address.region == REGION_STACK)
    words.keys = (struct span){ON_STACK + address.reach.low, ON_STACK + address.reach.high + 1};
  else
    words.keys = locate(m, address, SPACE_DATA, &words.section);
  return words;
}

/* A new cell, if the word keeps what is written: it is no register, and no interrupt changes it. */
static struct cell *cell_for(struct machine *m, struct state *state, struct target_words words) {
  struct cell cell = {.key = words.keys.start, .value = value_unknown(ISA_WORD_BITS)};
  if (cell.key < ON_STACK) {
    const struct device_window *window =
        memory_window_at(m->link, (struct address){SPACE_DATA, cell.key});
    bool is_ram =
        window && (window->memory->kind == MEMORY_DARAM || window->memory->kind == MEMORY_SARAM);
    if (words.section ? !is_ram && !section_is(words.section, ".bss")
                      : !is_ram || window->memory->size_words > MAX_RANGE_WORDS)
      return NULL;
    cell.is_volatile = m->is_volatile[cell.key];
    const struct section_use *use =
        &m->uses[words.section ? words.section->index : m->link->sections->len];
    bool is_in_frame = words.section && cell.key - span_of(words.section).start < use->frame_words;
    cell.is_taken = !words.section || use->is_taken;
    cell.is_shared = use->is_shared && !is_in_frame;
    if (cell.is_shared && state->modes[MODE_INTM] != YES)
      return NULL;
  }
  return add_cell(state, cell);
}

static bool is_constant_section(const struct input_section *section) {
  return section && section->words &&
         (section_is(section, ".const") || section_is(section, ".switch") ||
          section_is(section, ".text"));
}

static struct value read_constants(struct machine *m, const struct input_section *section,
                                   struct span span) {
  struct value all = value_unknown(ISA_WORD_BITS);
  unsigned start = span_of(section).start;
  for (unsigned word = span.start; span.end - span.start <= MAX_TABLE_WORDS && word < span.end;
       word++) {
    const struct relocation *relocation = relocation_find(section, word - start);
    struct value value = memory_address(relocation, section->words[word - start]);
    if (relocation && relocation->type != COFF_RELWORD)
      return value_unknown(ISA_WORD_BITS);
    all = word == span.start ? value : value_join(all, value);
  }
  m->steps += MIN(span.end - span.start, MAX_TABLE_WORDS) / 2;
  return machine_name(m, all);
}

struct value memory_read_program(struct machine *m, struct value address, struct operand *operand) {
  const struct input_section *section;
  struct span span = locate(m, address, SPACE_PROGRAM, &section);
  memory_note(m, address, SPACE_PROGRAM, operand);
  return is_constant_section(section) ? read_constants(m, section, span)
                                      : machine_name(m, value_unknown(ISA_WORD_BITS));
}

struct value memory_read(struct machine *m, struct state *state, struct value address,
                         struct operand *operand, bool keeps) {
  memory_note(m, address, SPACE_DATA, operand);
  struct target_words words = words_at(m, address);
  if (is_constant_section(words.section))
    return read_constants(m, words.section, words.keys);
  bool is_one = words.keys.end == words.keys.start + 1;
  const struct value *pooled = g_hash_table_lookup(m->pooled, GUINT_TO_POINTER(words.keys.start));
  if (is_one && pooled)
    return *pooled;
  struct cell *cell = is_one ? memory_cell(state, words.keys.start) : NULL;
  if (!cell && is_one && keeps &&
      (words.keys.start >= ON_STACK || !m->is_volatile[words.keys.start]))
    cell = cell_for(m, state, words);
  if (cell) {
    cell->used_at = m->steps;
    return cell->value = machine_name(m, cell->value);
  }
  struct value word = value_unknown(ISA_WORD_BITS);
  struct reach reach = reach_join(address.reach, state->escaped);
  for (unsigned i = 0; !is_one && i < state->cell_count; i++) {
    const struct cell *other = &state->cells[i];
    bool may_be_read = words.keys.end
                           ? other->key >= words.keys.start && other->key < words.keys.end
                           : other->is_taken || is_within(other, reach);
    if (may_be_read && !other->is_saved_register)
      word.reach = reach_join(word.reach, other->value.reach);
  }
  return machine_name(m, word);
}

static bool is_forgotten(const struct state *state, const struct cell *cell, enum forgetting what) {
  switch (what) {
  case FORGET_SHARED:
    return cell->is_shared;
  case FORGET_VOLATILE:
    return cell->is_volatile;
  case FORGET_REACHABLE:
    return !cell->is_saved_register && (cell->is_taken || is_within(cell, state->escaped));
  case FORGET_STATIC:
    return cell->key < ON_STACK;
  default:
    return cell->key >= ON_STACK;
  }
}

void memory_forget(struct state *state, enum forgetting what) {
  struct reach before;
  do {
    before = state->escaped;
    for (unsigned i = state->cell_count; i-- > 0;)
      if (is_forgotten(state, &state->cells[i], what))
        remove_cell(state, i);
  } while (memcmp(&before, &state->escaped, sizeof before) != 0);
}

struct cell *memory_write(struct machine *m, struct state *state, struct value address,
                          struct value word, struct operand *operand, bool keeps) {
  memory_note(m, address, SPACE_DATA, operand);
  struct target_words words = words_at(m, address);
  bool is_one = words.keys.end == words.keys.start + 1;
  struct cell *cell = is_one ? memory_cell(state, words.keys.start) : NULL;
  if (!cell && is_one && (keeps || word.reach.high))
    cell = cell_for(m, state, words);
  if (cell) {
    cell->value = machine_name(m, word);
    cell->used_at = m->steps;
    cell->is_saved_register = false;
    return cell;
  }
  state->escaped = reach_join(state->escaped, word.reach);
  if (!words.keys.end) {
    state->escaped = reach_join(state->escaped, address.reach);
    memory_forget(state, FORGET_REACHABLE);
  }
  for (unsigned i = find_cell(state, words.keys.start);
       i < state->cell_count && state->cells[i].key < words.keys.end; i++) {
    struct cell *hit = &state->cells[i];
    if (!hit->is_saved_register)
      hit->value = machine_name(m, value_join(hit->value, word));
  }
  return NULL;
}

void memory_leave_frame(struct state *state, uint32_t time) {
  struct value pointer = state->registers[STACK_POINTER];
  if (value_is_on_stack(pointer)) {
    unsigned top = pointer.offset + pointer.offset_span;
    state->cell_count = find_cell(state, ON_STACK + top + 1);
    state->escaped.high = MIN(state->escaped.high, top);
    if (state->escaped.low >= top)
      state->escaped = (struct reach){0};
  }
  unsigned count = 0;
  for (unsigned i = 0; i < state->cell_count; i++) {
    const struct cell *cell = &state->cells[i];
    if (cell->key >= ON_STACK || cell->used_at < time || is_informative(cell))
      state->cells[count++] = *cell;
  }
  state->cell_count = count;
}
