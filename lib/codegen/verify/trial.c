/* Runs both sides on numbers. Arguments, the contents of memory and the results of calls are drawn
 * as they are needed. A difference in a trial is real, whatever a proof could or could not see. */
#include "check.h"

enum {
  MAX_BLOCKS = 400,
  MAX_EFFECTS = 1200,
  STEPS_FOR_EACH_NODE = 400,
  RECENT_WORDS = 8,
  MAX_CHAIN = 32
};
enum { MAX_TRIALS = 240, STEPS_TO_START = 50 };

enum source_of_words { RANDOM, SMALL, BORDER, FROM_SOURCE, RECENT, ZERO, SOURCES_OF_WORDS };

struct trial {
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
  if (range.max < WORD_MASK)
    return bits_number(below(t, range.max + 1));
  uint16_t word = draw_word(t);
  return bits_number(t->recent[below(t, RECENT_WORDS)] = word);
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

bool try_function(struct check *model, long steps) {
  g_autoptr(GArray) constants = constants_of(model->source);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  bool has_run = false;
  for (unsigned i = 0; i < MAX_TRIALS && steps > 0 && !model->fault; i++) {
    struct trial trial = {random, constants, .favourite = i % SOURCES_OF_WORDS};
    struct check c = *model;
    c.draw = draw;
    c.trial = &trial;
    c.step_limit = c.code->len;
    check_start(&c);
    has_run |= run_trial(&c);
    steps -= STEPS_TO_START + c.steps_taken;
    model->fault = c.fault;
    free_path(c.state);
    arena_free(c.arena);
  }
  return has_run;
}
