/* Which calls through pointers can reach each function.
 *
 * This is Andersen's analysis, blind to the order of statements and to the members of an object.
 * Each pointer has a set of the functions and variables that it may point to, and each variable a
 * set for what it holds. Whatever is out of sight (assembly, other objects, addresses that have
 * become integers) is one more variable, the outside, which holds itself and all that has escaped.
 * Any store may move a pointer, so those of integers are followed as well. */
#include "passes.h"

#include "c2xx/inline_asm.h"

/* Past so many additions, the analysis gives up and takes every function to have escaped. */
enum { MAX_STEPS = 2000000 };

struct node {
  GHashTable *targets;                /* a set of struct object */
  GPtrArray *order;                   /* the same, as they were found */
  unsigned done;                      /* of those */
  GPtrArray *copies, *loads, *stores; /* nodes: = this; = *this; *this = */
  GPtrArray *calls;                   /* through this */
};

struct object {
  LLVMValueRef value; /* NULL for the outside */
  struct node *contents;
};

struct solver {
  struct arena *arena;
  GHashTable *nodes, *objects, *results; /* by value; results by function */
  struct object *outside;
  GPtrArray *pending;
  unsigned steps;
};

static struct node *node_new(struct arena *arena) {
  struct node node = {
      arena_table(arena, NULL, NULL), arena_ptr_array(arena), 0,
      arena_ptr_array(arena),         arena_ptr_array(arena), arena_ptr_array(arena),
      arena_ptr_array(arena)};
  return arena_copy(arena, &node, sizeof node);
}

static struct node *node_in(struct solver *s, GHashTable *table, LLVMValueRef key) {
  if (!g_hash_table_contains(table, key))
    g_hash_table_insert(table, key, node_new(s->arena));
  return g_hash_table_lookup(table, key);
}

static struct object *object_of(struct solver *s, LLVMValueRef value) {
  if (!g_hash_table_contains(s->objects, value))
    g_hash_table_insert(
        s->objects, value,
        arena_copy(s->arena, &(struct object){value, node_new(s->arena)}, sizeof(struct object)));
  return g_hash_table_lookup(s->objects, value);
}

static void add_target(struct solver *s, struct node *node, struct object *target) {
  s->steps++;
  if (!g_hash_table_add(node->targets, target))
    return;
  g_ptr_array_add(node->order, target);
  g_ptr_array_add(s->pending, node);
}

static void add_copy(struct solver *s, struct node *to, struct node *from) {
  if (!to || !from || to == from)
    return;
  g_ptr_array_add(from->copies, to);
  for (unsigned i = 0; i < from->done; i++)
    add_target(s, to, from->order->pdata[i]);
}

static void add_constant(struct solver *s, struct node *node, LLVMValueRef constant) {
  if (LLVMIsAGlobalAlias(constant) || opcode_of(constant) == LLVMIntToPtr)
    add_target(s, node, s->outside);
  if (LLVMIsAGlobalObject(constant)) {
    add_target(s, node, object_of(s, constant));
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    add_constant(s, node, LLVMGetOperand(constant, i));
}

/* NULL for what cannot be an address. */
static struct node *node_of(struct solver *s, LLVMValueRef value) {
  if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMValueIsBasicBlock(value) ||
      LLVMIsAInlineAsm(value) || LLVMIsAMDNode(value) || LLVMIsAMDString(value))
    return NULL;
  bool is_new = !g_hash_table_contains(s->nodes, value);
  struct node *node = node_in(s, s->nodes, value);
  if (is_new && LLVMIsAConstant(value))
    add_constant(s, node, value);
  return node;
}

static void exchange_with_outside(struct solver *s, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    add_copy(s, s->outside->contents, node_of(s, LLVMGetOperand(call, i)));
  add_target(s, node_of(s, call), s->outside);
}

/* Sloppy calls, and variable arguments, reach their values through the stack. */
static void bind(struct solver *s, LLVMValueRef call, LLVMValueRef callee) {
  if (!callee || !LLVMIsAFunction(callee) || LLVMIsDeclaration(callee) ||
      LLVMGetLinkage(callee) == LLVMWeakAnyLinkage) {
    exchange_with_outside(s, call);
    return;
  }
  LLVMTypeRef type = LLVMGlobalGetValueType(callee);
  bool is_regular = LLVMGetCalledFunctionType(call) == type && !LLVMIsFunctionVarArg(type);
  if (!is_regular)
    exchange_with_outside(s, call);
  for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
    struct node *parameter = node_of(s, LLVMGetParam(callee, i));
    if (is_regular)
      add_copy(s, parameter, node_of(s, LLVMGetOperand(call, i)));
    else
      add_target(s, parameter, s->outside);
  }
  add_copy(s, node_of(s, call), node_in(s, s->results, callee));
}

static void add_access(struct solver *s, LLVMValueRef address, struct node *value, bool is_store) {
  struct node *pointer = node_of(s, address);
  if (value)
    g_ptr_array_add(is_store ? pointer->stores : pointer->loads, value);
}

static void add_call(struct solver *s, LLVMValueRef call) {
  if (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call)) {
    add_access(s, LLVMGetOperand(call, 1), node_of(s, call), false);
    add_access(s, LLVMGetOperand(call, 0), node_of(s, call), true);
  } else if (calls_name(call, "llvm.va_start")) {
    add_target(s, node_of(s, call), s->outside);
    add_access(s, LLVMGetOperand(call, 0), node_of(s, call), true);
  } else if (LLVMIsAIntrinsicInst(call)) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
      add_copy(s, node_of(s, call), node_of(s, LLVMGetOperand(call, i)));
  } else if (ir_asm_text(call) || callee_of(call)) {
    bind(s, call, callee_of(call));
  } else {
    g_ptr_array_add(node_of(s, LLVMGetCalledValue(call))->calls, call);
  }
}

static void add_instruction(struct solver *s, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode == LLVMICmp || opcode == LLVMFCmp || opcode == LLVMBr || opcode == LLVMSwitch)
    return;
  struct node *node = opcode == LLVMRet ? node_in(s, s->results, function_of(instruction))
                                        : node_of(s, instruction);
  if (opcode == LLVMAlloca) {
    add_target(s, node, object_of(s, instruction));
  } else if (opcode == LLVMLoad) {
    add_access(s, accessed_address(instruction), node, false);
  } else if (opcode == LLVMStore) {
    add_access(s, accessed_address(instruction), node_of(s, LLVMGetOperand(instruction, 0)), true);
  } else if (opcode == LLVMCall) {
    add_call(s, instruction);
  } else if (opcode == LLVMGetElementPtr && !LLVMIsNull(LLVMGetOperand(instruction, 0))) {
    add_copy(s, node, node_of(s, LLVMGetOperand(instruction, 0)));
  } else {
    if (opcode == LLVMIntToPtr || opcode == LLVMGetElementPtr)
      add_target(s, node, s->outside);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      add_copy(s, node, node_of(s, LLVMGetOperand(instruction, i)));
  }
}

/* The outside may read and write an escaped variable, and call an escaped function. */
static void expose(struct solver *s, const struct object *object) {
  add_copy(s, s->outside->contents, object->contents);
  add_target(s, object->contents, s->outside);
  LLVMValueRef function = object->value ? LLVMIsAFunction(object->value) : NULL;
  if (!function)
    return;
  add_copy(s, s->outside->contents, node_in(s, s->results, function));
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    add_target(s, node_of(s, LLVMGetParam(function, i)), s->outside);
}

/* A pointer to the outside stands for one to all that has escaped. */
static void apply(struct solver *s, struct node *node, struct object *target) {
  FOR_EACH (struct node, copy, node->copies)
    add_target(s, copy, target);
  FOR_EACH (struct node, load, node->loads) {
    if (target == s->outside)
      add_target(s, load, s->outside);
    else
      add_copy(s, load, target->contents);
  }
  FOR_EACH (struct node, store, node->stores)
    add_copy(s, target->contents, store);
  FOR_EACH (struct LLVMOpaqueValue, call, node->calls)
    bind(s, call, target->value);
  if (node == s->outside->contents)
    expose(s, target);
}

static void add_symbol(struct solver *s, LLVMValueRef symbol, GHashTable *kept) {
  if (!is_local(symbol) || g_hash_table_contains(kept, symbol) ||
      (LLVMIsAGlobalVariable(symbol) && has_section(symbol)))
    add_constant(s, s->outside->contents, symbol);
}

static bool has_assembly(LLVMValueRef function) {
  IR_FOR_CODE (instruction, function)
    if (user_asm_text(instruction) && !inline_asm_summarize(user_asm_text(instruction)).is_inert)
      return true;
  return false;
}

/* asm() may take any value from the frame of its function. */
static void add_function(struct solver *s, LLVMValueRef function) {
  bool is_open = has_assembly(function);
  for (unsigned i = 0; is_open && i < LLVMCountParams(function); i++)
    add_copy(s, s->outside->contents, node_of(s, LLVMGetParam(function, i)));
  IR_FOR_CODE (instruction, function) {
    add_instruction(s, instruction);
    if (is_open && LLVMIsAAllocaInst(instruction))
      add_copy(s, s->outside->contents, node_of(s, instruction));
  }
}

static void add_module(struct solver *s, LLVMModuleRef module) {
  GHashTable *kept = find_kept_symbols(s->arena, module);
  IR_FOR_GLOBALS (variable, module) {
    if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
      continue;
    add_symbol(s, variable, kept);
    if (LLVMGetInitializer(variable))
      add_constant(s, object_of(s, variable)->contents, LLVMGetInitializer(variable));
  }
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    add_constant(s, s->outside->contents, alias);
  IR_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    add_symbol(s, function, kept);
    add_function(s, function);
  }
}

static bool solve(struct solver *s) {
  while (s->pending->len && s->steps < MAX_STEPS) {
    struct node *node = g_ptr_array_remove_index(s->pending, s->pending->len - 1);
    while (node->done < node->order->len)
      apply(s, node, node->order->pdata[node->done++]);
  }
  return !s->pending->len;
}

static void record_call(struct solver *s, struct pointer_calls *result, LLVMValueRef call) {
  struct call_targets *targets = ARENA_NEW(s->arena, struct call_targets);
  targets->functions = arena_ptr_array(s->arena);
  const struct node *pointer = node_of(s, LLVMGetCalledValue(call));
  FOR_EACH (const struct object, target, pointer->order) {
    bool is_function = target->value && LLVMIsAFunction(target->value);
    if (is_function && !LLVMIsDeclaration(target->value))
      g_ptr_array_add(targets->functions, target->value);
    else
      targets->is_open |= is_function || !target->value;
  }
  targets->is_open |= !targets->functions->len;
  g_hash_table_insert(result->targets, call, targets);
}

bool is_pointer_call(LLVMValueRef value) {
  return is_real_call(value) && !callee_of(value);
}

static bool has_pointer_call(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      if (is_pointer_call(instruction))
        return true;
  return false;
}

struct pointer_calls *find_pointer_calls(struct arena *arena, LLVMModuleRef module) {
  struct pointer_calls *result = ARENA_NEW(arena, struct pointer_calls);
  *result = (struct pointer_calls){arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL)};
  struct solver s = {arena, arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL),
                     arena_table(arena, NULL, NULL), .pending = arena_ptr_array(arena)};
  s.outside = object_of(&s, NULL);
  if (!has_pointer_call(module))
    return result;
  add_module(&s, module);
  if (!solve(&s))
    return result;
  IR_FOR_FUNCTIONS (function, module) {
    if (!g_hash_table_contains(s.outside->contents->targets, object_of(&s, function)))
      g_hash_table_add(result->confined, function);
    IR_FOR_CODE (instruction, function)
      if (is_pointer_call(instruction))
        record_call(&s, result, instruction);
  }
  return result;
}

void name_sole_targets(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  const struct pointer_calls *calls = find_pointer_calls(arena, module);
  IR_FOR_FUNCTIONS (function, module) {
    IR_FOR_CODE (call, function) {
      const struct call_targets *targets = g_hash_table_lookup(calls->targets, call);
      LLVMValueRef callee = targets && !targets->is_open && targets->functions->len == 1
                                ? targets->functions->pdata[0]
                                : NULL;
      if (callee && is_optimized(function) && !ir_has_tag(callee, IR_ATTR_HANDLER) &&
          LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(call))
        LLVMSetOperand(call, LLVMGetNumArgOperands(call), callee);
    }
  }
  arena_free(arena);
}
