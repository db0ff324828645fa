/* Decides what the normal form leaves open, with binary decision diagrams (Bryant, "Graph-Based
 * Algorithms for Boolean Function Manipulation").
 *
 * Only the outermost atoms of a term are spelled out in bits. Those further in count as variables,
 * which can make a true claim fail but never a false one pass. Each failure spells out more. */
#include "terms.h"

#include <string.h>

enum {
  MAX_NODES = 1 << 16,
  MAX_WORK = 1 << 18,
  MAX_HARD_PROOFS = 2,
  MAX_TOTAL_WORK = 1 << 22, /* of all proofs in a function */
  CACHE_SIZE = 1 << 14,
  MAX_LEAVES = 64,
  MAX_BITS = 64,
  MAX_ATOMS = 24
};
enum { NO, YES };

struct decision {
  uint32_t variable, low, high, next;
};

struct diagram {
  uint32_t count, round, work, total_work;
  struct decision nodes[MAX_NODES];
  struct {
    uint32_t round, first;
  } buckets[CACHE_SIZE];
  struct {
    uint32_t round, f, g, h, result;
  } cache[CACHE_SIZE];
};

/* An integer in two's complement. Its last bit repeats. */
struct vector {
  unsigned width;
  uint32_t bits[MAX_BITS];
};

struct attempt {
  struct diagram *d;
  unsigned mark; /* of the atoms that are spelled out */
  unsigned leaves;
  uint32_t care; /* all that is known of ranges */
  GHashTable *vectors;
};

static bool is_full(const struct diagram *d) {
  return d->count == MAX_NODES || d->work > MAX_WORK;
}

static uint32_t slot_of(uint32_t a, uint32_t b, uint32_t c) {
  return (a * 0x9E3779B1u + b * 0x85EBCA77u + c * 0xC2B2AE3Du) >> 12 & (CACHE_SIZE - 1);
}

static uint32_t decision(struct diagram *d, uint32_t variable, uint32_t low, uint32_t high) {
  if (low == high || is_full(d))
    return low;
  uint32_t slot = slot_of(variable, low, high);
  uint32_t first = d->buckets[slot].round == d->round ? d->buckets[slot].first : NO;
  for (uint32_t n = first; n; n = d->nodes[n].next) {
    if (d->nodes[n].variable == variable && d->nodes[n].low == low && d->nodes[n].high == high)
      return n;
  }
  d->nodes[d->count] = (struct decision){variable, low, high, first};
  d->buckets[slot].round = d->round;
  return d->buckets[slot].first = d->count++;
}

static uint32_t branch(const struct diagram *d, uint32_t f, uint32_t variable, bool is_high) {
  return d->nodes[f].variable != variable ? f : is_high ? d->nodes[f].high : d->nodes[f].low;
}

/* If f then g, else h. */
static uint32_t ite(struct diagram *d, uint32_t f, uint32_t g, uint32_t h) {
  if (f <= YES || g == h || is_full(d))
    return f ? g : h;
  if (g == YES && h == NO)
    return f;
  __typeof__(&d->cache[0]) entry = &d->cache[slot_of(f, g, h)];
  if (entry->round == d->round && entry->f == f && entry->g == g && entry->h == h)
    return entry->result;
  d->work++;
  d->total_work++;
  uint32_t top = MAX(d->nodes[f].variable, MAX(d->nodes[g].variable, d->nodes[h].variable));
  uint32_t low = ite(d, branch(d, f, top, 0), branch(d, g, top, 0), branch(d, h, top, 0));
  uint32_t high = ite(d, branch(d, f, top, 1), branch(d, g, top, 1), branch(d, h, top, 1));
  *entry = (__typeof__(*entry)){d->round, f, g, h, decision(d, top, low, high)};
  return entry->result;
}

static uint32_t opposite(struct diagram *d, uint32_t f) {
  return ite(d, f, NO, YES);
}

/* Vectors */

static uint32_t bit_of(const struct vector *v, unsigned index) {
  return v->bits[MIN(index, v->width - 1)];
}

static unsigned width_for(struct interval range) {
  return MAX_BITS + 1 - __builtin_clzll(MAX(MAX(range.max, ~range.min), 0) | 1);
}

static struct vector constant_vector(int64_t number, unsigned width) {
  struct vector v = {.width = width};
  for (unsigned i = 0; i < width; i++)
    v.bits[i] = number >> i & 1;
  return v;
}

static void add_shifted(struct diagram *d, struct vector *sum, const struct vector *v,
                        unsigned shift, bool subtracts) {
  uint32_t carry = subtracts;
  d->total_work++; /* also if it makes no new decision */
  for (unsigned i = shift; i < sum->width && !is_full(d); i++) {
    uint32_t a = sum->bits[i],
             b = subtracts ? opposite(d, bit_of(v, i - shift)) : bit_of(v, i - shift);
    uint32_t differ = ite(d, a, opposite(d, b), b);
    sum->bits[i] = ite(d, differ, opposite(d, carry), carry);
    carry = i + 1 < sum->width ? ite(d, differ, carry, a) : NO;
  }
}

static uint32_t is_below(struct diagram *d, const struct vector *v, int64_t bound) {
  unsigned width = MAX(v->width, width_for((struct interval){bound, bound}));
  uint32_t below = NO;
  for (unsigned i = 0; i < width; i++) {
    bool is_sign = i + 1 == width;
    uint32_t bit = is_sign ? opposite(d, bit_of(v, i)) : bit_of(v, i);
    below = (bound >> i & 1) != is_sign ? ite(d, bit, below, YES) : ite(d, bit, NO, below);
  }
  return below;
}

static void require_range(struct attempt *a, const struct vector *v, struct interval range) {
  a->care = ite(a->d, is_below(a->d, v, range.min), NO,
                ite(a->d, is_below(a->d, v, range.max + 1), a->care, NO));
}

static const struct vector *atom_vector(struct attempt *a, struct sum *atom);

static struct vector term_vector(struct attempt *a, struct bits term, unsigned width) {
  struct vector v = constant_vector(term.number, width);
  for (unsigned i = 0; term.node && i < sum_of(term)->count; i++) {
    const struct vector *atom = atom_vector(a, sum_of(term)->parts[i].atom);
    int64_t factor = sum_of(term)->parts[i].factor;
    for (unsigned shift = 0; factor && shift < width; shift++, factor >>= 1) {
      int digit = factor & 1 ? 2 - (int)(factor & 3) : 0; /* 1 or -1, whichever leaves fewer */
      if (digit)
        add_shifted(a->d, &v, atom, shift, digit < 0);
      factor -= digit;
    }
  }
  return v;
}

static struct vector exact_vector(struct attempt *a, struct bits term) {
  struct vector v = term_vector(a, term, width_for(term_range_always(term)));
  if (term.node && sum_of(term)->kind == SUM_LINEAR)
    require_range(a, &v, term_range(term));
  return v;
}

static uint32_t is_zero(struct attempt *a, struct bits term, unsigned bits) {
  struct vector v = term_vector(a, term, bits);
  uint32_t zero = YES;
  for (unsigned i = 0; i < bits; i++)
    zero = ite(a->d, v.bits[i], NO, zero);
  return zero;
}

static bool is_truth(struct bits term) {
  return interval_within(term_range(term), 0, 1);
}

static bool can_spell(const struct sum *atom) {
  return atom->kind == ATOM_PRODUCT ? is_truth(atom->x) || is_truth(atom->y)
                                    : atom->kind >= ATOM_QUOTIENT && atom->kind <= ATOM_LOGIC;
}

/* It costs less spelled out than as a variable of its own, which would have to be shifted. */
static bool is_bit_field(const struct sum *atom) {
  return (atom->kind == ATOM_QUOTIENT || atom->kind == ATOM_NEGATIVE) &&
         sum_of(atom->x)->kind != SUM_LINEAR;
}

static void spell(struct attempt *a, const struct sum *atom, struct vector *v) {
  struct diagram *d = a->d;
  if (atom->kind == ATOM_QUOTIENT) {
    struct vector x = exact_vector(a, atom->x);
    for (unsigned i = 0; i < v->width; i++)
      v->bits[i] = bit_of(&x, i + atom->detail);
  } else if (atom->kind == ATOM_NEGATIVE) {
    struct vector x = exact_vector(a, atom->x);
    v->bits[0] = bit_of(&x, MAX_BITS);
  } else if (atom->kind == ATOM_ZERO) {
    v->bits[0] = is_zero(a, atom->x, atom->detail);
  } else if (atom->kind == ATOM_CLAMPED) {
    struct vector x = exact_vector(a, atom->x);
    uint32_t is_under = is_below(d, &x, INT32_MIN),
             is_within = is_below(d, &x, -(int64_t)INT32_MIN);
    for (unsigned i = 0; i < v->width; i++)
      v->bits[i] =
          ite(d, is_under, i >= LONG_BITS - 1, ite(d, is_within, bit_of(&x, i), i < LONG_BITS - 1));
  } else if (atom->kind == ATOM_PRODUCT) {
    struct vector x = exact_vector(a, is_truth(atom->x) ? atom->x : atom->y),
                  y = exact_vector(a, is_truth(atom->x) ? atom->y : atom->x);
    for (unsigned i = 0; i < v->width; i++)
      v->bits[i] = ite(d, x.bits[0], bit_of(&y, i), NO);
  } else {
    struct vector x = term_vector(a, atom->x, WORD_BITS), y = term_vector(a, atom->y, WORD_BITS);
    for (unsigned i = 0; i + 1 < v->width; i++)
      v->bits[i] = atom->detail == BITS_AND  ? ite(d, x.bits[i], y.bits[i], NO)
                   : atom->detail == BITS_OR ? ite(d, x.bits[i], YES, y.bits[i])
                                             : ite(d, x.bits[i], opposite(d, y.bits[i]), y.bits[i]);
  }
}

/* The bits of equal weight within a word lie side by side, which keeps sums small. */
static const struct vector *atom_vector(struct attempt *a, struct sum *atom) {
  struct vector *v = g_hash_table_lookup(a->vectors, atom);
  if (v)
    return v;
  g_hash_table_insert(a->vectors, atom, v = g_new0(struct vector, 1));
  v->width = width_for(atom->always);
  if (atom->mark == a->mark || is_bit_field(atom)) {
    spell(a, atom, v);
  } else {
    for (unsigned i = 0; i < v->width - (atom->always.min >= 0); i++) {
      a->leaves += i % WORD_BITS == 0;
      v->bits[i] = decision(a->d, i % WORD_BITS * MAX_LEAVES + a->leaves, NO, YES);
    }
    if (a->leaves >= MAX_LEAVES)
      a->d->count = MAX_NODES;
  }
  require_range(a, v, term_range(term_of(atom)));
  if (v->width > WORD_BITS) {
    struct vector word = *v;
    word.width = WORD_BITS;
    require_range(a, &word, term_assumed_range(term_of(atom)));
  }
  return v;
}

static void add_atoms(GPtrArray *atoms, struct bits term) {
  for (unsigned i = 0; term.node && i < sum_of(term)->count; i++) {
    struct sum *atom = sum_of(term)->parts[i].atom;
    if (can_spell(atom) && !g_ptr_array_find(atoms, atom, NULL))
      g_ptr_array_add(atoms, atom);
  }
}

/* Marks the newest atom that is not yet spelled out: what two values share is older than what each
 * has made of it. */
static bool spell_next(GPtrArray *atoms, unsigned mark) {
  struct sum *next = NULL;
  FOR_EACH (struct sum, atom, atoms)
    next = atom->mark != mark && (!next || atom->id > next->id) ? atom : next;
  if (next) {
    next->mark = mark;
    add_atoms(atoms, next->x);
    add_atoms(atoms, next->y);
  }
  return next;
}

bool term_proves_zero(struct terms *terms, struct bits term, unsigned bits, struct bits given) {
  if (!terms->diagram)
    terms->diagram = arena_own(terms->arena, g_new0(struct diagram, 1), g_free);
  struct diagram *d = terms->diagram;
  g_autoptr(GPtrArray) atoms = g_ptr_array_new();
  add_atoms(atoms, term);
  add_atoms(atoms, given);
  unsigned mark = ++terms->marks, batch = MAX(atoms->len, 1);
  for (unsigned spelled = 0; spelled < MAX_ATOMS && terms->hard_proofs <= MAX_HARD_PROOFS &&
                             d->total_work < MAX_TOTAL_WORK;) {
    unsigned before = spelled;
    while (spelled < before + batch && spell_next(atoms, mark))
      spelled++;
    if (before && spelled == before)
      break;
    g_autoptr(GHashTable) vectors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct attempt a = {d, mark, 0, YES, vectors};
    d->round++;
    d->work = 0;
    d->count = YES + 1;
    uint32_t zero = is_zero(&a, term, bits), holds = term_vector(&a, given, 1).bits[0];
    if (ite(d, a.care, ite(d, holds, zero, YES), YES) == YES && !is_full(d))
      return true;
    terms->hard_proofs += is_full(d);
    if (is_full(d) || !spelled)
      break;
    batch = 1 + spelled / 4;
  }
  return false;
}
