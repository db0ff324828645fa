/* What a pointer parameter can point into, where all calls are in sight:
 *
 *   static void scale(struct filter *f, int *out);      f:   {left, right}
 *   scale(&left, a); scale(&right, b + 1);        ==>   out: {a, b}
 *
 * If the function reaches those objects in no other way, the parameter is as good as `restrict`,
 * and `f->length` stays out of a loop that stores through `out`. The back end is told the objects
 * too, as DMOV works only if they all lie in DARAM. */
#include "passes.h"

enum { MAX_SOURCES = 32, MAX_OBJECTS = 16 };

/* Adds the values that `address` is derived from, by offsets and choices. */
static bool list_bases(LLVMValueRef address, GPtrArray *bases) {
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  g_ptr_array_add(sources, base_of(address));
  FOR_EACH (struct LLVMOpaqueValue, source, sources) {
    if (!LLVMIsAPHINode(source) && !LLVMIsASelectInst(source)) {
      g_ptr_array_add(bases, source);
      continue;
    }
    for (int i = LLVMIsASelectInst(source) ? 1 : 0; i < LLVMGetNumOperands(source); i++) {
      LLVMValueRef next = base_of(LLVMGetOperand(source, i));
      if (!g_ptr_array_find(sources, next, NULL))
        g_ptr_array_add(sources, next);
    }
    if (sources->len > MAX_SOURCES)
      return false;
  }
  return true;
}

/* `pointees` maps a parameter to its objects. A variable with a section may lie over another. */
static bool add_objects(GHashTable *pointees, LLVMValueRef base, GPtrArray *objects) {
  const GPtrArray *passed = g_hash_table_lookup(pointees, base);
  bool is_object = LLVMIsAAllocaInst(base) || (LLVMIsAGlobalVariable(base) && !has_section(base));
  for (unsigned i = 0; i < (passed ? passed->len : is_object); i++) {
    void *object = passed ? passed->pdata[i] : base;
    if (!g_ptr_array_find(objects, object, NULL))
      g_ptr_array_add(objects, object);
  }
  return (passed || is_object) && objects->len <= MAX_OBJECTS;
}

static bool list_passed_objects(GHashTable *pointees, LLVMValueRef parameter, GPtrArray *objects) {
  IR_FOR_USES (use, LLVMGetParamParent(parameter)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    if (call && !list_bases(LLVMGetOperand(call, parameter_index(parameter)), bases))
      return false;
    FOR_EACH (struct LLVMOpaqueValue, base, bases) {
      if (base != parameter && !add_objects(pointees, base, objects))
        return false;
    }
  }
  return objects->len;
}

static GHashTable *find_pointees(struct arena *arena, LLVMModuleRef module) {
  GHashTable *pointees = arena_table(arena, NULL, NULL), *kept = find_kept_symbols(arena, module);
  const GPtrArray *components = find_call_components(arena, module);
  FOR_EACH_REVERSE (const struct component, component, components) {
    FOR_EACH (struct LLVMOpaqueValue, function, component->members) {
      LLVMValueRef it = has_only_known_calls(function, kept) ? LLVMGetFirstParam(function) : NULL;
      for (; it; it = LLVMGetNextParam(it)) {
        GPtrArray *objects = arena_ptr_array(arena);
        if (is_pointer_in(it, IR_SPACE_DATA) && !ir_parameter_has_flag(it, "byval") &&
            list_passed_objects(pointees, it, objects))
          g_hash_table_insert(pointees, it, objects);
      }
    }
  }
  return pointees;
}

struct sharing {
  GHashTable *pointees;
  LLVMValueRef parameter;
  bool is_written, is_shared, is_changed_otherwise;
};

static bool may_share_object(const struct sharing *s, LLVMValueRef base) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  bool may_share = !add_objects(s->pointees, base, objects);
  FOR_EACH (struct LLVMOpaqueValue, object, objects)
    may_share |= g_ptr_array_find(g_hash_table_lookup(s->pointees, s->parameter), object, NULL);
  return may_share;
}

static void add_access(struct sharing *s, LLVMValueRef address, bool writes) {
  g_autoptr(GPtrArray) bases = g_ptr_array_new();
  bool is_shared = !list_bases(address, bases);
  FOR_EACH (struct LLVMOpaqueValue, base, bases) {
    s->is_written |= writes && base == s->parameter;
    is_shared |= base != s->parameter && may_share_object(s, base);
  }
  s->is_shared |= is_shared;
  s->is_changed_otherwise |= is_shared && writes;
}

/* A fence counts as a call, so a loop that waits goes on reading afresh. */
static bool is_sole_way(GHashTable *pointees, LLVMValueRef parameter) {
  struct sharing s = {.pointees = pointees, .parameter = parameter};
  IR_FOR_CODE (it, LLVMGetParamParent(parameter)) {
    if (accessed_address(it)) {
      add_access(&s, accessed_address(it), LLVMIsAStoreInst(it));
    } else if (LLVMIsAMemIntrinsic(it)) {
      add_access(&s, LLVMGetOperand(it, 0), true);
      if (!LLVMIsAMemSetInst(it))
        add_access(&s, LLVMGetOperand(it, 1), false);
    } else if (is_opaque_call(it) && !calls_name(it, "llvm.lifetime")) {
      return false;
    }
  }
  return !s.is_changed_otherwise && !(s.is_written && s.is_shared);
}

static bool are_constant(const GPtrArray *objects) {
  FOR_EACH (struct LLVMOpaqueValue, object, objects) {
    if (!LLVMIsAGlobalVariable(object) || !LLVMIsGlobalConstant(object))
      return false;
  }
  return true;
}

static void visit_pointees(LLVMModuleRef module,
                           void (*visit)(GHashTable *pointees, LLVMValueRef parameter)) {
  struct arena *arena = arena_new();
  GHashTable *pointees = find_pointees(arena, module);
  IR_FOR_FUNCTIONS (function, module) {
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it)) {
      if (g_hash_table_contains(pointees, it))
        visit(pointees, it);
    }
  }
  arena_free(arena);
}

static void restrict_parameter(GHashTable *pointees, LLVMValueRef parameter) {
  if (are_constant(g_hash_table_lookup(pointees, parameter)) || is_sole_way(pointees, parameter))
    ir_add_attribute(LLVMGetParamParent(parameter), ir_parameter_slot(parameter),
                     ir_flag(ir_context(parameter), "noalias", 0));
}

void restrict_parameters(LLVMModuleRef module) {
  visit_pointees(module, restrict_parameter);
}

static void name_objects(GHashTable *pointees, LLVMValueRef parameter) {
  g_autoptr(GString) names = g_string_new(NULL);
  FOR_EACH (struct LLVMOpaqueValue, object, (GPtrArray *)g_hash_table_lookup(pointees, parameter)) {
    if (!LLVMIsAGlobalVariable(object) || !*ir_name(object))
      return;
    g_string_append_printf(names, "%s%s", object_index ? " " : "", ir_name(object));
  }
  ir_add_parameter_tag(parameter, IR_ATTR_POINTEES, names->str);
}

void state_pointees(LLVMModuleRef module) {
  visit_pointees(module, name_objects);
}
