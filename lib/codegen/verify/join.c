/* Where paths meet, one state has to cover them all. Nobody says where the code keeps each value,
 * so this finds it out.
 *
 * Take each word of both states, of the source and of the code alike, as a pair (old, new). Pairs
 * that differ by the same constant on both sides are one class, and become one variable plus that
 * constant:
 *
 *   i    0    1     x
 *   AR3  t+2  t+3   y+2        The next arrival either fits these classes, or splits some.
 *   p    t    t+1   y
 *
 * A value that the source derives from others is derived again, and its class gets that term. */
#include "check.h"

enum { OLD, NEW, LIVENESS_LINES = 48 };

/* A word of both states, reduced. */
struct pair {
  struct bits sides[2];
  bool is_nonnegative;
};

struct class {
  struct pair pair;
  struct bits value;
};

/* A value of both states that is not simply kept. */
struct item {
  struct bits *old, new;
  unsigned bits;
  const struct step *step;
  struct pair halves[2];
  bool is_extended; /* a long, from its low word by the sign */
  int products;     /* it is ACC plus this many times P, as in a pipelined sum */
};

struct join {
  struct check *c;
  struct junction *junction;
  GArray *items, *classes;
  unsigned source_classes;
  unsigned mark;       /* of the junction's variables that are still free to be used again */
  struct bits sums[2]; /* the old ACC - P and ACC + P */
  bool has_changed;
};

/* Settling */

/* Whether the code may read a resource before it writes it. A wrong "no" only loses a proof. */
static bool is_read(const struct check *c, unsigned pc, uint32_t resource, unsigned *lines_left) {
  for (; *lines_left && line_at(c, pc)->kind == LINE_INSTRUCTION; pc++) {
    const struct line *line = line_at(c, pc);
    enum isa_op op = line->instruction.op;
    --*lines_left;
    if (op == ISA_ADD_16 || op == ISA_SUB_16)
      continue;
    if (isa_reads(&line->instruction) & resource)
      return true;
    if (isa_writes(&line->instruction) & resource)
      return false;
    if (line->target != NO_TARGET && is_read(c, line->target, resource, lines_left))
      return true;
    if (isa_forms[op].writes & ISA_RES_PC && op != ISA_BCND && op != ISA_BANZ)
      return false;
  }
  return false;
}

static bool is_dead_flag(const struct check *c, unsigned reg) {
  struct bits value = c->state->registers[reg];
  if (reg == CHIP_ARB)
    return true;
  if (!value.node || sum_of(value)->kind != SUM_DEFERRED)
    return false;
  return reg == CHIP_OV || ((reg == CHIP_C || reg == CHIP_TC) &&
                            !is_read(c, c->state->pc, reg == CHIP_C ? ISA_RES_C : ISA_RES_TC,
                                     &(unsigned){LIVENESS_LINES}));
}

void settle_state(struct check *c) {
  struct state *s = c->state;
  for (unsigned i = 0; i < CHIP_REGISTERS; i++)
    s->registers[i] = is_dead_flag(c, i) ? unknown_bits(c, chip_register_bits(i))
                                         : term_force(&c->terms, s->registers[i]);
  for (unsigned i = 0; i < s->cells->len; i++) {
    struct cell *cell = &g_array_index(s->cells, struct cell, i);
    cell->value = term_force(&c->terms, cell->value);
  }
  settle_effects(c);
  s->given = bits_number(1);
  s->lone_branches = 0;
}

/* Collecting */

/* A term with one of the junction's own variables speaks of the visit before. */
static bool is_stale(const struct join *j, struct bits term) {
  return term.node && sum_of(term)->newest >= j->junction->first_term;
}

static void add_item(struct join *j, struct bits *old, struct bits new, unsigned bits,
                     const struct step *step) {
  if (!terms_identical(*old, new) || is_stale(j, new))
    g_array_append_vals(j->items, &(struct item){old, new, bits, step, .is_extended = true}, 1);
}

static void collect_registers(struct join *j, struct bits *old, const struct bits *new) {
  struct terms *terms = &j->c->terms;
  unsigned before = j->items->len;
  add_item(j, &old[CHIP_P], new[CHIP_P], LONG_BITS, NULL);
  for (int i = 0, has_product = j->items->len > before; has_product && i < 2; i++) {
    j->sums[i] = term_combine(terms, 1, old[CHIP_ACC], 2 * i - 1, old[CHIP_P]);
    struct item sum = {&j->sums[i], term_combine(terms, 1, new[CHIP_ACC], 2 * i - 1, new[CHIP_P]),
                       LONG_BITS, .is_extended = true, .products = 2 * i - 1};
    g_array_append_val(j->items, sum);
  }
  for (unsigned i = 0; i < CHIP_REGISTERS; i++) {
    if (i != CHIP_P)
      add_item(j, &old[i], new[i], chip_register_bits(i), NULL);
  }
}

static void collect_cells(struct join *j, GArray *old, const GArray *new) {
  unsigned kept = 0;
  for (unsigned i = 0, n = 0; i < old->len; i++) {
    struct cell cell = g_array_index(old, struct cell, i);
    while (n < new->len && g_array_index(new, struct cell, n).key < cell.key)
      n++;
    if (n == new->len || g_array_index(new, struct cell, n).key != cell.key)
      continue;
    g_array_index(old, struct cell, kept) = cell;
    add_item(j, &g_array_index(old, struct cell, kept++).value,
             g_array_index(new, struct cell, n).value, WORD_BITS, NULL);
  }
  j->has_changed |= kept < old->len;
  g_array_set_size(old, kept);
}

static struct bits high_word(struct terms *terms, struct bits value) {
  return term_word(terms, bits_high(&terms->algebra, value));
}

static struct bits sign_word(struct terms *terms, struct bits word) {
  return high_word(terms, bits_sext(&terms->algebra, word));
}

/* In the scope of that side. */
static void split_item(struct join *j, struct item *item, unsigned side) {
  struct terms *terms = &j->c->terms;
  struct bits value = side == OLD ? *item->old : item->new;
  for (unsigned half = 0; half * WORD_BITS < item->bits; half++) {
    struct pair *pair = &item->halves[half];
    bool is_any = is_poison(j->c, value);
    struct bits word = pair->sides[side] = is_any ? j->c->poison
                                           : half ? high_word(terms, value)
                                                  : term_word(terms, value);
    pair->is_nonnegative =
        (side == OLD || pair->is_nonnegative) &&
        (is_any || term_range(term_view(terms, half ? word : value, WORD_BITS, true)).min >= 0);
    if (half && !is_any)
      item->is_extended &= terms_identical(word, sign_word(terms, value));
  }
}

/* Classes */

static bool is_kept(const struct join *j, const struct pair *pair) {
  return terms_identical(pair->sides[OLD], pair->sides[NEW]) && !is_stale(j, pair->sides[OLD]);
}

/* An undefined value is whatever the other word holds. */
static bool is_in_class(const struct join *j, const struct pair *pair, const struct pair *class,
                        int64_t *distance) {
  bool has_distance = false;
  for (unsigned side = OLD; side <= NEW; side++) {
    struct bits word = pair->sides[side], model = class->sides[side];
    int64_t here = (int16_t)(word.number - model.number);
    if (is_poison(j->c, model) && !is_poison(j->c, word)) {
      if (!class->sides[!side].node && pair->sides[!side].number != class->sides[!side].number)
        return false;
    } else if (word.node != model.node || (has_distance && here != *distance)) {
      return false;
    } else {
      *distance = here;
      has_distance = true;
    }
  }
  return has_distance;
}

static bool find_class(const struct join *j, const struct pair *pair, struct bits *value) {
  for (unsigned with_any = 0; with_any < 2; with_any++) {
    for (unsigned i = 0; i < j->classes->len; i++) {
      const struct class *class = &g_array_index(j->classes, struct class, i);
      int64_t distance = 0;
      if ((is_poison(j->c, class->pair.sides[OLD]) || is_poison(j->c, class->pair.sides[NEW])) ==
              with_any &&
          is_in_class(j, pair, &class->pair, &distance)) {
        *value = term_plus(class->value, distance);
        return true;
      }
    }
  }
  return false;
}

static bool are_alike(const struct join *j, struct bits a, struct bits b) {
  struct check *c = j->c;
  if (a.node == b.node)
    return a.number == b.number;
  /* Samples say little about values that are mostly constant. */
  return term_samples_agree(&c->terms, a, b) && are_surely_same(c, a, b, WORD_BITS);
}

/* The code may have come to a value of the source in a way that gave another term. */
static bool find_equal_class(const struct join *j, const struct pair *pair, struct bits *value) {
  for (unsigned i = 0; i < j->source_classes; i++) {
    const struct class *class = &g_array_index(j->classes, struct class, i);
    if (are_alike(j, pair->sides[OLD], class->pair.sides[OLD]) &&
        are_alike(j, pair->sides[NEW], class->pair.sides[NEW])) {
      *value = class->value;
      return true;
    }
  }
  return false;
}

static struct bits add_class(struct join *j, const struct pair *pair, struct bits value) {
  g_array_append_vals(j->classes, &(struct class){*pair, value}, 1);
  return value;
}

/* The facts of a word of the source hold on every path. */
static struct bits class_variable(struct join *j, const struct item *item,
                                  const struct pair *pair) {
  struct interval range = {0, item->bits < WORD_BITS ? two_to(item->bits) - 1
                              : pair->is_nonnegative ? INT16_MAX
                                                     : WORD_MASK};
  struct sum *old = sum_of(pair->sides[OLD]);
  if (old && old->mark == j->mark &&
      (old->always.max == WORD_MASK ||
       (!pair->sides[OLD].number && old->always.max >= range.max))) {
    old->mark = 0;
    return pair->sides[OLD];
  }
  struct bits variable = term_variable(&j->c->terms, range);
  g_ptr_array_add(j->junction->variables, variable.node);
  return variable;
}

static bool can_derive(const struct join *j, const struct step *step) {
  for (unsigned i = 0; step && step->is_derived && i < step->argument_count; i++) {
    if (!block_has_value(j->junction->state->block, step->arguments[i]))
      return false;
  }
  return step && step->is_derived;
}

static struct bits join_word(struct join *j, const struct item *item, unsigned half,
                             struct bits derived, struct bits low) {
  struct terms *terms = &j->c->terms;
  const struct pair *pair = &item->halves[half];
  bool extends = half && item->is_extended;
  struct bits value;
  if (is_kept(j, pair))
    return pair->sides[OLD];
  if (find_class(j, pair, &value))
    return value;
  if (!is_poison(j->c, derived))
    return add_class(j, pair, half ? high_word(terms, derived) : derived);
  if (extends)
    return add_class(j, pair, sign_word(terms, low));
  if (!item->step && find_equal_class(j, pair, &value))
    return value;
  return add_class(j, pair, class_variable(j, item, pair));
}

static bool is_source_value(const struct join *j, const struct item *item) {
  for (unsigned i = 0; i < j->source_classes; i++) {
    if (is_in_class(j, item->halves, &g_array_index(j->classes, struct class, i).pair,
                    &(int64_t){0}))
      return true;
  }
  return false;
}

static void join_item(struct join *j, const struct item *item) {
  struct check *c = j->c;
  struct terms *terms = &c->terms;
  struct bits *registers = j->junction->state->registers;
  if ((is_poison(c, *item->old) && is_poison(c, item->new)) || item->products)
    return;
  struct bits *place = item->old;
  if (place == &registers[CHIP_ACC] && !is_source_value(j, item)) {
    for (const struct item *sum = (struct item *)j->items->data; sum < item; sum++)
      item = sum->products && is_source_value(j, sum) ? sum : item;
  }
  struct bits derived = can_derive(j, item->step) ? derive(c, item->step) : c->poison;
  struct bits value = join_word(j, item, 0, derived, derived);
  if (item->bits > WORD_BITS) {
    struct bits high = join_word(j, item, 1, derived, value);
    value = term_force(terms, bits_pair(algebra_of(c), value, high));
  } else if (item->bits < WORD_BITS) {
    value = term_view(terms, value, WORD_BITS, false);
  }
  value = term_combine(terms, 1, value, -item->products, registers[CHIP_P]);
  unsigned bits = MAX(item->bits, WORD_BITS);
  j->has_changed |=
      !terms_identical(term_reduce(terms, value, bits), term_reduce(terms, *place, bits));
  *place = value;
  if (item->step)
    c->values[item->step->slot] = value;
}

/* What memory is known to hold stays known only where classes say so. */
static bool join_known_word(struct join *j, struct effect *old, const struct effect *new) {
  struct terms *terms = &j->c->terms;
  struct bits joined[2];
  for (unsigned i = 0; i < 2; i++) {
    struct pair pair = {{term_word(terms, i ? old->value : old->address),
                         term_word(terms, i ? new->value : new->address)},
                        false};
    if (is_kept(j, &pair))
      joined[i] = i && terms_identical(old->value, new->value) ? old->value : pair.sides[OLD];
    else if (!find_class(j, &pair, &joined[i]))
      return false;
  }
  joined[0] = term_word(terms, joined[0]);
  j->has_changed |= !terms_identical(joined[0], old->address) ||
                    !terms_identical(term_word(terms, joined[1]), term_word(terms, old->value));
  old->address = joined[0];
  old->value = joined[1];
  return true;
}

static void join_memory(struct join *j, struct state *old, const struct state *new) {
  unsigned kept = 0;
  for (unsigned i = 0; i < old->effects->len; i++) {
    struct effect *known = effect_at(old, i);
    bool stays = false;
    for (unsigned n = new->effects->len; !stays &&n-- > 0;) {
      const struct effect *other = effect_at(new, n);
      stays = (known->address.node == other->address.node || known->step == other->step ||
               (!known->object && !other->object)) &&
              join_known_word(j, known, other);
      known->object = stays && known->object != other->object &&
                              !terms_identical(known->address, other->address)
                          ? NULL
                          : known->object;
    }
    if (stays)
      *effect_at(old, kept++) = *known;
  }
  j->has_changed |= kept < old->effects->len;
  old->first_pending = old->first_ordered = g_array_set_size(old->effects, kept)->len;
}

bool join_state(struct check *c, struct junction *junction) {
  struct state *old = junction->state, *new = c->state;
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct item));
  g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(struct class));
  struct join j = {c, junction, items, classes, .mark = ++c->terms.marks};
  const GPtrArray *carried = old->block->carried;
  old->carried = arena_copy(c->arena, old->carried, carried->len * sizeof *old->carried);
  FOR_EACH (struct step, step, carried)
    add_item(&j, &old->carried[step_index], new->carried[step_index], step->words * WORD_BITS,
             step);
  collect_registers(&j, old->registers, new->registers);
  collect_cells(&j, old->cells, new->cells);
  for (unsigned side = OLD; side <= NEW; side++) {
    scope_activate(&c->terms, side == OLD ? old->scope : new->scope);
    for (unsigned i = 0; i < items->len; i++)
      split_item(&j, &g_array_index(items, struct item, i), side);
  }

  struct scope *common = scope_common(junction->scope, new->scope);
  j.has_changed |= common != junction->scope || (new->is_real && !old->is_real);
  junction->scope = common;
  j.has_changed |= old->tested.node != NULL;
  old->tested = bits_number(1);
  scope_activate(&c->terms, old->scope = scope_below(&c->terms, common));
  FOR_EACH (struct sum, variable, junction->variables)
    variable->mark = j.mark;
  /* The block that has just run may have another successor to go to. */
  g_autofree struct bits *saved = g_new(struct bits, carried->len + 1);
  FOR_EACH (struct step, step, carried) {
    saved[step_index] = c->values[step->slot];
    c->values[step->slot] = old->carried[step_index];
  }
  for (unsigned i = 0; i < items->len; i++) {
    join_item(&j, &g_array_index(items, struct item, i));
    j.source_classes = g_array_index(items, struct item, i).step ? classes->len : j.source_classes;
  }
  FOR_EACH (struct step, step, carried)
    c->values[step->slot] = saved[step_index];
  join_memory(&j, old, new);
  old->is_real |= new->is_real;
  old->has_branched |= new->has_branched;
  old->is_joined = true;
  return j.has_changed;
}
