/* The effects that the source has written down, and whether the code keeps to them.
 *
 * The list is also the model of memory. A read that no write explains gets a value of its own, and
 * the code gets that value as long as just the same writes that may hit the word have been done. */
#include "check.h"

enum { NEAR_EFFECTS = 64, KNOWN_WORDS = 24 };

static bool are_distinct(const struct step *a, const struct step *b) {
  return a && b && (a->symbol != b->symbol || a->variable != b->variable);
}

static bool may_change(const struct effect *writer, const struct effect *access) {
  if (writer->is_barrier)
    return !access->object || !access->object->symbol ||
           access->object->symbol->kind != SYMBOL_CONSTANT || access->order;
  if (writer->kind != EFFECT_WRITE)
    return false;
  if (writer->address.node == access->address.node)
    return writer->address.number == access->address.number;
  return !are_distinct(writer->object, access->object);
}

static bool tells_contents(const struct effect *effect) {
  return effect->kind <= EFFECT_WRITE && !effect->order && !effect->is_pending;
}

static void advance(struct state *s) {
  while (s->first_pending < s->effects->len && !effect_at(s, s->first_pending)->is_pending)
    s->first_pending++;
  while (s->first_ordered < s->effects->len &&
         !(effect_at(s, s->first_ordered)->is_pending && effect_at(s, s->first_ordered)->order))
    s->first_ordered++;
}

bool has_pending_effects(const struct state *state) {
  return state->first_pending < state->effects->len;
}

/* The source */

struct effect *add_effect(struct check *c, struct effect effect) {
  struct state *s = c->state;
  effect.step = c->step;
  s->has_acted |= effect.is_pending;
  g_array_append_val(s->effects, effect);
  advance(s);
  return effect_at(s, s->effects->len - 1);
}

/* A trial ends where its input makes the source leave C. */
static bool is_defined(struct check *c, const struct effect *access) {
  bool is_wild = is_poison(c, access->address) || is_cell(c, access->address, &(int){0});
  for (unsigned i = 0; c->effort == EFFORT_TRIAL && i < c->state->effects->len; i++) {
    const struct effect *other = effect_at(c->state, i);
    is_wild |= other->kind <= EFFECT_WRITE && terms_identical(other->address, access->address) &&
               (are_distinct(other->object, access->object) || !other->order != !access->order);
  }
  if (is_wild)
    STOP(c, CANNOT_TELL, "the source reaches outside of a variable");
  return !is_wild;
}

/* Past a barrier only constants are known, and either access may be the one that tells so. */
static const struct effect *source_contents(const struct state *s, const struct effect *access) {
  const struct effect *barrier = NULL;
  for (unsigned i = s->effects->len; !access->order && i-- > 0;) {
    const struct effect *earlier = effect_at(s, i);
    if (earlier->kind <= EFFECT_WRITE && !earlier->order &&
        terms_identical(earlier->address, access->address))
      return barrier && may_change(barrier, earlier) && may_change(barrier, access) ? NULL
                                                                                    : earlier;
    if (earlier->is_barrier)
      barrier = earlier;
    else if (may_change(earlier, access))
      break;
  }
  return NULL;
}

static bool holds_already(struct check *c, const struct effect *contents, struct bits word) {
  return contents && !is_poison(c, word) &&
         terms_identical(term_word(&c->terms, contents->value), term_word(&c->terms, word));
}

struct bits source_reads(struct check *c, struct bits address, const struct step *object,
                         unsigned order) {
  struct effect read = {EFFECT_READ, .is_pending = order, .order = order,
                        .address = term_word(&c->terms, address), .object = object};
  if (!is_defined(c, &read))
    return c->poison;
  const struct effect *contents = source_contents(c->state, &read);
  if (contents && (contents->object || !object))
    return contents->value;
  /* With its object known, the word stays as it is past more writes. */
  read.value = contents ? contents->value : unknown_bits(c, WORD_BITS);
  return add_effect(c, read)->value;
}

/* A plain write of what the word holds already is none, on either side. */
void source_writes(struct check *c, struct bits address, const struct step *object, unsigned order,
                   struct bits word) {
  struct effect write = {EFFECT_WRITE,   .is_pending = true,
                         .order = order, .address = term_word(&c->terms, address),
                         .value = word,  .object = object};
  if (c->effort == EFFORT_TRIAL && is_poison(c, word))
    STOP(c, CANNOT_TELL, "the source stores an undefined value");
  else if (is_defined(c, &write) && !holds_already(c, source_contents(c->state, &write), word))
    add_effect(c, write);
}

/* The code */

const char *describe_pending(struct check *c) {
  const struct effect *effect = effect_at(c->state, c->state->first_pending);
  const struct symbol *symbol = effect->kind != EFFECT_EVENT
                                    ? (effect->object ? effect->object->symbol : NULL)
                                : effect->step->op == OP_CALL ? effect->step->arguments[0]->symbol
                                                              : NULL;
  const char *what = effect->kind == EFFECT_READ ? "a volatile read"
                     : effect->kind == EFFECT_WRITE
                         ? (effect->order ? "a volatile write" : "a write")
                         : op_infos[effect->step->op].name;
  return symbol ? arena_printf(c->arena, "%s of %s", what, symbol->name) : what;
}

/* Whether all that has to come before the effect at `index` has been done. */
static bool is_due(const struct state *s, unsigned index) {
  const struct effect *effect = effect_at(s, index);
  if (effect->order && effect_at(s, s->first_ordered)->order != effect->order)
    return false;
  for (unsigned i = s->first_pending; i < index; i++) {
    const struct effect *earlier = effect_at(s, i);
    if (earlier->is_pending &&
        (effect->is_barrier || (effect->kind <= EFFECT_WRITE && may_change(earlier, effect))))
      return false;
  }
  return true;
}

static bool is_current(const struct state *s, unsigned index) {
  for (unsigned i = index + 1; i < s->end_of_done; i++) {
    if (!effect_at(s, i)->is_pending && may_change(effect_at(s, i), effect_at(s, index)))
      return false;
  }
  return true;
}

static bool is_accessed(const struct state *s, struct bits address, bool as_volatile) {
  for (unsigned i = 0; i < s->effects->len; i++) {
    const struct effect *effect = effect_at(s, i);
    if (effect->kind <= EFFECT_WRITE && (effect->order != 0) == as_volatile &&
        terms_identical(effect->address, address))
      return true;
  }
  return false;
}

/* The code has stored what the word held, or used it as the free word at AR1, and the first pending
 * write may mean just that. */
static bool may_be_done(const struct state *s) {
  const struct effect *pending = effect_at(s, s->first_pending);
  return pending->is_used && !pending->order;
}

/* Of a word that has plain accesses too, the code may have meant one of those. */
void complete_effect(struct check *c, struct effect *effect) {
  struct state *s = c->state;
  unsigned index = effect - effect_at(s, 0);
  if (!is_due(s, index))
    STOP(c,
         effect->order && !may_be_done(s) && !s->has_lost_read &&
                 (effect->kind == EFFECT_EVENT || !is_accessed(s, effect->address, false))
             ? DIFFERS
             : MAY_DIFFER,
         "%s comes too late, or is missing", describe_pending(c));
  effect->is_pending = false;
  effect->is_used = true;
  s->end_of_done = MAX(s->end_of_done, index + 1);
  advance(s);
}

static bool is_at(struct check *c, const struct effect *effect, struct bits address,
                  bool by_value) {
  if (effect->kind > EFFECT_WRITE)
    return false;
  return by_value ? effect->address.node != address.node &&
                        are_same(c, effect->address, address, WORD_BITS)
                  : terms_identical(effect->address, address);
}

static struct effect *find_volatile_read(struct check *c, struct bits address, bool by_value) {
  struct state *s = c->state;
  for (unsigned i = s->first_ordered;
       i < s->effects->len && effect_at(s, i)->order == effect_at(s, s->first_ordered)->order;
       i++) {
    struct effect *effect = effect_at(s, i);
    if (effect->kind == EFFECT_READ && effect->is_pending && is_at(c, effect, address, by_value))
      return effect;
  }
  return NULL;
}

/* Looks just ahead first, then back, then further ahead. Only a fence can lie between two reads
 * that both fit, and then the code makes each once. */
static struct effect *find_contents(struct check *c, struct bits address, bool by_value) {
  struct state *s = c->state;
  unsigned count = s->effects->len, near = MIN(count, s->first_pending + NEAR_EFFECTS);
  struct effect *found = NULL;
  for (unsigned n = 0; n < (found ? near : count); n++) {
    unsigned i = n < near ? near - 1 - n : n;
    struct effect *effect = effect_at(s, i);
    if (tells_contents(effect) && is_at(c, effect, address, by_value) && is_current(s, i) &&
        (effect->kind == EFFECT_WRITE || is_due(s, i)) && (!found || !effect->is_used)) {
      found = effect;
    }
  }
  return found;
}

/* An interrupt may overwrite all that lies above the word at AR1. */
static void check_stack_depth(struct check *c, struct bits address) {
  int offset, top;
  if (stack_offset(c, address, &offset) &&
      stack_offset(c, c->state->registers[CHIP_AR0 + STACK_POINTER], &top) && offset > top &&
      offset < g_array_index(c->regions, struct region, 0).end)
    STOP(c, c->effort == EFFORT_TRIAL ? CANNOT_TELL : DIFFERS,
         "the code uses a word above the stack pointer");
}

/* Whether a read that fits both is `plain` rather than the volatile one. Where that is a guess, no
 * later mismatch is certain. */
static bool is_meant_plainly(struct check *c, const struct effect *ordered,
                             const struct effect *plain) {
  struct state *s = c->state;
  unsigned index = ordered - effect_at(s, 0);
  if (!plain || !is_due(s, index))
    return plain;
  bool is_awaited = plain->kind == EFFECT_READ && !plain->is_used && plain < ordered;
  s->has_lost_read |= is_awaited;
  return is_awaited && s->first_pending < index;
}

/* A random index or pointer may take a volatile access of a trial to some other variable, which the
 * code is free to read early. */
static bool has_strayed_to(struct check *c, struct bits address) {
  for (unsigned i = 0; c->effort == EFFORT_TRIAL && i < c->state->effects->len; i++) {
    const struct effect *effect = effect_at(c->state, i);
    if (effect->kind > EFFECT_WRITE || !effect->order || !terms_identical(effect->address, address))
      continue;
    struct symbol *symbol = effect->object ? effect->object->symbol : NULL;
    if (!symbol || !symbol->size_words)
      return line_at(c, c->state->pc)->direct.symbol && effect->step->arguments[0]->op != OP_SYMBOL;
    return (uint16_t)(address.number - address_of(c, (struct constant){symbol, 0}).number) >=
           symbol->size_words;
  }
  return false;
}

struct bits code_reads(struct check *c, struct bits address) {
  int key;
  address = term_word(&c->terms, address);
  check_stack_depth(c, address);
  if (is_cell(c, address, &key) || has_cell(c, address, &key))
    return read_cell(c, key);
  for (unsigned by_value = 0; by_value < 2; by_value++) {
    struct effect *effect = find_volatile_read(c, address, by_value);
    if (effect && is_meant_plainly(c, effect, find_contents(c, address, by_value)))
      effect = NULL;
    if (effect)
      complete_effect(c, effect);
    if (!effect && !(effect = find_contents(c, address, by_value)))
      continue;
    effect->is_used = true;
    return is_poison(c, effect->value) ? unknown_bits(c, WORD_BITS) : effect->value;
  }
  c->state->has_lost_read |= address.node != NULL;
  if (is_accessed(c->state, address, true))
    STOP(c, has_strayed_to(c, address) ? CANNOT_TELL : MAY_DIFFER,
         "a volatile word is read out of order, or once too often");
  else if (c->is_probing)
    c->is_stopped = true;
  else if (c->effort != EFFORT_TRIAL) /* it may have run past an effect, which will then show */
    note_doubt(c, CANNOT_TELL, "the code reads a word that the source does not read there");
  return unknown_bits(c, WORD_BITS);
}

static struct effect *find_write(struct check *c, struct bits address) {
  const struct state *s = c->state;
  for (unsigned by_value = 0; by_value < 2; by_value++) {
    for (unsigned i = s->first_pending; i < s->effects->len; i++) {
      struct effect *effect = effect_at(s, i);
      if (effect->kind == EFFECT_WRITE && effect->is_pending && is_at(c, effect, address, by_value))
        return effect;
    }
  }
  return NULL;
}

void code_writes(struct check *c, struct bits address, struct bits word) {
  int key;
  address = term_word(&c->terms, address);
  check_stack_depth(c, address);
  bool is_top = is_stack_top(c, address, &key);
  if (is_cell(c, address, &key) || (is_top && terms_identical(term_word(&c->terms, word), address)))
    return write_cell(c, key, word);
  forget_cells(c, address, 1);
  struct effect *write = find_write(c, address);
  bool fits =
      write && (is_poison(c, write->value) || are_same_here(c, word, write->value, WORD_BITS));
  if (fits && is_top && write->order && c->effort == EFFORT_TRIAL)
    return STOP(c, CANNOT_TELL, "a volatile variable may still be the free word at AR1");
  if (fits && is_due(c->state, write - effect_at(c->state, 0)))
    return complete_effect(c, write);
  const struct effect *contents = find_contents(c, address, false);
  bool is_idle = contents && are_same(c, contents->value, word, WORD_BITS);
  if (write && (is_idle || is_top))
    write->is_used = true;
  if (is_idle)
    return;
  if (is_top && !fits)
    return write_cell(c, key, word);
  if (!write)
    return STOP(c, MAY_DIFFER, "the code writes to a word that the source does not write to there");
  expect(c, word, write->value, WORD_BITS, "a word that is stored");
  complete_effect(c, write);
}

struct effect *next_event(struct check *c, enum op op) {
  struct state *s = c->state;
  struct effect *effect =
      s->first_ordered < s->effects->len ? effect_at(s, s->first_ordered) : NULL;
  return effect && effect->kind == EFFECT_EVENT && effect->step->op == op ? effect : NULL;
}

const struct effect *take_event(struct check *c, enum op op, const char *deed) {
  struct effect *effect = next_event(c, op);
  if (effect)
    complete_effect(c, effect);
  else if (has_pending_effects(c->state))
    STOP(c, may_be_done(c->state) || c->state->has_lost_read ? MAY_DIFFER : DIFFERS,
         "the code %s where the source has %s", deed, describe_pending(c));
  else
    STOP(c, MAY_DIFFER, "the code %s where the source does not", deed);
  return c->is_stopped ? NULL : effect;
}

void settle_effects(struct check *c) {
  struct state *s = c->state;
  struct effect known[KNOWN_WORDS];
  s->end_of_done = s->effects->len;
  unsigned count = 0;
  for (unsigned i = s->effects->len;
       i-- > 0 && count < KNOWN_WORDS && s->effects->len - i < NEAR_EFFECTS * 4;) {
    if (tells_contents(effect_at(s, i)) && !is_poison(c, effect_at(s, i)->value) &&
        is_current(s, i)) {
      known[KNOWN_WORDS - ++count] = *effect_at(s, i);
      known[KNOWN_WORDS - count].kind = EFFECT_READ;
      known[KNOWN_WORDS - count].is_used = true;
    }
  }
  g_array_append_vals(g_array_set_size(s->effects, 0), known + KNOWN_WORDS - count, count);
  s->first_pending = s->first_ordered = count;
  s->end_of_done = 0;
}

void drop_old_effects(struct check *c) {
  struct state *s = c->state;
  unsigned end = s->effects->len, kept = 0;
  while (end && !effect_at(s, end - 1)->is_barrier)
    end--;
  struct effect barrier = {.is_barrier = true};
  for (unsigned i = 0; i < s->effects->len; i++) {
    if (i + 1 >= end || (tells_contents(effect_at(s, i)) && !may_change(&barrier, effect_at(s, i))))
      *effect_at(s, kept++) = *effect_at(s, i);
  }
  s->first_pending = s->first_ordered = s->end_of_done = g_array_set_size(s->effects, kept)->len;
}
