/* Follows all paths of the source and of the code together.
 *
 * When the source comes to a branch, the code is run up to its next one. If both test the same,
 * each way on leads to a point: a block of the source with a line of the code. States that reach
 * one point are joined, and a point in a loop is visited until its state covers every iteration.
 * Nothing else ties blocks to lines, so the code may copy, share or thread them as it likes. A
 * branch that only one side makes is followed both ways, with its outcome given. */
#include "check.h"

enum { MAX_LONE_BRANCHES = 6, MAX_VISITS = 64, MAX_IDLE_LINES = 1 << 15 };
enum { STEPS_FOR_EACH_LINE = 200, SPARE_STEPS = 1 << 17 };
enum { UNDECIDED = -1 };

struct point {
  unsigned block_index, pc, visits;
  struct junction junction;
  bool heads_loop; /* else its state is used up by a visit */
  bool is_waiting;
  struct point *next; /* of the same block */
};

struct proof {
  struct check *c;
  struct point **points; /* by block */
  GQueue waiting;        /* of points, the earliest block first */
  GQueue paths;          /* of states that are at no point */
};

static bool goes_on(struct check *c) {
  c->is_stopped |= c->terms.is_exhausted;
  if (c->steps_taken > c->step_limit)
    STOP(c, CANNOT_TELL, "there are too many paths");
  return !c->is_stopped && !c->has_returned;
}

static struct bits negated(struct check *c, struct bits truth) {
  return term_combine(&c->terms, 1, bits_number(1), -1, truth);
}

static int decide(struct check *c, struct bits truth) {
  for (int outcome = 0; outcome < 2; outcome++) {
    if (are_surely_same(c, truth, bits_number(outcome), 1))
      return outcome;
  }
  return UNDECIDED;
}

static void take_as_given(struct check *c, struct state *state, struct bits truth, bool holds) {
  state->given = term_product(&c->terms, state->given, holds ? truth : negated(c, truth));
  state->is_real = false;
  state->lone_branches++;
}

/* Points */

static int earliest_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
  return (int)((const struct point *)a)->block_index - (int)((const struct point *)b)->block_index;
}

static struct point *point_for(struct proof *p, const struct state *state) {
  struct point **first = &p->points[state->block->index], *point = *first;
  while (point && point->pc != state->pc)
    point = point->next;
  if (point)
    return point;
  *first = arena_copy(p->c->arena, &(struct point){state->block->index, state->pc, .next = *first},
                      sizeof *point);
  (*first)->junction.variables = arena_ptr_array(p->c->arena);
  return *first;
}

static void arrive(struct proof *p, struct state *state) {
  struct check *c = p->c;
  struct point *point = point_for(p, state);
  struct junction *junction = &point->junction;
  check_use(c, state);
  settle_state(c);
  point->heads_loop |= state->has_looped;
  state->has_looped = false;
  bool has_changed = !junction->state || join_state(c, junction);
  if (junction->state)
    free_path(state);
  else
    *junction = (struct junction){state, state->scope, c->terms.count + 1, junction->variables};
  if (has_changed && !point->is_waiting)
    g_queue_insert_sorted(&p->waiting, point, earliest_first, NULL);
  point->is_waiting |= has_changed;
}

/* Running the code ahead of the source */

/* Runs up to a jump that depends on data or, if asked, past one that leads back. Returns false if
 * the code has an effect first. */
static bool run_ahead(struct check *c, struct bits *choice, bool ends_at_loop) {
  c->is_probing = true;
  bool has_arrived = false;
  for (unsigned lines = 0; lines < MAX_IDLE_LINES && !has_arrived && goes_on(c); lines++) {
    unsigned pc = c->state->pc;
    if (!run_line(c, choice))
      has_arrived = !ends_at_loop || (c->is_stopped = choice->node) ||
                    (take_branch(c, c->state, choice->number), c->state->pc <= pc);
    else
      has_arrived = ends_at_loop && c->state->pc <= pc && line_at(c, pc)->instruction.op == ISA_B;
  }
  c->is_probing = false;
  return has_arrived && goes_on(c);
}

/* Samples cannot tell two tests apart that both nearly always come out one way. */
static bool test_alike(struct check *c, struct bits a, struct bits b) {
  if (terms_identical(a, b))
    return true;
  bool is_rare = c->state->given.node || term_samples_agree(&c->terms, a, bits_number(0)) ||
                 term_samples_agree(&c->terms, a, bits_number(1));
  return is_rare ? are_surely_same(c, a, b, 1) : are_same(c, a, b, 1);
}

/* Runs the code to the branch that tests `truth`. Returns whether that is taken if it holds. */
static int find_branch(struct check *c, struct bits truth) {
  struct bits test;
  for (unsigned i = 0;
       i < MAX_VISITS && run_ahead(c, &test, false) && !line_at(c, c->state->pc)->table; i++) {
    int known = (!test.node && truth.node) || c->state->given.node ? decide(c, test) : UNDECIDED;
    if (known == UNDECIDED && test_alike(c, test, truth))
      return true;
    if (known == UNDECIDED && test_alike(c, test, negated(c, truth)))
      return false;
    /* Samples take no heed of what is assumed. */
    for (int is_taken = 0; known == UNDECIDED && is_taken < 2; is_taken++) {
      if (term_proves_zero(&c->terms,
                           term_plus(term_combine(&c->terms, 1, test, 1, truth), !is_taken), 1,
                           c->state->given))
        return is_taken;
    }
    if (known == UNDECIDED && (known = decide(c, test)) == UNDECIDED)
      break;
    take_branch(c, c->state, known);
  }
  return UNDECIDED;
}

/* Edges. These take over the state that they are given. */

/* A loop without a branch is cut where the code jumps back. */
static void close_loop(struct proof *p, struct state *state) {
  struct check *c = p->c;
  struct state *ahead = copy_path(state);
  check_use(c, ahead);
  bool jumps_back = run_ahead(c, &(struct bits){0}, true);
  free_path(jumps_back ? state : ahead);
  state = jumps_back ? ahead : state;
  check_use(c, state);
  if (!jumps_back && !state->has_acted)
    STOP(c, state->has_branched ? MAY_DIFFER : DIFFERS, "the code leaves an endless loop");
  state->has_acted = state->has_branched = false;
  if (c->is_stopped)
    free_path(state);
  else
    arrive(p, state);
}

static void cross(struct proof *p, struct state *state, const struct source_block *to,
                  bool is_paired) {
  bool leads_back = to->index <= state->block->index, is_second = leads_back && state->has_looped;
  state->has_looped |= leads_back;
  state->has_branched |= state->block->successors->len > 1;
  check_use(p->c, state);
  carry_into(p->c, state, to);
  if (is_paired)
    arrive(p, state);
  else if (is_second)
    close_loop(p, state);
  else
    g_queue_push_head(&p->paths, state);
}

static void branch(struct proof *p, struct state *state, struct bits truth) {
  struct check *c = p->c;
  struct state *ahead = copy_path(state);
  check_use(c, ahead);
  int is_taken = find_branch(c, truth);
  bool is_paired = is_taken != UNDECIDED;
  free_path(is_paired ? state : ahead);
  check_use(c, state = is_paired ? ahead : state);
  int known = is_paired && truth.node ? UNDECIDED : decide(c, truth);
  if (!is_paired && state->lone_branches >= MAX_LONE_BRANCHES) {
    STOP(c, CANNOT_TELL, "the branches of the code are not those of the source");
    return free_path(state);
  }
  const GPtrArray *successors = state->block->successors;
  for (int holds = 0; holds < 2; holds++) {
    if (known == !holds)
      continue;
    struct state *next = holds || known != UNDECIDED ? state : copy_path(state);
    check_use(c, next);
    if (is_paired) {
      take_branch(c, next, holds == is_taken);
      next->tested = !truth.node ? bits_number(1) : holds ? truth : negated(c, truth);
    } else if (known == UNDECIDED) {
      take_as_given(c, next, truth, holds);
    }
    cross(p, next, successors->pdata[!holds], is_paired);
  }
}

static void dispatch(struct proof *p, struct state *state, struct bits index) {
  struct check *c = p->c;
  const GPtrArray *cases = state->block->cases;
  struct bits address;
  index = term_word(&c->terms, index);
  if (!index.node)
    return index.number < cases->len ? cross(p, state, cases->pdata[index.number], false)
                                     : free_path(state);
  int known = 0;
  while (run_ahead(c, &address, false) && !line_at(c, state->pc)->table &&
         (known = decide(c, address)) != UNDECIDED)
    take_branch(c, state, known);
  const struct line *jump = line_at(c, state->pc);
  if (!goes_on(c) || !jump->table || jump->table->len != cases->len) {
    c->is_stopped = false;
    STOP(c, CANNOT_TELL, "the code has no such table as the source");
    return free_path(state);
  }
  struct bits table = address_of(c, (struct constant){jump->constant.symbol, 0});
  expect(c, address, read_program(c, term_combine(&c->terms, 1, table, 1, index)), WORD_BITS,
         "the index into a table");
  FOR_EACH (struct source_block, to, cases) {
    struct state *next = copy_path(state);
    next->pc = MIN((unsigned)g_array_index(jump->table, int, to_index), c->code->len - 1);
    cross(p, next, to, true);
  }
  free_path(state);
}

/* Blocks */

static void finish_block(struct proof *p, struct state *state, struct bits choice);

/* Runs the code until it has had all effects of the source. */
static void catch_up(struct proof *p, struct bits choice) {
  struct check *c = p->c;
  struct state *state = c->state;
  for (unsigned idle = 0, done = 0; has_pending_effects(state) && goes_on(c); idle++) {
    struct bits test;
    idle = done == state->end_of_done ? idle : 0;
    done = state->end_of_done;
    if (idle > MAX_IDLE_LINES + c->code->len)
      STOP(c, DIFFERS, "the code loops for ever before %s", describe_pending(c));
    if (run_line(c, &test))
      continue;
    if (line_at(c, state->pc)->table) {
      jump_to(c, test);
      continue;
    }
    int known = decide(c, test);
    if (known == UNDECIDED && state->lone_branches >= MAX_LONE_BRANCHES)
      return STOP(c, CANNOT_TELL, "the branches of the code are not those of the source");
    if (known == UNDECIDED) {
      struct state *other = copy_path(state);
      take_as_given(c, other, test, true);
      take_branch(c, other, true);
      finish_block(p, other, choice);
      check_use(c, state);
      take_as_given(c, state, test, false);
    }
    take_branch(c, state, known == true);
  }
}

static void finish_block(struct proof *p, struct state *state, struct bits choice) {
  struct check *c = p->c;
  const struct source_block *block = state->block;
  check_use(c, state);
  catch_up(p, choice);
  if (!goes_on(c) || !block->successors->len || is_poison(c, choice))
    free_path(state);
  else if (block->cases)
    dispatch(p, state, choice);
  else if (block->successors->len == 2)
    branch(p, state, choice);
  else
    cross(p, state, block->successors->pdata[0], false);
}

static void follow(struct proof *p, struct state *state) {
  struct check *c = p->c;
  state->scope = scope_below(&c->terms, state->scope);
  check_use(c, state);
  c->steps_taken++;
  struct bits choice = run_block(c);
  if (goes_on(c))
    finish_block(p, state, choice);
  else
    free_path(state);
}

static void visit(struct proof *p, struct point *point) {
  struct state *state = point->junction.state;
  point->is_waiting = false;
  if (point->heads_loop && ++point->visits > MAX_VISITS) {
    check_use(p->c, state);
    STOP(p->c, CANNOT_TELL, "a loop does not settle");
  } else if (point->heads_loop) {
    follow(p, copy_path(state));
  } else {
    point->junction.state = NULL;
    g_ptr_array_set_size(point->junction.variables, 0);
    follow(p, state);
  }
}

void prove_function(struct check *model) {
  struct check c = *model;
  c.step_limit = (long)c.code->len * STEPS_FOR_EACH_LINE + SPARE_STEPS;
  check_start(&c);
  struct proof p = {&c, ARENA_ARRAY(c.arena, struct point *, c.source->blocks->len), G_QUEUE_INIT,
                    G_QUEUE_INIT};
  g_queue_push_head(&p.paths, c.state);
  while (!c.fault && (p.paths.length || p.waiting.length)) {
    if (p.paths.length)
      follow(&p, g_queue_pop_head(&p.paths));
    else
      visit(&p, g_queue_pop_head(&p.waiting));
  }
  g_queue_clear_full(&p.paths, (GDestroyNotify)free_path);
  g_queue_clear(&p.waiting);
  for (unsigned i = 0; i < c.source->blocks->len; i++) {
    FOR_LIST (struct point, point, p.points[i])
      free_path(point->junction.state);
  }
  model->doubt = c.terms.is_exhausted ? "the terms grow too large" : c.doubt;
  model->fault = c.fault;
  arena_free(c.arena);
}
