/* Runs both sides on numbers. Arguments, the contents of memory and the results of calls are drawn
 * as they are needed. A difference in a trial is real, whatever a proof could or could not see.
 *
 * To get deep into a function, a trial may start as one did that reached a new block. */
#include "check.h"

enum {
  MAX_BLOCKS = 2000,
  MAX_EFFECTS = 1200,
  STEPS_FOR_EACH_NODE = 400,
  RECENT_WORDS = 8,
  MAX_CHAIN = 32
};
enum { MAX_TRIALS = 600, STEPS_TO_START = 50 };

enum source_of_words { RANDOM, SMALL, BORDER, FROM_SOURCE, RECENT, ZERO, SOURCES_OF_WORDS };

struct trial {
  GArray *drawn;          /* of uint16_t; those that are there at the start are drawn again */
  unsigned draws;         /* so far */
  unsigned draws_to_news; /* until it last came to a block that no trial had seen */
  bool *is_seen;          /* by block */
  GRand *random;
  const GArray *constants; /* of uint16_t */
  uint16_t recent[RECENT_WORDS];
  enum source_of_words favourite; /* in this trial */
};

static unsigned below(struct trial *t, unsigned limit) {
  return g_rand_int(t->random) % limit;
}

static uint16_t draw_word(struct trial *t) {
  static const uint16_t borders[] = {0, 1, 0xFFFF, 0x7FFF, 0x8000, 0x8001, 0xFF, 0x100};
  switch (below(t, 2) ? t->favourite : below(t, SOURCES_OF_WORDS)) {
  case SMALL:
    return below(t, 12);
  case BORDER:
    return borders[below(t, G_N_ELEMENTS(borders))];
  case FROM_SOURCE:
    return g_array_index(t->constants, uint16_t, below(t, t->constants->len)) +
           (below(t, 2) ? 0 : below(t, 3) - 1);
  case RECENT:
    return t->recent[below(t, RECENT_WORDS)];
  case ZERO:
    return 0;
  default:
    return g_rand_int(t->random);
  }
}

static struct bits draw(struct check *c, struct interval range) {
  struct trial *t = c->trial;
  if (t->draws == t->drawn->len) {
    uint16_t word = range.max < WORD_MASK ? below(t, range.max + 1) : draw_word(t);
    t->recent[below(t, RECENT_WORDS)] = word;
    g_array_append_val(t->drawn, word);
  }
  return bits_number(g_array_index(t->drawn, uint16_t, t->draws++));
}

/* All that is added to a value on its way to `step`, as by the tests of a switch. */
static uint32_t added_up_to(const struct step *step, unsigned depth) {
  if (step->op != OP_ADD || step->arguments[1]->op != OP_CONST || !depth)
    return 0;
  return step->arguments[1]->value + added_up_to(step->arguments[0], depth - 1);
}

static GArray *constants_of(const struct source *source) {
  GArray *constants = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint16_t)), 1);
  FOR_EACH (struct step, step, source->steps) {
    uint32_t value = step->op == OP_CONST ? step->value : -added_up_to(step, MAX_CHAIN);
    if (value)
      g_array_append_vals(constants, (uint16_t[]){value, value >> WORD_BITS},
                          value > WORD_MASK && -value > WORD_MASK ? 2 : 1);
  }
  return constants;
}

static void catch_up(struct check *c) {
  struct bits choice;
  while (has_pending_effects(c->state) && !c->is_stopped && !c->has_returned) {
    if (c->steps_taken > c->step_limit)
      STOP(c, MAY_DIFFER, "the code does not get to %s", describe_pending(c));
    else if (run_line(c, &choice))
      continue;
    else if (line_at(c, c->state->pc)->table)
      jump_to(c, choice);
    else
      take_branch(c, c->state, choice.number);
  }
}

/* Returns whether both sides got through the first block. */
static bool run_trial(struct check *c) {
  for (unsigned blocks = 0; !c->is_stopped; blocks++) {
    const struct source_block *block = c->state->block;
    struct trial *t = c->trial;
    t->draws_to_news = t->is_seen[block->index] ? t->draws_to_news : t->draws;
    t->is_seen[block->index] = true;
    drop_old_effects(c);
    unsigned effects = c->state->effects->len;
    struct bits choice = run_block(c);
    c->step_limit +=
        STEPS_FOR_EACH_NODE * (long)(block->steps->len + c->state->effects->len - effects);
    catch_up(c);
    const GPtrArray *ways = block->cases ? block->cases : block->successors;
    unsigned way = block->cases ? choice.number & WORD_MASK : ways->len == 2 && !choice.number;
    if (c->is_stopped || choice.node || way >= ways->len ||
        blocks > MAX_BLOCKS + c->source->blocks->len || c->state->effects->len > MAX_EFFECTS)
      return blocks || !c->is_stopped;
    carry_into(c, c->state, ways->pdata[way]);
  }
  return false;
}

/* Three of four trials start like one of `starts`, up to its end or to some draw before. */
static GArray *choose_start(struct trial *t, const GPtrArray *starts) {
  if (!starts->len || !below(t, 4))
    return g_array_new(FALSE, FALSE, sizeof(uint16_t));
  GArray *start =
      g_array_copy(starts->pdata[starts->len - 1 - below(t, 1 + below(t, starts->len))]);
  return g_array_set_size(start, start->len - (below(t, 2) ? 0 : below(t, start->len + 1)));
}

bool try_function(struct check *model, long steps) {
  g_autoptr(GArray) constants = constants_of(model->source);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree bool *is_seen = g_new0(bool, model->source->blocks->len);
  bool has_run = false;
  for (unsigned i = 0; i < MAX_TRIALS && steps > 0 && !model->fault; i++) {
    struct trial trial = {.is_seen = is_seen,
                          .random = random,
                          .constants = constants,
                          .favourite = i % SOURCES_OF_WORDS};
    trial.drawn = choose_start(&trial, starts);
    struct check c = *model;
    c.draw = draw;
    c.trial = &trial;
    c.step_limit = c.code->len;
    check_start(&c);
    has_run |= run_trial(&c);
    steps -= STEPS_TO_START + c.steps_taken;
    model->fault = c.fault;
    if (trial.draws_to_news)
      g_ptr_array_add(starts, g_array_set_size(trial.drawn, trial.draws_to_news));
    else
      g_array_unref(trial.drawn);
    free_path(c.state);
    arena_free(c.arena);
  }
  return has_run;
}
