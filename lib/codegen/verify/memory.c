/* Addresses, and the words of memory that only the code knows of. */
#include "check.h"

enum { KEY_BITS = 18, KEY_BIAS = 1 << WORD_BITS, UNSIZED_WORDS = 64 };

/* Once for each check; so it is older than any junction. */
static struct bits *remembered(struct check *c, struct constant anchor, bool is_page,
                               bool *is_new) {
  gpointer key = GSIZE_TO_POINTER(
      ((gsize)anchor.symbol->id << WORD_BITS | (anchor.value & WORD_MASK)) * 2 + is_page);
  struct bits *value = g_hash_table_lookup(c->addresses, key);
  *is_new = !value;
  if (!value) {
    g_hash_table_insert(c->addresses, key, value = ARENA_NEW(c->arena, struct bits));
    *value = unknown_bits(c, is_page ? WORD_BITS - ISA_PAGE_BITS : WORD_BITS);
    if (value->node)
      sum_of(*value)->newest = 0;
  }
  return value;
}

/* In a trial, symbols lie one behind the other. */
static struct bits next_address(struct check *c, const struct symbol *symbol) {
  unsigned words = symbol->block ? symbol->block->size_words : symbol->size_words;
  unsigned *next = &c->next_address[symbol->kind == SYMBOL_FUNCTION ||
                                    symbol->kind == SYMBOL_PROGRAM || symbol->kind == SYMBOL_LABEL];
  FOR_EACH (const struct line, jump, c->tables)
    words = jump->constant.symbol == symbol ? jump->table->len : words;
  unsigned address = *next;
  *next += (words ? words : UNSIZED_WORDS) + 2;
  if (*next > ISA_SPACE_WORDS)
    STOP(c, CANNOT_TELL, "the variables do not fit into memory");
  return bits_number(address);
}

struct bits address_of(struct check *c, struct constant constant) {
  constant = resolve_alias(constant);
  struct symbol *symbol = constant.symbol;
  if (!symbol)
    return bits_number(constant.value);
  if (symbol->block && !symbol->is_weak) {
    constant.value += (int)symbol->block_offset;
    symbol = symbol->block->members->pdata[0];
  }
  bool is_new;
  struct bits *base = remembered(c, (struct constant){symbol, 0}, false, &is_new);
  if (is_new && c->effort == EFFORT_TRIAL)
    *base = next_address(c, symbol);
  return term_plus(*base, constant.value);
}

struct bits page_of_address(struct check *c, struct constant constant) {
  constant = resolve_alias(constant);
  if (!constant.symbol)
    return bits_number((constant.value & WORD_MASK) >> ISA_PAGE_BITS);
  return *remembered(c, page_anchor(constant), true, &(bool){false});
}

struct bits read_program(struct check *c, struct bits address) {
  address = term_word(&c->terms, address);
  FOR_EACH (const struct line, jump, c->tables) {
    struct bits table = address_of(c, (struct constant){jump->constant.symbol, 0});
    uint16_t index = address.number - table.number;
    if (table.node == address.node && index < jump->table->len)
      return bits_number(g_array_index(jump->table, int, index));
  }
  if (c->effort == EFFORT_TRIAL && !address.node)
    return bits_number(atom_evaluate(ATOM_OPAQUE, -1, address.number, 0));
  return term_opaque(&c->terms, -1, address, bits_number(0));
}

/* Cells */

static bool key_of(const struct check *c, struct bits address, int *key) {
  for (unsigned i = 0; i < c->regions->len; i++) {
    const struct region *region = &g_array_index(c->regions, struct region, i);
    int offset = (int16_t)(address.number - region->base.number);
    if (address.node == region->base.node && offset >= region->first && offset < region->end) {
      *key = (int)i << KEY_BITS | (offset + KEY_BIAS);
      return true;
    }
  }
  return false;
}

void add_region(struct check *c, struct bits base, int first, int end) {
  if (!key_of(c, term_plus(base, first), &(int){0}))
    g_array_append_vals(c->regions, &(struct region){base, first, end}, 1);
}

void add_object(struct check *c, struct bits address, unsigned words) {
  int key;
  if (!key_of(c, address, &key))
    return;
  struct interval keys = {key, key + (int)words - 1};
  for (unsigned i = 0; i < c->objects->len; i++) {
    struct interval other = g_array_index(c->objects, struct interval, i);
    if (other.min <= keys.max && keys.min <= other.max)
      STOP(c, DIFFERS, "two local variables overlap");
  }
  g_array_append_val(c->objects, keys);
}

bool is_cell(const struct check *c, struct bits address, int *key) {
  if (!key_of(c, address, key))
    return false;
  for (unsigned i = 0; i < c->objects->len; i++) {
    struct interval object = g_array_index(c->objects, struct interval, i);
    if (*key >= object.min && *key <= object.max)
      return false;
  }
  return true;
}

bool has_object_from(struct check *c, struct bits address) {
  int key;
  if (!key_of(c, term_word(&c->terms, address), &key))
    return false;
  for (unsigned i = 0; i < c->objects->len; i++) {
    int64_t last = g_array_index(c->objects, struct interval, i).max;
    if (last >= key && last >> KEY_BITS == key >> KEY_BITS)
      return true;
  }
  return false;
}

bool is_stack_top(struct check *c, struct bits address, int *key) {
  return key_of(c, address, key) && *key >= KEY_BIAS &&
         terms_identical(address,
                         term_word(&c->terms, c->state->registers[CHIP_AR0 + STACK_POINTER]));
}

bool stack_offset(struct check *c, struct bits address, int *offset) {
  struct bits base = g_array_index(c->regions, struct region, 0).base;
  address = term_word(&c->terms, address);
  *offset = (int16_t)(address.number - base.number);
  return address.node == base.node;
}

/* The index of the first cell from `key` on. */
static unsigned search(const GArray *cells, int key) {
  unsigned low = 0, high = cells->len;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (g_array_index(cells, struct cell, middle).key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static struct cell *cell_at(struct check *c, int key, bool *is_new) {
  GArray *cells = c->state->cells;
  unsigned index = search(cells, key);
  *is_new = index == cells->len || g_array_index(cells, struct cell, index).key != key;
  if (*is_new)
    g_array_insert_vals(cells, index, &(struct cell){.key = key}, 1);
  return &g_array_index(cells, struct cell, index);
}

bool has_cell(const struct check *c, struct bits address, int *key) {
  return key_of(c, address, key) &&
         search(c->state->cells, *key) < search(c->state->cells, *key + 1);
}

struct bits read_cell(struct check *c, int key) {
  bool is_new;
  struct cell *cell = cell_at(c, key, &is_new);
  return is_new ? cell->value = unknown_bits(c, WORD_BITS) : cell->value;
}

void write_cell(struct check *c, int key, struct bits value) {
  cell_at(c, key, &(bool){false})->value = value;
}

void add_cells(struct check *c, struct bits address, unsigned words) {
  int key;
  for (unsigned i = 0; i < words && key_of(c, term_plus(address, i), &key); i++)
    read_cell(c, key);
}

static void forget_keys(struct check *c, int first_key, int end_key) {
  unsigned first = search(c->state->cells, first_key), end = search(c->state->cells, end_key);
  if (first < end)
    g_array_remove_range(c->state->cells, first, end - first);
}

void forget_cells_in_objects(struct check *c) {
  for (unsigned i = 0; i < c->objects->len; i++) {
    struct interval keys = g_array_index(c->objects, struct interval, i);
    forget_keys(c, (int)keys.min, (int)keys.max + 1);
  }
}

void forget_cells(struct check *c, struct bits address, int words) {
  int key;
  if (key_of(c, term_word(&c->terms, address), &key))
    forget_keys(c, key, key + words);
}
