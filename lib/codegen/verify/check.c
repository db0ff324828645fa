/* States, doubts, and the comparison of two values. */
#include "check.h"

#include <string.h>

static struct bits draw_variable(struct check *c, struct interval range) {
  return term_variable(&c->terms, range);
}

void check_start(struct check *c) {
  struct arena *arena = c->arena = arena_new();
  terms_init(&c->terms, arena);
  c->draw = c->draw ? c->draw : draw_variable;
  c->values = ARENA_ARRAY(arena, struct bits, c->source->steps->len);
  c->poison = term_variable(&c->terms, (struct interval){0, WORD_MASK});
  c->addresses = arena_table(arena, NULL, NULL);
  c->regions = arena_array(arena, sizeof(struct region));
  c->objects = arena_array(arena, sizeof(struct interval));
  c->helpers = arena_table(arena, NULL, NULL);
  c->tables = arena_ptr_array(arena);
  FOR_EACH (struct step, step, c->source->steps) {
    if (step->op == OP_HELPER || step->op == OP_SYMMETRIC_HELPER)
      g_hash_table_insert(c->helpers, step->symbol, step);
  }
  for (unsigned pc = 0; pc < c->code->len; pc++) {
    if (line_at(c, pc)->table)
      g_ptr_array_add(c->tables, (gpointer)line_at(c, pc));
  }
  struct state *state = g_new(struct state, 1);
  *state = (struct state){.block = c->source->blocks->pdata[0],
                          .cells = g_array_new(FALSE, FALSE, sizeof(struct cell)),
                          .effects = g_array_new(FALSE, FALSE, sizeof(struct effect)),
                          .scope = c->terms.scope,
                          .given = bits_number(1),
                          .tested = bits_number(1),
                          .is_real = true};
  state->carried = ARENA_ARRAY(arena, struct bits, state->block->carried->len);
  connect_chip(c);
  check_use(c, state);
  c->line = c->fn->line;
  enter_function(c);
}

void check_use(struct check *c, struct state *state) {
  c->state = state;
  c->chip.registers = state->registers;
  c->chip.lacks_arp = c->is_stopped = c->has_returned = false;
  scope_activate(&c->terms, state->scope);
}

struct state *copy_path(const struct state *state) {
  struct state *copy = g_memdup2(state, sizeof *state);
  copy->cells = g_array_copy(state->cells);
  copy->effects = g_array_copy(state->effects);
  return copy;
}

void free_path(struct state *state) {
  if (!state)
    return;
  g_array_unref(state->cells);
  g_array_unref(state->effects);
  g_free(state);
}

struct bits unknown_bits(struct check *c, unsigned bits) {
  if (bits <= WORD_BITS)
    return c->draw(c, (struct interval){0, two_to(bits) - 1});
  struct bits low = unknown_bits(c, WORD_BITS);
  return term_combine(&c->terms, 1, low, two_to(WORD_BITS), unknown_bits(c, WORD_BITS));
}

void note_doubt(struct check *c, enum doubt doubt, const char *format, ...) {
  doubt = c->terms.is_exhausted ? CANNOT_TELL : doubt;
  bool is_fault =
      c->effort == EFFORT_TRIAL ? doubt != CANNOT_TELL : doubt == DIFFERS && c->state->is_real;
  const char **first = is_fault ? &c->fault : &c->doubt;
  if (*first || c->is_probing || c->is_stopped)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  *first = c->line.line
               ? arena_printf(c->fn->arena, "%s, near %s:%u", text, c->line.file, c->line.line)
               : arena_printf(c->fn->arena, "%s, near instruction %u", text, c->state->pc + 1);
  c->is_stopped = is_fault;
}

static struct bits gap(struct check *c, struct bits a, struct bits b, unsigned bits) {
  struct terms *terms = &c->terms;
  a = term_reduce(terms, term_force(terms, a), bits);
  b = term_reduce(terms, term_force(terms, b), bits);
  if (a.node == b.node)
    return bits_number((a.number - b.number) & (two_to(bits) - 1));
  return term_reduce(terms, term_combine(terms, 1, a, -1, b), bits);
}

bool are_surely_same(struct check *c, struct bits a, struct bits b, unsigned bits) {
  struct bits difference = gap(c, a, b, bits), given = c->state->given;
  if (!difference.node)
    return !difference.number;
  return term_seems_zero(&c->terms, difference, bits, given) &&
         term_proves_zero(&c->terms, difference, bits, given);
}

bool are_same(struct check *c, struct bits a, struct bits b, unsigned bits) {
  struct bits difference = gap(c, a, b, bits), given = c->state->given;
  if (!difference.node)
    return !difference.number;
  if (given.node) /* which few samples may meet */
    return are_surely_same(c, a, b, bits);
  if (!term_seems_zero(&c->terms, difference, bits, given))
    return false;
  if (c->effort == EFFORT_PROOF &&
      (c->doubt || !term_proves_zero(&c->terms, difference, bits, given))) {
    bool was_probing = c->is_probing;
    c->is_probing = false;
    note_doubt(c, CANNOT_TELL, "two values are equal in all samples, but without a proof");
    c->is_probing = was_probing;
    c->state->is_real = false;
  }
  return true;
}

/* Samples take no heed of either. */
bool are_same_here(struct check *c, struct bits a, struct bits b, unsigned bits) {
  if (terms_identical(a, b) || are_same(c, a, b, bits))
    return true;
  struct bits difference = gap(c, a, b, bits), given = c->state->given, tested = c->state->tested;
  return difference.node &&
         (term_proves_zero(&c->terms, difference, bits, given) ||
          (tested.node &&
           term_proves_zero(&c->terms, difference, bits, term_product(&c->terms, given, tested))));
}

void expect(struct check *c, struct bits found, struct bits wanted, unsigned bits,
            const char *what) {
  if (!is_poison(c, wanted) && !are_same_here(c, found, wanted, bits))
    note_doubt(c, gap(c, found, wanted, bits).node ? MAY_DIFFER : DIFFERS,
               "%s is not as it should be", what);
}
