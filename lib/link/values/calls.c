/* Calls, and the roots at which execution starts.
 *
 * A callee runs on its caller's state, in a context of its own for each path of calls that leads to
 * it. When it has had many contexts or has used its allowance, it gets one for each call
 * instruction and depth of the stack, and is summarized there. Where even that is too much, as with
 * recursion or a glance, the call is skipped: the callee runs once with nothing known, and the
 * caller forgets what it may change. */
#include "executor.h"

#include "sections.h"

#include <string.h>

enum {
  THOROUGH_ALLOWANCE = 400000,
  THOROUGH_BUDGET = 30000000,
  GLANCE_ALLOWANCE = 2000,
  MAX_CONTEXTS_OF_A_ROUTINE = 24,
  MAX_RECORDED_STEPS = 1 << 20,
  MAX_DEPTH = 200,
  MAX_ENTERED_CALLEES = 8, /* of one call through a pointer */
  MAX_GLANCED_STEPS = 32,
};

enum { KEPT_BY_C = 1 << 0 | 1 << 6 | 1 << 7 }; /* of the address registers */

static struct context *context_new(struct executor *x, struct routine *routine) {
  struct arena *arena = x->arena;
  struct routine_facts *facts = &x->routines[routine->index];
  blocks_find(x->m.values->graph, routine);
  FOR_EACH (struct step_of_code, step, routine->steps)
    facts->frame_words =
        MAX(facts->frame_words,
            step->depth_words == VARIES ? ISA_PAGE_WORDS : (unsigned)MAX(step->depth_words, 0));
  struct context *context = ARENA_NEW(arena, struct context);
  *context = (struct context){.index = x->m.values->contexts->len,
                              .routine = routine,
                              .edge_counts = ARENA_ARRAY(arena, uint32_t, routine->edges->len),
                              .block_counts = ARENA_ARRAY(arena, uint32_t, routine->blocks->len),
                              .callees = ARENA_ARRAY(arena, GPtrArray *, routine->edges->len),
                              .loops = ARENA_ARRAY(arena, struct loop_facts, routine->loops->len),
                              .steps = ARENA_ARRAY(arena, struct step_facts, routine->steps->len),
                              .modes = ARENA_ARRAY(arena, uint8_t, routine->blocks->len)};
  g_ptr_array_add(x->m.values->contexts, context);
  facts->context_count++;
  x->recorded_steps += routine->steps->len;
  return context;
}

static struct state *run_callee(struct executor *x, struct context *context, struct state *state) {
  struct routine_facts *facts = &x->routines[context->routine->index];
  uint64_t start = x->m.steps;
  bool was_active = facts->is_active;
  facts->is_active = true;
  x->depth++;
  state = execute_routine(x, context, state);
  x->depth--;
  facts->is_active = was_active;
  facts->steps += x->m.steps - start;
  return state;
}

static enum truth intm_of(const struct state *state) {
  return state->modes[MODE_INTM] == UNKNOWN_MODE ? MAYBE : (enum truth)state->modes[MODE_INTM];
}

static struct context *generic_context(struct executor *x, struct routine *routine,
                                       enum truth intm) {
  struct context **slot =
      &x->routines[routine->index].generic[x->m.effort == EFFORT_GLANCE ? MAYBE : intm];
  if (!*slot) {
    *slot = context_new(x, routine);
    (*slot)->is_generic = true;
    (*slot)->entry_intm = (*slot)->exit_intm = x->m.effort == EFFORT_GLANCE ? MAYBE : intm;
  }
  return *slot;
}

/* C keeps OVM and PM at 0. An interrupt may come at any other time too. */
static void run_generic(struct executor *x, struct context *context) {
  if (context->has_run || !context->routine->steps->len)
    return;
  context->has_run = true;
  const struct routine *routine = context->routine;
  struct state *state = state_new(&x->m);
  state->modes[MODE_INTM] = context->entry_intm == MAYBE ? UNKNOWN_MODE : (int)context->entry_intm;
  const struct root *first = x->m.values->graph->roots->pdata[0];
  state->modes[MODE_WAITS_ARE_SET] = first->kind != ROOT_MAIN || first->walk->routine != routine;
  if (!routine->is_handler && code_name(x->m.values->graph, routine->entry)[0] == '_')
    state->modes[MODE_OVM] = state->modes[MODE_PM] = 0;
  state = run_callee(x, context, state);
  context->exit_intm = state ? intm_of(state) : MAYBE;
  machine_release(&x->m, state);
}

static uint32_t written_by(const struct step_of_code *step) {
  uint32_t writes = isa_writes(&step->instruction);
  uint32_t current = step->arp == VARIES ? bits_mask(ISA_AR_COUNT) : 1U << step->arp;
  return (writes & ISA_RES_NAMED_AR ? 1U << step->instruction.ar : 0) |
         (writes & ISA_RES_CURRENT_AR ? current : 0) |
         (writes & ISA_RES_DP ? 1U << REGISTER_DP : 0);
}

/* The address registers and DP. Within a recursion, they count as all written. */
static uint32_t written_registers(struct executor *x, const struct routine *routine,
                                  unsigned depth) {
  struct routine_facts *facts = &x->routines[routine->index];
  if (facts->knows_registers || depth > MAX_DEPTH)
    return facts->knows_registers ? facts->written_registers : UINT32_MAX;
  facts->knows_registers = true;
  facts->written_registers = UINT32_MAX;
  uint32_t written =
      1U << REGISTER_T | 1U << REGISTER_PUSHED | 1U << REGISTER_ACC | 1U << REGISTER_P;
  FOR_EACH (struct step_of_code, step, routine->steps) {
    written |= written_by(step);
    for (guint i = 0; step->callees && i < step->callees->len; i++)
      written |= written_registers(x, step->callees->pdata[i], depth + 1);
  }
  return facts->written_registers = written;
}

/* The graph knows where AR1 is after a call, whatever the callee has done to get it there. */
static void restore_stack_pointer(const struct activation *caller, const struct edge *edge,
                                  struct state *state, struct value before) {
  struct value *pointer = &state->registers[STACK_POINTER];
  if (value_is_on_stack(*pointer) && !pointer->offset_span)
    pointer->reach = before.reach;
  else if (!edge->to || edge->to->depth_words == VARIES || edge->from->depth_words == VARIES)
    *pointer = edge->to ? machine_name(&caller->x->m, value_blurred(before)) : before;
  else if (value_is_on_stack(before))
    *pointer = value_add(
        before, value_constant(ISA_WORD_BITS, edge->to->depth_words - edge->from->depth_words));
}

static void forget_callee(struct executor *x, struct state *state, uint32_t written) {
  for (unsigned i = 0; i < REGISTER_COUNT; i++)
    if (written >> i & 1)
      state->registers[i] = machine_name(&x->m, value_unknown(state->registers[i].bits));
  state->flags[FLAG_C] = state->flags[FLAG_TC] = (struct flag){.truth = MAYBE};
  state->modes[MODE_ARP] = state->modes[MODE_ARB] = state->modes[MODE_SXM] = UNKNOWN_MODE;
  if (x->m.effort == EFFORT_GLANCE) {
    memory_forget(state, FORGET_REACHABLE);
    return;
  }
  memory_forget(state, FORGET_STATIC);
  memory_forget(state, FORGET_STACK);
  state->escaped = (struct reach){1, UINT16_MAX};
}

/* For a glance, C keeps to its convention, and assembly that goes on using its page knows why. */
static struct state *skip(struct activation *caller, const struct edge *edge,
                          struct routine *callee, struct state *state, struct context **context) {
  struct executor *x = caller->x;
  uint32_t written = written_registers(x, callee, 0) | 1U << STACK_POINTER;
  *context = generic_context(x, callee, intm_of(state));
  if (x->m.effort == EFFORT_GLANCE)
    written &=
        edge->from->at.section->object->is_compiled ? ~(uint32_t)KEPT_BY_C : ~(1U << REGISTER_DP);
  else if (x->depth < MAX_DEPTH)
    run_generic(x, *context);
  x->m.values->may_interrupt_at_reset_waits |= state->modes[MODE_WAITS_ARE_SET] != YES;
  forget_callee(x, state, written);
  enum truth intm = (*context)->has_run ? (*context)->exit_intm : MAYBE;
  state->modes[MODE_INTM] = intm == MAYBE ? UNKNOWN_MODE : (int)intm;
  return state;
}

static struct context *context_in(struct executor *x, GHashTable *table, struct routine *callee,
                                  const size_t key[], size_t key_bytes, bool may_add) {
  g_autoptr(GBytes) sought = g_bytes_new_static(key, key_bytes);
  struct context *context = g_hash_table_lookup(table, sought);
  if (!context && may_add) {
    context = context_new(x, callee);
    g_hash_table_insert(table, g_bytes_new(key, key_bytes), context);
  }
  return context;
}

static struct state *run_summarized(struct executor *x, struct context *context,
                                    struct state *state) {
  struct state *entry = summary_extend(x, &context->summary, state);
  if (entry) {
    struct state *exit = run_callee(x, context, entry);
    g_ptr_array_add(context->summary->exits, exit);
  }
  struct state *after = summary_apply(x, context->summary, 0, state);
  machine_release(&x->m, state);
  return after;
}

static bool is_small_leaf(const struct routine *routine) {
  FOR_EACH (struct step_of_code, step, routine->steps)
    if (step->callees || step_index == MAX_GLANCED_STEPS)
      return false;
  return true;
}

/* Code after setjmp runs again after longjmp, with other values. */
static bool must_be_skipped(const struct executor *x, const struct routine *callee) {
  return x->routines[callee->index].is_active || x->depth >= MAX_DEPTH || callee->trouble ||
         callee->returns_twice || (x->m.effort == EFFORT_GLANCE && !is_small_leaf(callee));
}

static struct state *enter(struct activation *caller, const struct edge *edge,
                           struct routine *callee, struct state *state, struct context **context) {
  struct executor *x = caller->x;
  const struct routine_facts *facts = &x->routines[callee->index];
  if (must_be_skipped(x, callee))
    return skip(caller, edge, callee, state, context);
  if (x->m.effort == EFFORT_GLANCE) {
    *context = generic_context(x, callee, MAYBE);
    (*context)->has_run = true;
    return run_callee(x, *context, state);
  }
  bool has_room = x->recorded_steps < MAX_RECORDED_STEPS && !executor_is_hurried(x);
  bool is_cheap = facts->steps < x->allowance;
  size_t own_key[] = {(size_t)edge, callee->index, caller->context->index};
  *context = !is_cheap ? NULL
                       : context_in(x, x->contexts_by_key, callee, own_key, sizeof own_key,
                                    has_room && facts->context_count < MAX_CONTEXTS_OF_A_ROUTINE);
  if (*context)
    return run_callee(x, *context, state);
  struct value pointer = state->registers[STACK_POINTER];
  size_t shared_key[] = {(size_t)edge, callee->index,
                         value_is_on_stack(pointer) ? pointer.offset : 0, intm_of(state)};
  *context = context_in(x, x->contexts_by_key, callee, shared_key, sizeof shared_key, has_room);
  if (!*context || x->m.steps > 2 * x->budget)
    return skip(caller, edge, callee, state, context);
  return is_cheap ? run_callee(x, *context, state) : run_summarized(x, *context, state);
}

/* A pointer that is known to lead to one of the callees, or into a table of them, narrows them. */
static bool may_call(const struct state *state, const struct step_of_code *step,
                     const struct routine *callee) {
  struct value target = value_word_at(state->registers[REGISTER_ACC], 0);
  enum isa_op op = step->instruction.op;
  return (op != ISA_CALA && op != ISA_BACC) || !target.region ||
         value_narrow(&target, (struct interval){position_address(callee->entry), 0});
}

static void note_callee(struct activation *caller, const struct edge *edge,
                        struct context *callee) {
  GPtrArray **callees = &caller->context->callees[edge->index];
  if (!*callees)
    *callees = arena_ptr_array(caller->x->arena);
  if (!g_ptr_array_find(*callees, callee, NULL))
    g_ptr_array_add(*callees, callee);
}

/* A switch of tasks comes back from a context of which nothing is known here, but keeps to the
 * convention of C all the same. If it can turn interrupts on or not, then it does so for others. */
static void resume(const struct activation *caller, const struct edge *edge,
                   const struct routine *callee, struct state *state, const struct value *before,
                   int intm) {
  const struct machine *m = &caller->x->m;
  bool has_switched =
      callee->loads_stack_pointer && value_is_on_stack(before[STACK_POINTER]) &&
      !value_is_on_stack(state->registers[STACK_POINTER]) &&
      (edge->from->at.section->object->is_compiled || edge->from->instruction.op == ISA_INTR);
  for (unsigned ar = 0; has_switched && ar < ISA_AR_COUNT; ar++)
    if (KEPT_BY_C >> ar & 1)
      state->registers[ar] = before[ar];
  if (has_switched)
    memory_forget(state, FORGET_SHARED);
  if (has_switched && state->modes[MODE_INTM] == UNKNOWN_MODE)
    state->modes[MODE_INTM] = intm;
  restore_stack_pointer(caller, edge, state, before[STACK_POINTER]);
  /* No value that start-up gives is taken for granted: a debugger may have set another. */
  memory_forget(state,
                callee->entry.section == m->link->boot_table ? FORGET_STATIC : FORGET_VOLATILE);
}

struct state *call_execute(struct activation *caller, const struct edge *edge,
                           struct state *state) {
  struct machine *m = &caller->x->m;
  struct value before[ISA_AR_COUNT];
  memcpy(before, state->registers, sizeof before);
  int intm = state->modes[MODE_INTM];
  struct state *all = NULL;
  unsigned count = 0;
  const GPtrArray *callees = edge->from->callees;
  memory_forget(state, FORGET_VOLATILE);
  for (guint i = 0; callees && i < callees->len; i++)
    count += may_call(state, edge->from, callees->pdata[i]);
  for (guint i = 0, left = count; left; i++) {
    struct routine *callee = callees->pdata[i];
    struct context *context;
    if (!may_call(state, edge->from, callee))
      continue;
    struct state *given = --left ? machine_copy(m, state) : state;
    struct state *after =
        (count > MAX_ENTERED_CALLEES ? skip : enter)(caller, edge, callee, given, &context);
    note_callee(caller, edge, context);
    if (after)
      resume(caller, edge, callee, after, before, intm);
    state_arrive(m, &all, after);
  }
  if (count)
    return all;
  forget_callee(caller->x, state, UINT32_MAX);
  restore_stack_pointer(caller, edge, state, before[STACK_POINTER]);
  return state;
}

static struct context *run_root(struct executor *x, const struct root *root) {
  enum truth intm = root->kind == ROOT_TASK                                   ? NO
                    : root->kind == ROOT_POINTER || root->kind == ROOT_UNUSED ? MAYBE
                                                                              : YES;
  struct context *context = generic_context(x, root->slot ? root->slot : root->walk->routine, intm);
  run_generic(x, context);
  return context;
}

static void free_states(struct executor *x) {
  FOR_EACH (struct summary, summary, x->summaries) {
    machine_release(&x->m, summary->entry);
    FOR_EACH (struct state, exit, summary->exits)
      machine_release(&x->m, exit);
  }
  FOR_EACH (struct state, state, x->m.spare_states)
    g_free(state);
}

/* Handlers go first, so that a long main program cannot use up their budget. Last come the
 * callees that were skipped, and the routines that nothing has reached. */
static void run_all(struct executor *x) {
  struct values *values = x->m.values;
  const struct graph *graph = values->graph;
  FOR_EACH (struct root, root, graph->roots)
    if (root->kind == ROOT_HANDLER)
      values->of_root[root_index] = run_root(x, root);
  FOR_EACH (struct root, root, graph->roots)
    values->of_root[root_index] = run_root(x, root);
  for (guint done = 0, next = 0; done < values->contexts->len || next < graph->routines->len;) {
    struct context *context = done < values->contexts->len ? values->contexts->pdata[done++] : NULL;
    struct routine *routine = context ? NULL : graph->routines->pdata[next++];
    if (routine && routine->is_used &&
        (!x->routines[routine->index].context_count || routine->is_run_into))
      context = generic_context(x, routine, MAYBE);
    if (context && context->is_generic)
      run_generic(x, context);
  }
}

struct values *values_find(struct graph *graph, enum effort effort) {
  struct arena *arena = graph->arena;
  struct values *values = ARENA_NEW(arena, struct values);
  *values = (struct values){graph, arena_ptr_array(arena),
                            ARENA_ARRAY(arena, struct context *, graph->roots->len),
                            .numbered = arena_array(arena, sizeof(struct span)),
                            .mispaged = arena_table(arena, NULL, NULL)};
  g_autoptr(GPtrArray) spare_states = g_ptr_array_new(), summaries = g_ptr_array_new();
  g_autoptr(GHashTable) contexts_by_key =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  struct executor x = {.m = {values, graph->link, effort, sharing_find(graph),
                             sharing_find_volatile(graph), pools_find(graph), FIRST_SYMBOL,
                             .spare_states = spare_states},
                       .arena = arena,
                       .routines = ARENA_ARRAY(arena, struct routine_facts, graph->routines->len),
                       .contexts_by_key = contexts_by_key,
                       .summaries = summaries,
                       .allowance = effort == EFFORT_GLANCE ? GLANCE_ALLOWANCE : THOROUGH_ALLOWANCE,
                       .budget = THOROUGH_BUDGET};
  run_all(&x);
  free_states(&x);
  return values;
}
