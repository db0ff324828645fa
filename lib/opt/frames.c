/* The safety rule of -O4: which functions are never active twice, and may keep their variables at
 * fixed addresses.
 *
 * Execution enters the program at its roots: main, each handler, each function whose address
 * escapes, and each that assembly names. Nothing is known of the last two kinds, which may be
 * tasks. A handler that can let interrupts in, or that is on an unmaskable vector, may interrupt
 * itself. A function qualifies if one root alone reaches it, that root is never active twice, and
 * the function is not recursive. Nor may it reach setjmp, where a kernel can suspend it and run it
 * again on another stack.
 *
 * A call through a pointer leads to what pointer_calls.c finds. Calls of assembly need no edges:
 * they can lead back only to roots that are not trusted anyway. The runtime's arithmetic helpers
 * are reentrant and call nothing. */
#include "passes.h"

struct facts {
  LLVMValueRef root;      /* the one that reaches the function, if any does and it is not shared */
  bool is_shared;         /* reached by several roots, or by one that may be active twice */
  unsigned pointer_calls; /* the most on a way from the root */
  bool is_recursive, recurs_by_pointer, opens_interrupts, reaches_setjmp;
};

struct program {
  GHashTable *facts; /* by function; those of one recursion share theirs */
  GHashTable *kept;
  const struct pointer_calls *pointers;
};

static struct facts *facts_of(const struct program *program, LLVMValueRef function) {
  return function ? g_hash_table_lookup(program->facts, function) : NULL;
}

static bool is_main(LLVMValueRef function) {
  return strcmp(ir_name(function), "_main") == 0;
}

/* From callees to callers. A handler that is called like a function enables interrupts as it
 * returns. A weak function may be replaced by anything. */
static void learn_from_callee(const struct program *program, struct facts *facts,
                              LLVMValueRef callee) {
  const struct facts *inner = facts_of(program, callee);
  facts->opens_interrupts |= !inner || inner->opens_interrupts ||
                             ir_has_tag(callee, IR_ATTR_HANDLER) ||
                             LLVMGetLinkage(callee) == LLVMWeakAnyLinkage;
  facts->reaches_setjmp |=
      (callee && ir_has_flag(callee, "returns_twice")) || (inner && inner->reaches_setjmp);
}

static void learn_from_call(const struct program *program, struct facts *facts, LLVMValueRef call) {
  const struct call_targets *targets = g_hash_table_lookup(program->pointers->targets, call);
  if (ir_asm_text(call))
    facts->opens_interrupts |= may_enable_interrupts(call);
  else if (is_real_call(call) && (!targets || targets->is_open))
    learn_from_callee(program, facts, callee_of(call));
  for (unsigned i = 0; targets && i < targets->functions->len; i++) {
    learn_from_callee(program, facts, targets->functions->pdata[i]);
    facts->recurs_by_pointer |= facts_of(program, targets->functions->pdata[i]) == facts;
  }
}

static void reach_from(struct facts *facts, LLVMValueRef root, bool is_shared) {
  facts->is_shared |= is_shared || (root && facts->root && facts->root != root);
  if (root)
    facts->root = root;
}

static void enter_if_root(const struct program *program, LLVMValueRef function) {
  struct facts *facts = facts_of(program, function);
  bool escapes =
      is_address_taken(function) && !g_hash_table_contains(program->pointers->confined, function);
  if (escapes || ir_has_tag(function, IR_HINT_REENTRANT))
    reach_from(facts, NULL, true);
  else if (ir_has_tag(function, IR_ATTR_HANDLER))
    reach_from(facts, function, facts->opens_interrupts);
  else if (is_main(function))
    reach_from(facts, function, false);
  else if (!is_local(function) || g_hash_table_contains(program->kept, function))
    reach_from(facts, NULL, true);
}

/* From callers to callees. Start-up code in C, which runs while memory is being initialized, is an
 * untrusted root like any that assembly names, but its call of main is the usual one. */
static void pass_on_root(const struct program *program, LLVMValueRef caller, LLVMValueRef callee,
                         bool through_pointer) {
  const struct facts *outer = facts_of(program, caller);
  struct facts *inner = facts_of(program, callee);
  if (!inner || inner == outer || (is_main(callee) && ir_has_tag(caller, IR_ATTR_RESET)))
    return;
  reach_from(inner, outer->root, outer->is_shared);
  inner->pointer_calls = MAX(inner->pointer_calls, outer->pointer_calls + through_pointer);
}

/* A recursion through a pointer lies between its callers and its callees like any such call. */
static void pass_on_roots(const struct program *program, LLVMValueRef function) {
  IR_FOR_CODE (call, function) {
    const struct call_targets *targets = g_hash_table_lookup(program->pointers->targets, call);
    pass_on_root(program, function, callee_of(call),
                 facts_of(program, function)->recurs_by_pointer);
    for (unsigned i = 0; targets && i < targets->functions->len; i++)
      pass_on_root(program, function, targets->functions->pdata[i], true);
  }
}

static void learn_from_callees(struct arena *arena, const struct program *program,
                               const struct component *component) {
  struct facts *facts = ARENA_NEW(arena, struct facts);
  facts->is_recursive = component->is_cycle;
  for (unsigned i = 0; i < component->members->len; i++)
    g_hash_table_insert(program->facts, component->members->pdata[i], facts);
  for (unsigned i = 0; i < component->members->len; i++)
    IR_FOR_CODE (instruction, component->members->pdata[i])
      learn_from_call(program, facts, instruction);
}

/* The back end lets frames of one name share memory by the calls that it sees, which are those by
 * name. So the name changes with each call through a pointer. */
static void grant_shared_frame(LLVMValueRef function, const struct facts *facts) {
  g_autofree char *name = facts->pointer_calls
                              ? g_strdup_printf("%s$%u", ir_name(facts->root), facts->pointer_calls)
                              : g_strdup(ir_name(facts->root));
  ir_add_tag(function, IR_ATTR_STATIC_FRAME, name);
}

/* A function that the user vouches for is its own root, so that it shares memory with no other. */
static void grant_frame(const struct program *program, LLVMValueRef function) {
  const struct facts *facts = facts_of(program, function);
  if (!is_optimized(function) || ir_has_tag(function, IR_HINT_REENTRANT))
    return;
  if (facts->root && !facts->is_shared && !facts->is_recursive && !facts->reaches_setjmp)
    grant_shared_frame(function, facts);
  else if (ir_has_tag(function, IR_HINT_VOUCHED))
    ir_add_tag(function, IR_ATTR_STATIC_FRAME, ir_name(function));
}

/* Vectors that asm() sets up are out of the linker's sight as yet, so any may be such a one. */
void mark_unmaskable_handlers(LLVMModuleRef module, const char *const *names) {
  g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  collect_assembly_names(module, named, NULL);
  for (; names && *names; names++)
    g_hash_table_add(named, g_strdup(*names));
  g_autoptr(GList) all = g_hash_table_get_keys(named);
  for (const GList *name = all; name; name = name->next) {
    LLVMValueRef handler = LLVMGetNamedFunction(module, name->data);
    if (handler && ir_has_tag(handler, IR_ATTR_HANDLER) && !ir_has_tag(handler, IR_HINT_VOUCHED))
      ir_add_tag(handler, IR_HINT_REENTRANT, "");
  }
}

void grant_static_frames(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  struct program program = {arena_table(arena, NULL, NULL), find_kept_symbols(arena, module),
                            find_pointer_calls(arena, module)};
  GHashTableIter calls;
  void *call, *targets;
  for (g_hash_table_iter_init(&calls, program.pointers->targets);
       g_hash_table_iter_next(&calls, &call, &targets);)
    record_targets(call, ((struct call_targets *)targets)->functions);
  const GPtrArray *components = find_call_components(arena, module);
  for (unsigned i = 0; i < components->len; i++)
    learn_from_callees(arena, &program, components->pdata[i]);
  for (unsigned i = components->len; i-- > 0;) {
    const GPtrArray *members = ((struct component *)components->pdata[i])->members;
    for (unsigned j = 0; j < members->len; j++)
      enter_if_root(&program, members->pdata[j]);
    for (unsigned j = 0; j < members->len; j++)
      pass_on_roots(&program, members->pdata[j]);
  }
  IR_FOR_FUNCTIONS (function, module)
    grant_frame(&program, function);
  arena_free(arena);
}

void grant_private_calls(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GHashTable *kept = find_kept_symbols(arena, module);
  IR_FOR_FUNCTIONS (function, module)
    if (has_only_known_calls(function, kept))
      ir_add_tag(function, IR_ATTR_PRIVATE_CALLS, "");
  arena_free(arena);
}
