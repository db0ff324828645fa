/* Abstract interpretation of one function. The state is ARP, the depth of both stacks, and which
 * other address registers hold known constants: AR0 sizes frames, and any may count a loop that
 * pushes. Paths that meet with the same ARP and depths are merged, and forget the constants on
 * which they differ. Others are followed apart, so a loop that moves a stack either ends by its
 * count or is found to be unbounded.
 *
 * A load of AR1 from memory is a longjmp, a task switch, or the end of using AR1 for something
 * else. It is taken to bring back the depth that was last stored, and the function to return as C
 * does. */
#include "stack.h"

#include "sections.h"

#include <string.h>

enum { UNKNOWN = -1, MAX_STATES_AT_A_POSITION = 2048, MAX_OUTCOMES = 16, MAX_NESTED_CALLS = 1000 };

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
  struct position table; /* the last address of program memory that went into ACC */
  bool table_is_read;
};

struct walker {
  struct analysis *analysis;
  struct function *function;
  GHashTable *states;                /* the shape, as GBytes, to the struct state merged so far */
  GHashTable *counts;                /* position to the number of its states */
  GHashTable *tables;                /* the pairs of state and table that have met, as GBytes */
  GArray *work;                      /* of struct state */
  bool stores_stack_pointer, pushes; /* on any path so far */
};

static const struct outcome c_outcome = {.arp = STACK_POINTER};

static void give_up(struct walker *walker, enum stack_kind kind, const char *trouble) {
  walker->function->own_depth[kind] = UNBOUNDED;
  walker->function->trouble = trouble;
}

static void lose_track(struct walker *walker, const char *trouble) {
  give_up(walker, SOFTWARE, trouble);
  give_up(walker, HARDWARE, trouble);
  walker->function->looks_like_data = true;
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

/* Paths may share the jump through their tables. Returns whether `new` brings another one. */
static bool meet_table(struct walker *walker, struct state *old, const struct state *new) {
  bool is_new = new->table.section && (old->table.section != new->table.section ||
                                       old->table.offset_words != new->table.offset_words);
  old->table = new->table;
  old->table_is_read = new->table_is_read;
  if (!is_new)
    return false;
  const void *pair[] = {old, position_key(new->table)};
  return g_hash_table_add(walker->tables, g_bytes_new((const void *)pair, sizeof pair));
}

static bool is_restart(const struct walker *walker, struct position at) {
  struct position start = code_of_symbol(walker->analysis->link->entry);
  return at.section == start.section && at.offset_words == start.offset_words &&
         g_hash_table_size(walker->states);
}

static void go_to(struct walker *walker, struct state state, struct position at) {
  if (!at.section)
    lose_track(walker, "it goes to an address that holds no code");
  if (!at.section || is_restart(walker, at))
    return;
  state.shape.at = at;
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
    return;
  }
  g_hash_table_insert(walker->counts, position_key(at), GUINT_TO_POINTER(count));
  g_hash_table_insert(walker->states, g_steal_pointer(&key), g_memdup2(&state, sizeof state));
  g_array_append_val(walker->work, state);
}

static void move_stack(struct walker *walker, struct state *state, enum stack_kind kind, int by) {
  int *depth = &state->shape.depth[kind];
  *depth = CLAMP(*depth + by, -ISA_SPACE_WORDS, ISA_SPACE_WORDS);
  int *peak = &walker->function->own_depth[kind];
  /* Levels that are put back for another context count with that. */
  if (kind == SOFTWARE || !state->shape.is_loose)
    *peak = MAX(*peak, *depth + (kind == SOFTWARE));
  walker->function->empties_stack |= kind == HARDWARE && *depth < EMPTIED_BELOW_LEVEL;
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
  struct position stack = code_referred_by((struct position){at.section, at.offset_words + 1});
  if (instruction->op == ISA_LAR) {
    state->shape.depth[SOFTWARE] = state->stored_depth;
    state->shape.is_loose = walker->function->is_guessed = true;
    state->shape.is_parked = false;
    return;
  }
  state->shape.is_parked = instruction->op != ISA_LAR_LONG || !stack.section ||
                           !coff_section_name_matches(stack.section->name, ".stack");
  if (state->shape.is_parked)
    walker->function->is_guessed = true;
  else
    move_stack(walker, state, SOFTWARE, (int)stack.offset_words - state->shape.depth[SOFTWARE]);
}

static void track_table(struct state *state, const struct isa_instruction *instruction) {
  struct position at = state->shape.at;
  struct position table = code_referred_by((struct position){at.section, at.offset_words + 1});
  if (instruction->op == ISA_TBLR) {
    state->table_is_read = true;
  } else if (instruction->op == ISA_POP) {
    state->table.section = NULL;
  } else if (isa_forms[instruction->op].words == 2 && table.section && table.section->words &&
             table.section->segment && table.section->segment->run.page == SPACE_PROGRAM &&
             isa_forms[instruction->op].writes & ISA_RES_ACC) {
    state->table = table;
    state->table_is_read = false;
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
         !walker->function->calls->len;
}

static void add_outcome(struct walker *walker, const struct shape *shape, int extra_levels) {
  if (abandons_caller(walker, shape))
    return;
  struct outcome outcome = {{shape->depth[SOFTWARE], shape->depth[HARDWARE] + extra_levels},
                            shape->arp};
  if (shape->is_loose || shape->is_parked)
    outcome = c_outcome;
  GArray *outcomes = walker->function->outcomes;
  for (guint i = 0; i < outcomes->len; i++) {
    if (!memcmp(&g_array_index(outcomes, struct outcome, i), &outcome, sizeof outcome))
      return;
  }
  if (outcomes->len < MAX_OUTCOMES)
    g_array_append_val(outcomes, outcome);
  else
    give_up(walker, SOFTWARE, "a loop in it moves the stack");
}

static void add_call(struct walker *walker, const struct shape *shape, struct function *callee,
                     int pushed_levels) {
  struct call call = {callee, {shape->depth[SOFTWARE], shape->depth[HARDWARE] + pushed_levels}};
  g_array_append_val(walker->function->calls, call);
}

static struct function *any_function(const struct walker *walker, const struct state *state) {
  return code_is_runtime(state->shape.at) ? walker->analysis->any_for_runtime
                                          : walker->analysis->any_for_program;
}

/* A call may be the last word of its section, if the compiler knows that it never returns. */
static void call(struct walker *walker, const struct state *state, struct function *callee,
                 struct position next) {
  add_call(walker, &state->shape, callee, 1);
  const struct outcome *outcomes = callee->is_walked ? (void *)callee->outcomes->data : &c_outcome;
  unsigned count = callee->is_walked ? callee->outcomes->len : 1;
  for (unsigned i = 0; next.offset_words < next.section->size_words && i < count; i++) {
    struct state resumed = *state;
    resumed.shape.arp = outcomes[i].arp;
    if (!state->shape.is_parked)
      move_stack(walker, &resumed, SOFTWARE, outcomes[i].depth[SOFTWARE]);
    move_stack(walker, &resumed, HARDWARE, outcomes[i].depth[HARDWARE]);
    memset(resumed.constants, UNKNOWN, sizeof resumed.constants);
    go_to(walker, resumed, next);
  }
}

static void call_at(struct walker *walker, const struct state *state, struct position target,
                    struct position next) {
  if (!target.section)
    lose_track(walker, "it calls an address that holds no code");
  else if (!is_restart(walker, target))
    call(walker, state, function_walk(walker->analysis, target, state->shape.arp), next);
}

static void call_directly(struct walker *walker, const struct state *state, struct position next) {
  if (code_target_is_absent(state->shape.at))
    go_to(walker, *state, next);
  else
    call_at(walker, state, code_target(walker->analysis->link, state->shape.at), next);
}

/* Without a table, it is a return if the return address has been popped, and else a tail call. */
static void jump_through_acc(struct walker *walker, const struct state *state) {
  g_autoptr(GArray) targets =
      code_jump_targets(walker->analysis, state->table, state->table_is_read);
  bool is_function_pointer =
      state->table.section && !state->table_is_read &&
      g_hash_table_contains(walker->analysis->labels, position_key(state->table));
  for (guint i = 0; i < targets->len; i++) {
    struct state entered = *state;
    entered.table.section = NULL;
    go_to(walker, entered, g_array_index(targets, struct position, i));
  }
  if (targets->len && !(is_function_pointer && targets->len == 1))
    return;
  bool is_return = state->shape.depth[HARDWARE] < 0 || state->shape.is_loose;
  if (!is_return)
    add_call(walker, &state->shape, any_function(walker, state), 0);
  add_outcome(walker, &state->shape, is_return);
}

/* RET after a push is a jump to the pushed address. */
static void return_or_jump(struct walker *walker, const struct state *state) {
  bool is_jump = state->shape.depth[HARDWARE] == 1 && !state->shape.is_loose;
  if (is_jump)
    add_call(walker, &state->shape, any_function(walker, state), -1);
  add_outcome(walker, &state->shape, -is_jump);
}

static void branch(struct walker *walker, const struct state *state,
                   const struct isa_instruction *instruction, int counter, struct position next) {
  bool is_counted = instruction->op == ISA_BANZ && counter != UNKNOWN;
  bool is_certain =
      instruction->op == ISA_B || (instruction->op == ISA_BCND && !instruction->condition);
  if ((!is_counted || counter) && !code_target_is_absent(state->shape.at))
    go_to(walker, *state, code_target(walker->analysis->link, state->shape.at));
  if (is_counted ? !counter : !is_certain)
    go_to(walker, *state, next);
}

static unsigned vector_address(const struct isa_instruction *instruction) {
  return VECTOR_WORDS * (instruction->op == ISA_INTR   ? instruction->constant
                         : instruction->op == ISA_TRAP ? TRAP_VECTOR
                                                       : NMI_VECTOR);
}

static void transfer(struct walker *walker, const struct state *state,
                     const struct isa_instruction *instruction, int counter, struct position next) {
  const struct link *link = walker->analysis->link;
  enum isa_op op = instruction->op;
  if (op == ISA_B || op == ISA_BCND || op == ISA_BANZ)
    branch(walker, state, instruction, counter, next);
  else if (op == ISA_CALL || op == ISA_CC)
    call_directly(walker, state, next);
  else if (op == ISA_CALA)
    call(walker, state, any_function(walker, state), next);
  else if (op == ISA_BACC)
    jump_through_acc(walker, state);
  else if (op == ISA_RET || op == ISA_RETC)
    return_or_jump(walker, state);
  else
    call_at(walker, state, code_at_address(link, vector_address(instruction)), next);
  if ((op == ISA_CC || op == ISA_RETC) && instruction->condition)
    go_to(walker, *state, next);
}

static bool is_return_at(struct position at) {
  struct isa_instruction instruction;
  return code_decode(at, &instruction) && instruction.op == ISA_RET;
}

/* Assembly may run on into the next section. The compiler's sections stand alone, and end like
 * this only after a call that never returns. */
static bool leave_section(struct walker *walker, const struct state *state) {
  const struct input_section *section = state->shape.at.section;
  if (state->shape.at.offset_words != section->size_words)
    return false;
  if (coff_section_subject(section->name))
    return walker->function->calls->len > 0;
  walker->function->looks_like_data = true;
  go_to(walker, *state,
        code_at_address(walker->analysis->link,
                        section_run_address(section).word + section->size_words));
  return true;
}

static void run_straight(struct walker *walker, struct state state) {
  struct isa_instruction instruction;
  for (int passes = 1; walker->analysis->steps_left; walker->analysis->steps_left--) {
    unsigned words = code_decode(state.shape.at, &instruction);
    if (!words) {
      if (!leave_section(walker, &state))
        lose_track(walker, "it runs into words that are no instructions");
      return;
    }
    struct position next = {state.shape.at.section, state.shape.at.offset_words + words};
    int counter = state.constants[state.shape.arp];
    apply_effects(walker, &state, &instruction, passes);
    if (isa_forms[instruction.op].writes & ISA_RES_PC) {
      walker->analysis->steps_left--;
      transfer(walker, &state, &instruction, counter, next);
      return;
    }
    if (instruction.op == ISA_CLRC_INTM && is_return_at(next))
      walker->function->enables_on_return = true;
    else if (instruction.op == ISA_CLRC_INTM)
      walker->function->enables_interrupts = true;
    passes = instruction.op == ISA_RPT       ? UNKNOWN
             : instruction.op == ISA_RPT_IMM ? instruction.constant + 1
                                             : 1;
    state.shape.at = next;
  }
  give_up(walker, SOFTWARE, "the program has too many paths to follow");
  give_up(walker, HARDWARE, walker->function->trouble);
}

struct function *function_new(struct analysis *analysis, struct position entry) {
  struct function *function = ARENA_NEW(analysis->arena, struct function);
  function->entry = entry;
  function->own_depth[SOFTWARE] = 1;
  function->outcomes = arena_array(analysis->arena, sizeof(struct outcome));
  function->calls = arena_array(analysis->arena, sizeof(struct call));
  return function;
}

struct function *function_walk(struct analysis *analysis, struct position entry, unsigned arp) {
  void *key = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(position_key(entry)) * ISA_AR_COUNT + arp);
  struct function *function = g_hash_table_lookup(analysis->functions, key);
  if (function)
    return function;
  function = function_new(analysis, entry);
  g_hash_table_insert(analysis->functions, key, function);

  g_autoptr(GHashTable) states =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) tables =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(struct state));
  struct walker walker = {analysis, function, states, counts, tables, work, false, false};
  struct state start = {.shape.arp = arp};
  memset(start.constants, UNKNOWN, sizeof start.constants);
  if (++analysis->nesting > MAX_NESTED_CALLS)
    lose_track(&walker, "its calls are nested too deep to follow");
  else
    go_to(&walker, start, entry);
  while (work->len) {
    struct state state = g_array_index(work, struct state, work->len - 1);
    g_array_set_size(work, work->len - 1);
    run_straight(&walker, state);
  }
  analysis->nesting--;
  /* Where the walk broke off, the callers must still go on. */
  if (function->trouble && !function->outcomes->len)
    g_array_append_val(function->outcomes, c_outcome);
  function->is_walked = true;
  g_ptr_array_add(analysis->walked, function);
  return function;
}
