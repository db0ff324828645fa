/* Abstract execution (Gustafsson and others, RTSS 2006): the program runs on values that are known
 * in part. A branch that they do not decide is taken both ways, and the states are joined where the
 * paths meet. A loop is run iteration by iteration until no state closes it any more, which bounds
 * it however it counts: in a register or a frame, up or down, by a pointer or by shifting a mask.
 *
 * Two things keep that quick. A loop whose branches stop getting anywhere is widened to a fixed
 * point, and has no bound. A loop or call that has used its allowance of steps is summarized: run
 * once from a state that covers those seen so far, and from then on only looked up. */
#include "executor.h"

enum {
  /* A test that sees more values than this is no limit that the program has meant. */
  MAX_TELLING_SPAN = 1 << 13,
  /* For so long, a change in any test is reason to go on. */
  TRIAL_ITERATIONS = 40,
  MAX_SPLIT_STEPS = 8,
  HURRIED_ITERATIONS = 300,
  ALLOWANCES_FOR_A_LOOP = 24,
};

struct loop_run {
  const struct loop *loop;
  struct loop_run *outer;
  /* In this iteration: a test has changed; an exit has come nearer; and that one is decided. */
  bool has_changed, is_nearer, is_counted;
  bool has_left;
};

void state_arrive(struct machine *m, struct state **pending, struct state *state) {
  if (*pending && state) {
    state_join(m, *pending, state);
    machine_release(m, state);
  } else if (state) {
    *pending = state;
  }
}

static bool leaves(const struct loop *loop, const struct step_of_code *step) {
  for (const struct edge *edge = step->edges; edge; edge = edge->next)
    if (!loop_holds(loop, edge->to))
      return true;
  return false;
}

static void note_test(struct activation *run, const struct block *block, struct interval tested) {
  struct interval last = run->tested[block->index];
  run->tested[block->index] = tested;
  if (tested.low == last.low && tested.span == last.span)
    return;
  bool is_telling = tested.span <= MAX_TELLING_SPAN || tested.span <= last.span / 4 * 3;
  for (struct loop_run *loop = run->loop; loop; loop = loop->outer) {
    bool is_exit = leaves(loop->loop, block_last(block));
    loop->has_changed |= is_exit || loop->loop == block->loop;
    loop->is_nearer |= is_exit && is_telling;
    loop->is_counted |= is_exit && !tested.span;
  }
}

/* A short block that only decides is run for each path into it, before they are joined: after
 * `if (n > 50) n = 50;` a test of n then still tells about a copy of it. */
static bool is_worth_splitting(const struct edge *edge) {
  const struct block *block = edge->to->block;
  const struct step_of_code *last = block_last(block);
  if (block->step_count > MAX_SPLIT_STEPS || block->loop != edge->from->block->loop ||
      block->index <= edge->from->block->index ||
      (last->instruction.op != ISA_BCND && last->instruction.op != ISA_RETC))
    return false;
  for (const struct edge *next = last->edges; next; next = next->next)
    if (next->calls || (next->to && next->to->block->index <= block->index) ||
        (block->loop && !loop_holds(block->loop, next->to)))
      return false;
  return true;
}

static void run_block(struct activation *run, const struct block *block, struct state *state);

/* Takes over the state. */
static void follow(struct activation *run, const struct edge *edge, struct state *state) {
  struct machine *m = &run->x->m;
  if (isa_forms[edge->from->instruction.op].writes & ISA_RES_PC &&
      !step_jump(m, state, edge->from, edge->is_taken)) {
    machine_release(m, state);
    return;
  }
  run->counts[edge->index] += run->counts[edge->index] < NO_COUNT;
  if (edge->calls)
    state = call_execute(run, edge, state);
  for (struct loop_run *loop = run->loop; loop && !loop_holds(loop->loop, edge->to);
       loop = loop->outer)
    loop->has_left = true;
  if (state && edge->to && run->pending[edge->to->block->index] && !run->is_splitting &&
      m->effort == EFFORT_THOROUGH && is_worth_splitting(edge)) {
    run->is_splitting = true;
    run_block(run, edge->to->block, state);
    run->is_splitting = false;
  } else if (edge->to || edge->returns)
    state_arrive(
        m, &run->pending[edge->to ? edge->to->block->index : run->context->routine->blocks->len],
        state);
  else
    machine_release(m, state);
}

static bool may_follow(const struct state *state, const struct edge *edge, enum truth is_taken) {
  struct value target = value_word_at(state->registers[REGISTER_ACC], 0);
  if (edge->from->instruction.op == ISA_BACC && edge->to && target.region)
    return value_narrow(&target, (struct interval){position_address(edge->to->at), 0});
  return is_taken == MAYBE || is_taken == edge->is_taken || !edge->from->edges->next;
}

static void run_block(struct activation *run, const struct block *block, struct state *state) {
  struct machine *m = &run->x->m;
  struct context *context = run->context;
  const struct step_of_code *last = block_last(block);
  bool jumps = isa_forms[last->instruction.op].writes & ISA_RES_PC;
  int intm = state->modes[MODE_INTM];
  context->modes[block->index] |=
      (intm != YES ? BLOCK_UNMASKED : 0) | (intm != NO ? BLOCK_MASKED : 0) |
      (state->modes[MODE_WAITS_ARE_SET] != YES ? BLOCK_AT_RESET_WAITS : 0);
  m->notes_numbers = m->effort == EFFORT_GLANCE && last->at.section->object != m->link->own_object;
  m->steps += block->step_count;
  m->call = run->call;
  run->block_counts[block->index] += run->block_counts[block->index] < NO_COUNT;
  for (unsigned i = 0; i < block->step_count - jumps; i++)
    step_execute(m, state, block->steps[i], &context->steps[block->steps[i]->index]);
  enum truth is_taken = MAYBE;
  if (jumps) {
    struct interval tested;
    is_taken = step_decide(state, last, &context->steps[last->index], &tested);
    note_test(run, block, tested);
  }
  const struct edge *chosen = NULL;
  for (const struct edge *edge = last->edges; edge; edge = edge->next) {
    if (!may_follow(state, edge, is_taken))
      continue;
    if (chosen)
      follow(run, chosen, machine_copy(m, state));
    chosen = edge;
  }
  if (chosen)
    follow(run, chosen, state);
  else
    machine_release(m, state);
}

static void enter_loop(struct activation *run, const struct loop *loop);

/* Runs what is pending in the loop once, or without a loop, in the whole routine. */
static void run_blocks(struct activation *run, const struct loop *loop) {
  const GPtrArray *blocks = run->context->routine->blocks;
  for (unsigned i = loop ? loop->first : 0; i < (loop ? loop->end : blocks->len);) {
    const struct block *block = blocks->pdata[i];
    if (block->loop != loop) {
      enter_loop(run, block->loop);
      i = block->loop->end;
      continue;
    }
    if (run->pending[i])
      run_block(run, block, g_steal_pointer(&run->pending[i]));
    i++;
  }
}

static void run_to_fixed_point(struct activation *run, const struct loop *loop) {
  struct machine *m = &run->x->m;
  struct state **pending = &run->pending[loop->first], *all = g_steal_pointer(pending);
  uint32_t first_free = m->next_symbol;
  memory_forget(all, FORGET_VOLATILE);
  for (bool has_forgotten = false, has_changed = true; has_changed;) {
    *pending = machine_copy(m, all);
    run_blocks(run, loop);
    has_changed = *pending && state_widen(m, all, *pending, first_free);
    machine_release(m, g_steal_pointer(pending));
    /* It seems never to end, so what it waits for must be changed from outside. */
    if (!has_changed && !has_forgotten && !run->loop->has_left && loop->exits->len) {
      memory_forget(all, FORGET_STATIC);
      memory_forget(all, FORGET_REACHABLE);
      has_changed = has_forgotten = true;
    }
  }
  machine_release(m, all);
}

static bool goes_on(const struct activation *run, uint32_t repeats, uint64_t steps) {
  const struct executor *x = run->x;
  const struct loop_run *loop = run->loop;
  struct loop_facts *facts = &run->context->loops[loop->loop->index];
  bool is_counting = repeats == 1 || loop->is_counted ||
                     (loop->is_nearer && repeats <= MAX_TELLING_SPAN) ||
                     (loop->has_changed && repeats < TRIAL_ITERATIONS);
  if (x->m.effort == EFFORT_GLANCE || facts->repeats == NO_COUNT ||
      repeats > loop->loop->stated_repeats || !loop->loop->exits->len || !is_counting)
    return false;
  facts->is_too_long = steps > ALLOWANCES_FOR_A_LOOP * x->allowance ||
                       (executor_is_hurried(x) && repeats > HURRIED_ITERATIONS);
  return !facts->is_too_long;
}

static void run_loop(struct activation *run, const struct loop *loop) {
  struct loop_facts *facts = &run->context->loops[loop->index];
  struct loop_run running = {.loop = loop, .outer = run->loop};
  uint64_t start = run->x->m.steps;
  run->loop = &running;
  uint32_t repeats = 0;
  for (run_blocks(run, loop); run->pending[loop->first]; run_blocks(run, loop)) {
    if (!goes_on(run, ++repeats, run->x->m.steps - start)) {
      run_to_fixed_point(run, loop);
      repeats = NO_COUNT;
      facts->is_uncounted = true;
      break;
    }
    running.has_changed = running.is_nearer = running.is_counted = false;
  }
  run->loop = running.outer;
  facts->repeats = MAX(facts->repeats, repeats);
  facts->steps += run->x->m.steps - start;
}

struct state *summary_extend(struct executor *x, struct summary **summary,
                             const struct state *state) {
  if (!*summary) {
    *summary = ARENA_NEW(x->arena, struct summary);
    **summary = (struct summary){machine_copy(&x->m, state), .exits = arena_ptr_array(x->arena)};
    g_ptr_array_add(x->summaries, *summary);
  } else if (!state_widen_entry(&x->m, (*summary)->entry, state)) {
    return NULL;
  }
  FOR_EACH (struct state, exit, (*summary)->exits)
    machine_release(&x->m, exit);
  g_ptr_array_set_size((*summary)->exits, 0);
  (*summary)->first_symbol = state_rename(&x->m, (*summary)->entry);
  return machine_copy(&x->m, (*summary)->entry);
}

struct state *summary_apply(struct executor *x, const struct summary *summary, unsigned exit,
                            const struct state *state) {
  const struct state *reached = summary->exits->pdata[exit];
  return reached ? state_instantiate(&x->m, reached, summary->entry, summary->first_symbol, state)
                 : NULL;
}

static struct state **pending_at_exit(const struct activation *run, const struct loop *loop,
                                      unsigned exit) {
  return &run->pending[g_array_index(loop->exits, unsigned, exit)];
}

static void run_summarized_loop(struct activation *run, const struct loop *loop) {
  struct loop_facts *facts = &run->context->loops[loop->index];
  struct state *state = g_steal_pointer(&run->pending[loop->first]);
  run->pending[loop->first] = summary_extend(run->x, &facts->summary, state);
  facts->is_uncounted = true;
  if (run->pending[loop->first]) {
    GPtrArray *exits = facts->summary->exits;
    for (unsigned i = 0; i < loop->exits->len; i++)
      g_ptr_array_add(exits, g_steal_pointer(pending_at_exit(run, loop, i)));
    run_loop(run, loop);
    for (unsigned i = 0; i < loop->exits->len; i++) {
      struct state *reached = *pending_at_exit(run, loop, i);
      *pending_at_exit(run, loop, i) = exits->pdata[i];
      exits->pdata[i] = reached;
    }
  }
  for (unsigned i = 0; i < loop->exits->len; i++)
    state_arrive(&run->x->m, pending_at_exit(run, loop, i),
                 summary_apply(run->x, facts->summary, i, state));
  machine_release(&run->x->m, state);
}

/* Widens what is known at a loop's header by a state, which it takes over. Returns the state to go
 * on with, or NULL if there is nothing new. */
static struct state *pass_header(struct machine *m, struct state **known, struct state *state) {
  if (*known) {
    bool has_changed = state_widen(m, *known, state, FIRST_SYMBOL);
    machine_release(m, state);
    if (!has_changed)
      return NULL;
  } else {
    *known = state;
    memory_forget(state, FORGET_VOLATILE);
    memory_forget(state, FORGET_STATIC);
    memory_forget(state, FORGET_REACHABLE);
  }
  state_rename(m, *known);
  return machine_copy(m, *known);
}

/* Loops that goto enters in the middle have no summaries, so a nest of them would take time that is
 * exponential in its depth. This finds one fixed point for the whole nest, and no bounds. */
static void run_tangle(struct activation *run, const struct loop *nest) {
  struct machine *m = &run->x->m;
  const struct routine *routine = run->context->routine;
  g_autofree struct state **known = g_new0(struct state *, nest->end);
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (unsigned i = nest->first; i < nest->end; i++) {
      const struct block *block = routine->blocks->pdata[i];
      struct state *state = g_steal_pointer(&run->pending[i]);
      if (state && block->loop->first == i)
        state = pass_header(m, &known[i], state);
      if (state)
        run_block(run, block, state);
      has_run |= state != NULL;
    }
  }
  for (unsigned i = nest->first; i < nest->end; i++)
    machine_release(m, known[i]);
  FOR_EACH (const struct loop, loop, routine->loops) {
    if (loop->first >= nest->first && loop->end <= nest->end) {
      run->context->loops[loop->index].repeats = NO_COUNT;
      run->context->loops[loop->index].is_uncounted = true;
    }
  }
}

static void enter_loop(struct activation *run, const struct loop *loop) {
  bool has_side_entry = false, is_nest = false;
  for (unsigned i = loop->first + 1; i < loop->end; i++) {
    has_side_entry |= run->pending[i] != NULL;
    is_nest |= ((struct block *)run->context->routine->blocks->pdata[i])->loop != loop;
  }
  if (!has_side_entry && !run->pending[loop->first])
    return;
  bool is_costly = run->context->loops[loop->index].steps > run->x->allowance;
  if (is_costly && !has_side_entry)
    run_summarized_loop(run, loop);
  else if (is_costly && is_nest)
    run_tangle(run, loop);
  else
    run_loop(run, loop);
}

struct state *execute_routine(struct executor *x, struct context *context, struct state *state) {
  const struct routine *routine = context->routine;
  unsigned block_count = routine->blocks->len;
  g_autofree struct state **pending = g_new0(struct state *, block_count + 1);
  g_autofree uint32_t *counts = g_new0(uint32_t, routine->edges->len + block_count + 1);
  g_autofree struct interval *tested = g_new0(struct interval, block_count + 1);
  struct value pointer = state->registers[STACK_POINTER];
  struct activation run = {x,      context, pending,         counts, counts + routine->edges->len,
                           tested, NULL,    ++x->call_count, false};
  uint32_t time = x->m.steps;
  if (value_is_on_stack(pointer) && !pointer.offset_span)
    state_set_stack_pointer(
        state, pointer.offset,
        (struct reach){pointer.offset,
                       MIN(pointer.offset + x->routines[routine->index].frame_words, UINT16_MAX)});
  pending[0] = state;
  x->m.steps += 1 + block_count / ISA_WORD_BITS;
  run_blocks(&run, NULL);
  for (unsigned i = 0; i < routine->edges->len; i++)
    context->edge_counts[i] = MAX(context->edge_counts[i], counts[i]);
  for (unsigned i = 0; i < block_count; i++)
    context->block_counts[i] = MAX(context->block_counts[i], run.block_counts[i]);
  if (pending[block_count])
    memory_leave_frame(pending[block_count], time);
  return pending[block_count];
}
