/* Following one routine through all its paths, which gives its steps and edges. To tell a return
 * from a jump, and a push from a store, takes abstract interpretation. The state is ARP, the depth
 * of both stacks, and which other address registers hold known constants: AR0 sizes frames, and any
 * may count a loop that pushes. Paths that meet with the same ARP and depths are merged, and forget
 * the constants on which they differ. Others are followed apart, so a loop that moves a stack
 * either ends by its count or is found to be unbounded.
 *
 * A load of AR1 from memory is a longjmp, a task switch, or the end of using AR1 for something
 * else. It is taken to bring back the depth that was last stored, and the routine to return as C
 * does. */
#include "graph.h"

#include "sections.h"

#include <string.h>

enum { UNKNOWN = -1, MAX_STATES_AT_A_POSITION = 2048, MAX_OUTCOMES = 16, MAX_NESTED_CALLS = 1000 };
enum { MAX_RESTORE_STEPS = 6 };

/* What decides whether two paths merge. */
struct shape {
  struct position at;
  int depth[STACK_KINDS];
  unsigned arp;
  bool is_parked; /* AR1 points somewhere else for now */
  bool is_loose;  /* AR1 has been loaded from memory */
};

struct state {
  struct shape shape;
  int constants[ISA_AR_COUNT];
  int stored_depth;
  struct position table;     /* the last address of program memory that went into ACC */
  bool table_is_read;        /* by TBLR */
  bool table_is_in_acc;      /* still, with whatever has been added */
  bool acc_is_indexed;       /* ACC is no constant */
  unsigned index_shift;      /* of the last word that was loaded or added */
  unsigned steps_masked;     /* 1 after SETC INTM, and counting on; 0 if there was none */
  struct step_of_code *last; /* the instruction that led here, or NULL */
};

struct walker {
  struct graph *graph;
  struct walk *walk;
  GHashTable *states;                /* the shape, as GBytes, to the struct state merged so far */
  GHashTable *counts;                /* position to the number of its states */
  GHashTable *tables;                /* the pairs of state and table that have met, as GBytes */
  GArray *work;                      /* of struct state */
  bool stores_stack_pointer, pushes; /* on any path so far */
};

static const struct outcome c_outcome = {.arp = STACK_POINTER};

static void give_up(struct walker *walker, enum stack_kind kind, const char *trouble) {
  walker->walk->own_depth[kind] = UNBOUNDED;
  walker->walk->trouble = trouble;
}

static void lose_track(struct walker *walker, const char *trouble) {
  give_up(walker, SOFTWARE, trouble);
  give_up(walker, HARDWARE, trouble);
  walker->walk->routine->trouble = trouble;
  walker->walk->routine->looks_like_data = true;
}

/* The step at the position, which is made if need be; NULL if no instruction is there. */
static struct step_of_code *step_at(struct walker *walker, struct position at) {
  struct graph *graph = walker->graph;
  struct routine *routine = walker->walk->routine;
  GHashTable *steps = g_hash_table_lookup(graph->steps_by_routine, routine);
  struct step_of_code *step = g_hash_table_lookup(steps, position_key(at));
  struct isa_instruction instruction;
  unsigned words = step ? 0 : code_decode(at, &instruction);
  if (!words)
    return step;
  step = ARENA_NEW(graph->arena, struct step_of_code);
  *step = (struct step_of_code){.at = at,
                                .index = routine->steps->len,
                                .instruction = instruction,
                                .operand_relocation = relocation_find(at.section, at.offset_words),
                                .constant_relocation =
                                    relocation_find(at.section, at.offset_words + words - 1),
                                .arp = UNKNOWN,
                                .asks_host = position_equals(at, graph->host_request)};
  g_hash_table_insert(steps, position_key(at), step);
  g_ptr_array_add(routine->steps, step);
  return step;
}

static void note_shape(struct step_of_code *step, const struct shape *shape) {
  bool is_first = step->arp == UNKNOWN;
  int depth_words = shape->is_parked ? VARIES : shape->depth[SOFTWARE];
  step->depth_words = is_first || step->depth_words == depth_words ? depth_words : VARIES;
  step->arp = is_first || step->arp == (int)shape->arp ? (int)shape->arp : VARIES;
}

static void add_edge(struct walker *walker, struct edge edge) {
  struct edge **link = &edge.from->edges;
  for (; *link; link = &(*link)->next)
    if ((*link)->to == edge.to && (*link)->is_taken == edge.is_taken &&
        (*link)->calls == edge.calls && (*link)->returns == edge.returns)
      return;
  *link = arena_copy(walker->graph->arena, &edge, sizeof edge);
  walker->walk->routine->returns |= edge.returns;
}

static GBytes *key_of(const struct shape *shape) {
  size_t fields[] = {GPOINTER_TO_SIZE(position_key(shape->at)), shape->depth[SOFTWARE],
                     shape->depth[HARDWARE],
                     shape->arp << 2 | shape->is_parked << 1 | shape->is_loose};
  return g_bytes_new(fields, sizeof fields);
}

/* Returns whether `old` now covers more. */
static bool merge(struct state *old, const struct state *new) {
  bool has_changed = new->stored_depth > old->stored_depth;
  old->stored_depth = MAX(old->stored_depth, new->stored_depth);
  for (unsigned ar = 0; ar < ISA_AR_COUNT; ar++) {
    has_changed |= old->constants[ar] != new->constants[ar] && old->constants[ar] != UNKNOWN;
    old->constants[ar] = old->constants[ar] == new->constants[ar] ? old->constants[ar] : UNKNOWN;
  }
  return has_changed;
}

/* Paths may share the jump through their tables. Returns whether `new` brings another one, or none
 * for the first time. */
static bool meet_table(struct walker *walker, struct state *old, const struct state *new) {
  bool is_new =
      !position_equals(old->table, new->table) || old->table_is_in_acc != new->table_is_in_acc;
  old->table = new->table;
  old->table_is_read = new->table_is_read;
  old->table_is_in_acc = new->table_is_in_acc;
  old->acc_is_indexed = new->acc_is_indexed;
  old->index_shift = new->index_shift;
  if (!is_new)
    return false;
  const void *pair[] = {old, new->table.section ? position_key(new->table) : NULL,
                        GINT_TO_POINTER(new->table_is_in_acc)};
  return g_hash_table_add(walker->tables, g_bytes_new((const void *)pair, sizeof pair));
}

static bool is_restart(const struct walker *walker, struct position at) {
  return position_equals(at, code_of_symbol(walker->graph->link->entry)) &&
         g_hash_table_size(walker->states);
}

/* Assembly may run on into the next section. The compiler's sections stand alone. */
static struct position run_on(struct walker *walker, struct position at) {
  if (!at.section || at.offset_words != at.section->size_words)
    return at;
  struct routine *routine = walker->walk->routine;
  routine->looks_like_data = true;
  return at.section->object->is_compiled || code_is_runtime(at)
             ? (struct position){0}
             : code_at_address(walker->graph->link, position_address(at));
}

/* Adds the edge from the state's last instruction, and returns where it leads. */
static struct step_of_code *arrive(struct walker *walker, const struct state *state,
                                   struct position at, struct edge edge) {
  at = run_on(walker, at);
  edge.from = state->last;
  edge.to = at.section ? step_at(walker, at) : NULL;
  if (!edge.to)
    lose_track(walker, at.section ? "it runs into words that are no instructions"
                                  : "it goes to an address that holds no code");
  else if (edge.from)
    add_edge(walker, edge);
  return edge.to;
}

static void go_to(struct walker *walker, struct state state, struct position at, struct edge edge) {
  const struct step_of_code *step =
      at.section && is_restart(walker, at) ? NULL : arrive(walker, &state, at, edge);
  if (!step)
    return;
  at = state.shape.at = step->at;
  g_autoptr(GBytes) key = key_of(&state.shape);
  struct state *old = g_hash_table_lookup(walker->states, key);
  if (old) {
    bool has_new_table = meet_table(walker, old, &state);
    if (merge(old, &state) || has_new_table)
      g_array_append_val(walker->work, *old);
    return;
  }
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(walker->counts, position_key(at))) + 1;
  if (count > MAX_STATES_AT_A_POSITION) {
    bool is_hardware = ABS(state.shape.depth[HARDWARE]) > 2 * ISA_STACK_LEVELS;
    give_up(walker, is_hardware ? HARDWARE : SOFTWARE, "a loop in it moves the stack");
    walker->walk->routine->trouble = walker->walk->trouble;
    return;
  }
  g_hash_table_insert(walker->counts, position_key(at), GUINT_TO_POINTER(count));
  g_hash_table_insert(walker->states, g_steal_pointer(&key), g_memdup2(&state, sizeof state));
  g_array_append_val(walker->work, state);
}

static void move_stack(struct walker *walker, struct state *state, enum stack_kind kind, int by) {
  int *depth = &state->shape.depth[kind];
  *depth = CLAMP(*depth + by, -ISA_SPACE_WORDS, ISA_SPACE_WORDS);
  int *peak = &walker->walk->own_depth[kind];
  /* Levels that are put back for another context count with that. */
  if (kind == SOFTWARE || !state->shape.is_loose)
    *peak = MAX(*peak, *depth + (kind == SOFTWARE));
  walker->walk->empties_stack |= kind == HARDWARE && *depth < EMPTIED_BELOW_LEVEL;
}

/* Adds to the current AR; `is_known` says whether `by` is right. */
static void step_register(struct walker *walker, struct state *state, int by, bool is_known) {
  int *constant = &state->constants[state->shape.arp];
  if (state->shape.arp != STACK_POINTER)
    *constant = is_known && *constant != UNKNOWN ? (uint16_t)(*constant + by) : UNKNOWN;
  else if (!state->shape.is_parked && is_known)
    move_stack(walker, state, SOFTWARE, by);
  else if (!state->shape.is_parked)
    give_up(walker, SOFTWARE, "it moves AR1 by an amount that is not constant");
}

static void apply_update(struct walker *walker, struct state *state,
                         const struct isa_instruction *instruction, int passes) {
  enum isa_update update = instruction->indirect ? instruction->update : ISA_UPDATE_NONE;
  bool is_indexed = update == ISA_UPDATE_ADD_AR0 || update == ISA_UPDATE_SUB_AR0;
  bool is_plain = update == ISA_UPDATE_INCREMENT || update == ISA_UPDATE_DECREMENT;
  int step = is_indexed ? state->constants[0] : 1;
  bool is_known = (is_plain || (is_indexed && step != UNKNOWN && state->shape.arp)) &&
                  passes != UNKNOWN && instruction->op != ISA_NORM;
  int sign = update == ISA_UPDATE_DECREMENT || update == ISA_UPDATE_SUB_AR0 ? -1 : 1;
  if (update != ISA_UPDATE_NONE)
    step_register(walker, state, sign * (int16_t)step * passes, is_known);
  if (instruction->sets_arp)
    state->shape.arp = instruction->next_arp;
}

static void load_stack_pointer(struct walker *walker, struct state *state,
                               const struct isa_instruction *instruction) {
  struct position at = state->shape.at;
  struct position stack = code_referred_by(position_after(at, 1));
  if (instruction->op == ISA_LAR) {
    state->shape.depth[SOFTWARE] = state->stored_depth;
    state->shape.is_loose = walker->walk->is_guessed = true;
    state->shape.is_parked = false;
    walker->walk->routine->loads_stack_pointer = true;
    walker->walk->moves_stack |= !at.section->object->is_compiled;
    return;
  }
  state->shape.is_parked = instruction->op != ISA_LAR_LONG || !stack.section ||
                           !coff_section_name_matches(stack.section->name, ".stack");
  if (state->shape.is_parked)
    walker->walk->is_guessed = walker->walk->moves_stack = true;
  else
    move_stack(walker, state, SOFTWARE, (int)stack.offset_words - state->shape.depth[SOFTWARE]);
}

static void track_table(struct state *state, const struct isa_instruction *instruction) {
  const struct isa_form *form = &isa_forms[instruction->op];
  struct position table = code_referred_by(position_after(state->shape.at, 1));
  state->table_is_read |= instruction->op == ISA_TBLR;
  if (!(form->writes & ISA_RES_ACC))
    return;
  bool is_load = !(form->reads & ISA_RES_ACC);
  state->table_is_in_acc &= !is_load;
  state->acc_is_indexed = !is_load || form->timing != ISA_TIMING_LONG;
  if (form->format == ISA_FORMAT_MEM_SHIFT && (is_load || instruction->shift))
    state->index_shift = instruction->shift;
  if (instruction->op == ISA_POP) {
    state->table.section = NULL;
  } else if (form->words == 2 && table.section && code_is_at((struct position){table.section, 0})) {
    state->table = table;
    state->table_is_read = false;
    state->table_is_in_acc = true;
  }
}

static void apply_effects(struct walker *walker, struct state *state,
                          const struct isa_instruction *instruction, int passes) {
  enum isa_op op = instruction->op;
  if (op == ISA_SAR && instruction->ar == STACK_POINTER) {
    state->stored_depth = state->shape.depth[SOFTWARE];
    walker->stores_stack_pointer = true;
  }
  apply_update(walker, state, instruction, passes);
  track_table(state, instruction);
  bool loads = op == ISA_LAR || op == ISA_LAR_IMM || op == ISA_LAR_LONG;
  bool pushes = op == ISA_PUSH || op == ISA_PSHD, pops = op == ISA_POP || op == ISA_POPD;
  walker->pushes |= pushes;
  if (loads && instruction->ar == STACK_POINTER)
    load_stack_pointer(walker, state, instruction);
  else if (loads)
    state->constants[instruction->ar] = op == ISA_LAR ? UNKNOWN : instruction->constant;
  else if (op == ISA_ADRK || op == ISA_SBRK)
    step_register(walker, state, op == ISA_ADRK ? instruction->constant : -instruction->constant,
                  true);
  else if (op == ISA_LST0 || op == ISA_LST1)
    state->shape.arp = STACK_POINTER; /* as it is wherever a context is saved */
  else if ((pushes || pops) && passes == UNKNOWN)
    give_up(walker, HARDWARE, "it repeats a push or pop by a count that is not constant");
  else if (pushes || pops)
    move_stack(walker, state, HARDWARE, pushes ? passes : -passes);
}

/* As longjmp does: it takes up another context, and has saved nothing by which to come back. */
static bool abandons_caller(const struct walker *walker, const struct shape *shape) {
  return shape->is_loose && walker->pushes && !walker->stores_stack_pointer &&
         !walker->walk->calls->len;
}

static void add_outcome(struct walker *walker, const struct shape *shape, int extra_levels) {
  struct outcome outcome = {{shape->depth[SOFTWARE], shape->depth[HARDWARE] + extra_levels},
                            shape->arp};
  if (shape->is_loose || shape->is_parked)
    outcome = c_outcome;
  GArray *outcomes = walker->walk->outcomes;
  for (guint i = 0; i < outcomes->len; i++) {
    if (!memcmp(&g_array_index(outcomes, struct outcome, i), &outcome, sizeof outcome))
      return;
  }
  if (outcomes->len < MAX_OUTCOMES)
    g_array_append_val(outcomes, outcome);
  else
    give_up(walker, SOFTWARE, "a loop in it moves the stack");
}

static void leave(struct walker *walker, const struct state *state, int extra_levels, bool calls) {
  bool returns = !abandons_caller(walker, &state->shape);
  add_edge(walker,
           (struct edge){state->last, .is_taken = true, .calls = calls, .returns = returns});
  if (returns)
    add_outcome(walker, &state->shape, extra_levels);
}

/* Without a callee, it is a call through a pointer, which pointers.c completes. */
static void add_call(struct walker *walker, const struct state *state, struct walk *callee,
                     int pushed_levels) {
  const int *depth = state->shape.depth;
  struct step_of_code *step = state->last;
  struct call call = {callee, step, {depth[SOFTWARE], depth[HARDWARE] + pushed_levels}};
  g_array_append_val(walker->walk->calls, call);
  if (!step->callees)
    step->callees = arena_ptr_array(walker->graph->arena);
  step->calls_through_pointer |= !callee;
  walker->walk->routine->loads_stack_pointer |=
      callee && !pushed_levels && callee->routine->loads_stack_pointer;
  if (callee && !g_ptr_array_find(step->callees, callee->routine, NULL))
    g_ptr_array_add(step->callees, callee->routine);
}

/* Nowhere for `next` makes it a tail call. A call may be the last word of its section, if the
 * compiler knows that it never returns. */
static void call(struct walker *walker, const struct state *state, struct walk *callee,
                 struct position next) {
  add_call(walker, state, callee, next.section != NULL);
  bool is_known = callee && callee->is_finished;
  const struct outcome *outcomes = is_known ? (void *)callee->outcomes->data : &c_outcome;
  unsigned count = is_known ? callee->outcomes->len : 1;
  if (next.section && next.offset_words == next.section->size_words)
    count = 0;
  if (!count)
    add_edge(walker, (struct edge){state->last, .is_taken = true, .calls = true});
  for (unsigned i = 0; i < count; i++) {
    struct state resumed = {
        .shape = state->shape, .stored_depth = state->stored_depth, .last = state->last};
    resumed.shape.arp = outcomes[i].arp;
    if (!state->shape.is_parked)
      move_stack(walker, &resumed, SOFTWARE, outcomes[i].depth[SOFTWARE]);
    move_stack(walker, &resumed, HARDWARE, outcomes[i].depth[HARDWARE]);
    memset(resumed.constants, UNKNOWN, sizeof resumed.constants);
    if (next.section)
      go_to(walker, resumed, next, (struct edge){.is_taken = true, .calls = true});
    else
      leave(walker, &resumed, 0, true);
  }
}

static void call_at(struct walker *walker, const struct state *state, struct position target,
                    struct position next) {
  if (!target.section)
    lose_track(walker, "it calls an address that holds no code");
  else if (!is_restart(walker, target))
    call(walker, state, walk_routine(walker->graph, target, state->shape.arp), next);
}

/* A jump to another function, with the return address on top, is a tail call. */
static void jump_to(struct walker *walker, const struct state *state, struct position target) {
  const struct shape *shape = &state->shape;
  if (target.section && target.section != shape->at.section && !shape->depth[HARDWARE] &&
      !shape->is_loose && !shape->is_parked && code_starts_function(walker->graph, target) &&
      code_name(walker->graph, target)[0] == '_' &&
      !position_equals(target, walker->walk->routine->entry))
    call_at(walker, state, target, (struct position){0});
  else
    go_to(walker, *state, target, (struct edge){.is_taken = true});
}

/* Where BACC or CALA goes, if the code has just made the address from a table or a label. */
static GArray *find_targets(const struct walker *walker, const struct state *state) {
  struct position table = state->table;
  bool is_jump = state->last->instruction.op == ISA_BACC;
  if (is_jump && state->table_is_read && !table.section)
    table = code_switch_tables(state->shape.at.section);
  if (table.section && state->table_is_read && is_jump)
    return code_table_words(walker->graph, table);
  bool is_in_acc = table.section && state->table_is_in_acc;
  if (is_in_acc && state->acc_is_indexed)
    return code_table_entries(walker->graph, table, MAX(1U << state->index_shift, VECTOR_WORDS));
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct position));
  if (is_in_acc && code_is_at(table))
    g_array_append_val(targets, table);
  return targets;
}

static GArray *targets_in_acc(const struct walker *walker, const struct state *state) {
  GArray *targets = find_targets(walker, state);
  for (guint i = 0; i < targets->len; i++)
    g_hash_table_add(walker->graph->tabled,
                     position_key(g_array_index(targets, struct position, i)));
  return targets;
}

static void call_through_acc(struct walker *walker, const struct state *state,
                             struct position next) {
  g_autoptr(GArray) targets = targets_in_acc(walker, state);
  for (guint i = 0; i < targets->len; i++)
    call_at(walker, state, g_array_index(targets, struct position, i), next);
  if (!targets->len)
    call(walker, state, NULL, next);
}

/* Without a table, it is a return if the return address has been popped, and else a tail call. */
static void jump_through_acc(struct walker *walker, const struct state *state) {
  g_autoptr(GArray) targets = targets_in_acc(walker, state);
  struct state entered = *state;
  entered.table.section = NULL;
  entered.table_is_read = false;
  for (guint i = 0; i < targets->len; i++)
    jump_to(walker, &entered, g_array_index(targets, struct position, i));
  if (targets->len)
    return;
  bool is_return = state->shape.depth[HARDWARE] < 0 || state->shape.is_loose;
  if (!is_return)
    add_call(walker, state, NULL, 0);
  leave(walker, state, is_return, !is_return);
}

/* RET after a push is a jump to the pushed address. */
static void return_or_jump(struct walker *walker, const struct state *state) {
  bool is_jump = state->shape.depth[HARDWARE] == 1 && !state->shape.is_loose;
  if (is_jump)
    add_call(walker, state, NULL, -1);
  leave(walker, state, -is_jump, is_jump);
}

static void branch(struct walker *walker, const struct state *state, int counter,
                   struct position next) {
  const struct isa_instruction *instruction = &state->last->instruction;
  bool is_counted = instruction->op == ISA_BANZ && counter != UNKNOWN;
  bool is_certain =
      instruction->op == ISA_B || (instruction->op == ISA_BCND && !instruction->condition);
  if ((!is_counted || counter) && !code_target_is_absent(state->shape.at))
    jump_to(walker, state, code_target(walker->graph->link, state->shape.at));
  if (is_counted ? !counter : !is_certain)
    go_to(walker, *state, next, (struct edge){0});
}

static unsigned vector_address(const struct isa_instruction *instruction) {
  return VECTOR_WORDS * (instruction->op == ISA_INTR   ? instruction->constant
                         : instruction->op == ISA_TRAP ? TRAP_VECTOR
                                                       : NMI_VECTOR);
}

static void transfer(struct walker *walker, const struct state *state, int counter,
                     struct position next) {
  const struct link *link = walker->graph->link;
  const struct isa_instruction *instruction = &state->last->instruction;
  enum isa_op op = instruction->op;
  if (op == ISA_B || op == ISA_BCND || op == ISA_BANZ)
    branch(walker, state, counter, next);
  else if ((op == ISA_CALL || op == ISA_CC) && code_target_is_absent(state->shape.at))
    go_to(walker, *state, next, (struct edge){0});
  else if (op == ISA_CALL || op == ISA_CC)
    call_at(walker, state, code_target(link, state->shape.at), next);
  else if (op == ISA_CALA)
    call_through_acc(walker, state, next);
  else if (op == ISA_BACC)
    jump_through_acc(walker, state);
  else if (op == ISA_RET || op == ISA_RETC)
    return_or_jump(walker, state);
  else
    call_at(walker, state, code_at_address(link, vector_address(instruction)), next);
  if ((op == ISA_CC || op == ISA_RETC) && instruction->condition)
    go_to(walker, *state, next, (struct edge){0});
}

static bool is_return_at(struct position at) {
  struct isa_instruction instruction;
  return code_decode(at, &instruction) && instruction.op == ISA_RET;
}

/* __restore_interrupts masks them, tests the state that was saved, and skips CLRC INTM if it has
 * them masked. So it never enables them in a handler. */
static bool is_restoring(const struct state *state) {
  return state->steps_masked && state->steps_masked <= MAX_RESTORE_STEPS &&
         state->last->instruction.condition;
}

static void run_straight(struct walker *walker, struct state state) {
  struct step_of_code *step = step_at(walker, state.shape.at);
  for (int passes = 1; step && walker->graph->steps_left;) {
    const struct isa_instruction *instruction = &step->instruction;
    struct position next = position_after(step->at, isa_forms[instruction->op].words);
    walker->graph->steps_left--;
    bool restores = is_restoring(&state);
    state.steps_masked =
        instruction->op == ISA_SETC_INTM ? 1 : state.steps_masked + (state.steps_masked > 0);
    state.last = step;
    state.shape.at = step->at;
    note_shape(step, &state.shape);
    int counter = state.constants[state.shape.arp];
    apply_effects(walker, &state, instruction, passes);
    if (isa_forms[instruction->op].writes & ISA_RES_PC) {
      transfer(walker, &state, counter, next);
      return;
    }
    /* After a switch of stacks, they come on for another task. */
    bool enables = instruction->op == ISA_CLRC_INTM && !state.shape.is_loose && !restores;
    walker->walk->enables_on_return |= enables && is_return_at(next);
    walker->walk->enables_interrupts |= enables && !is_return_at(next);
    passes = instruction->op == ISA_RPT       ? UNKNOWN
             : instruction->op == ISA_RPT_IMM ? instruction->constant + 1
                                              : 1;
    step = arrive(walker, &state, next, (struct edge){0});
  }
  if (step)
    lose_track(walker, "the program has too many paths to follow");
}

static struct routine *routine_at(struct graph *graph, struct position entry) {
  struct routine *routine = g_hash_table_lookup(graph->routines_by_entry, position_key(entry));
  if (routine)
    return routine;
  routine = ARENA_NEW(graph->arena, struct routine);
  *routine = (struct routine){graph->routines->len, entry, .steps = arena_ptr_array(graph->arena)};
  g_ptr_array_add(graph->routines, routine);
  g_hash_table_insert(graph->routines_by_entry, position_key(entry), routine);
  g_hash_table_insert(graph->steps_by_routine, routine, arena_table(graph->arena, NULL, NULL));
  return routine;
}

static void follow_paths(struct graph *graph, struct walk *walk, unsigned arp) {
  g_autoptr(GHashTable) states =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) tables =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(struct state));
  struct walker walker = {graph, walk, states, counts, tables, work, false, false};
  struct state start = {.shape.arp = arp};
  memset(start.constants, UNKNOWN, sizeof start.constants);
  if (++graph->nesting > MAX_NESTED_CALLS)
    lose_track(&walker, "its calls are nested too deep to follow");
  else
    go_to(&walker, start, walk->routine->entry, (struct edge){0});
  while (work->len) {
    struct state state = g_array_index(work, struct state, work->len - 1);
    g_array_set_size(work, work->len - 1);
    run_straight(&walker, state);
  }
  graph->nesting--;
}

struct walk *walk_routine(struct graph *graph, struct position entry, unsigned arp) {
  void *key = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(position_key(entry)) * ISA_AR_COUNT + arp);
  struct walk *walk = g_hash_table_lookup(graph->walks_by_entry, key);
  if (walk)
    return walk;
  walk = ARENA_NEW(graph->arena, struct walk);
  *walk = (struct walk){.routine = routine_at(graph, entry),
                        .outcomes = arena_array(graph->arena, sizeof(struct outcome)),
                        .calls = arena_array(graph->arena, sizeof(struct call)),
                        .own_depth[SOFTWARE] = 1};
  g_hash_table_insert(graph->walks_by_entry, key, walk);
  follow_paths(graph, walk, arp);
  /* Where the walk broke off, the callers must still go on. */
  if (walk->trouble && !walk->outcomes->len)
    g_array_append_val(walk->outcomes, c_outcome);
  walk->is_finished = true;
  g_ptr_array_add(graph->walks, walk);
  return walk;
}
