/* Names for the branches of the source, which last through optimization (c2xx/source_profile.h).
 *
 * A branch is named by its function and a hash of what it tests, once the first local passes have
 * given it the form that all levels share. Code that is not optimized is named as it is. The name
 * is metadata, which steers no pass and goes along with each copy that one makes. In the end, each
 * way of each copy that is left says which counters it feeds:
 *
 *   br i1 %c, %a, %b, !c2xx.site {"_f:90c1/5e2a", ...}
 *     =>  br i1 %not_c, %b, %a, !c2xx.counters {"0 _f:90c1/5e2a.no", "1 _f:90c1/5e2a.yes"}
 *
 * The comparison has the name too, and hands it on if a pass has rebuilt the branch or made selects
 * of it. If both are gone, nothing is counted. A wrong count costs only speed. */
#include "branch_sites.h"

#include "passes.h"

#define METADATA_SITE "c2xx.site"

enum { MAX_HASH_DEPTH = 3, NO_EXIT = -1 };

/* What is kept of a branch, to tell later whether it has been inverted. */
struct site {
  char *name;
  int predicate; /* of its comparison, or 0 */
  int bound;     /* of enum bound */
  int exit_way;  /* that leaves its loop, or NO_EXIT */
  int is_top_test;
};

enum bound { BOUND_VARIABLE, BOUND_CONSTANT, BOUND_ONE };

/* FNV-1a, by numbers. */
static const uint32_t hash_start = 2166136261U;

static uint32_t mix(uint32_t hash, uint64_t number) {
  return (hash ^ (uint32_t)(number ^ number >> 32)) * 16777619U;
}

static int predicate_of(LLVMValueRef value) {
  return LLVMIsAICmpInst(value)   ? (int)LLVMGetICmpPredicate(value)
         : LLVMIsAFCmpInst(value) ? (int)LLVMGetFCmpPredicate(value)
                                  : 0;
}

static uint32_t hash_value(uint32_t hash, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64)
    return mix(hash, LLVMConstIntGetZExtValue(value));
  if (!LLVMIsAInstruction(value) || !depth)
    return mix(hash, 0);
  hash = mix(mix(hash, opcode_of(value)), predicate_of(value));
  bool goes_on = LLVMIsACmpInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value);
  for (int i = 0; goes_on && i < LLVMGetNumOperands(value); i++)
    hash = hash_value(hash, LLVMGetOperand(value, i), depth - 1);
  return hash;
}

/* Only what no option changes, nor an edit elsewhere: an argument may be __LINE__. */
static uint32_t checksum_of(LLVMValueRef function) {
  uint32_t hash = hash_start;
  IR_FOR_CODE (instruction, function)
    if (LLVMIsACmpInst(instruction) || LLVMIsABinaryOperator(instruction) ||
        LLVMIsATerminatorInst(instruction) || is_real_call(instruction))
      hash = mix(hash_value(hash, instruction, 1), ir_way_count(instruction));
  return hash;
}

/* A link numbers the second static function of a name, after a dot. */
void name_functions(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    const char *name = ir_name(function);
    g_autofree char *id =
        g_strdup_printf("%.*s:%x", (int)strcspn(name, ".:/ "), name, checksum_of(function));
    ir_set_metadata(function, IR_METADATA_SOURCE, (const char *[]){id, NULL});
  }
}

char *source_id_of(LLVMValueRef function) {
  LLVMValueRef node = ir_get_metadata(function, IR_METADATA_SOURCE);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  return strings ? g_strdup(strings[0]) : NULL;
}

static LLVMValueRef condition_of(LLVMValueRef branch) {
  return LLVMIsABranchInst(branch) ? LLVMGetCondition(branch) : LLVMGetOperand(branch, 0);
}

static int exit_way_of(const struct loops *loops, LLVMValueRef branch) {
  const struct loop *loop = loop_around(loops, branch);
  for (int way = 0; loop && LLVMIsABranchInst(branch) && way < 2; way++)
    if (!loop_has_block(loop, LLVMGetSuccessor(branch, way)))
      return way;
  return NO_EXIT;
}

static bool closes_loop(const struct loops *loops, LLVMValueRef branch, int exit_way) {
  LLVMBasicBlockRef next = LLVMGetSuccessor(branch, !exit_way);
  LLVMValueRef first = LLVMGetFirstInstruction(next);
  if (LLVMIsABranchInst(first) && !LLVMIsConditional(first))
    next = LLVMGetSuccessor(first, 0);
  return next == loop_around(loops, branch)->header;
}

static struct site describe(const struct loops *loops, LLVMValueRef branch) {
  LLVMValueRef test = LLVMIsACmpInst(condition_of(branch));
  LLVMValueRef bound = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
  int exit_way = exit_way_of(loops, branch);
  return (struct site){.predicate = test ? predicate_of(test) : 0,
                       .bound = !bound                     ? BOUND_VARIABLE
                                : is_constant_of(bound, 1) ? BOUND_ONE
                                                           : BOUND_CONSTANT,
                       .exit_way = exit_way,
                       .is_top_test = exit_way != NO_EXIT && !closes_loop(loops, branch, exit_way)};
}

static void write_site(LLVMValueRef holder, struct site site) {
  g_autofree char *facts =
      g_strdup_printf("%d %d %d %d", site.predicate, site.bound, site.exit_way, site.is_top_test);
  ir_set_metadata(holder, METADATA_SITE, (const char *[]){site.name, facts, NULL});
}

/* The caller frees the name, which is NULL if the instruction has none. */
static struct site read_site(LLVMValueRef holder) {
  LLVMValueRef node = ir_get_metadata(holder, METADATA_SITE);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  struct site site = {0};
  if (!strings || g_strv_length(strings) != 2)
    return site;
  int *const fields[] = {&site.predicate, &site.bound, &site.exit_way, &site.is_top_test};
  char *rest = strings[1];
  for (unsigned i = 0; i < G_N_ELEMENTS(fields); i++)
    *fields[i] = (int)g_ascii_strtoll(rest, &rest, 10);
  site.name = g_strdup(strings[0]);
  return site;
}

/* Branches that test the same are told apart by their order. */
void name_branches(LLVMValueRef function, bool is_raw) {
  struct arena *arena = arena_new();
  const char *id = arena_own(arena, source_id_of(function), g_free);
  const struct loops *loops = find_loops(arena, function);
  GHashTable *taken = arena_table(arena, NULL, NULL);
  IR_FOR_CODE (branch, function) {
    if (!id || ir_way_count(branch) < 2)
      continue;
    uint32_t hash = hash_value(mix(hash_start, is_raw), condition_of(branch), MAX_HASH_DEPTH);
    guint namesakes = GPOINTER_TO_UINT(g_hash_table_lookup(taken, GUINT_TO_POINTER(hash)));
    g_hash_table_insert(taken, GUINT_TO_POINTER(hash), GUINT_TO_POINTER(namesakes + 1));
    struct site site = describe(loops, branch);
    site.name = arena_printf(arena, "%s/%x", id, mix(hash, namesakes));
    write_site(branch, site);
    if (LLVMIsACmpInst(condition_of(branch)) && sole_user(condition_of(branch)))
      write_site(condition_of(branch), site);
  }
  arena_free(arena);
}

static char *counter_name(const char *site, LLVMValueRef branch, unsigned way) {
  if (!LLVMIsASwitchInst(branch))
    return g_strdup_printf("%s.%s", site, way ? "no" : "yes");
  if (!way)
    return g_strdup_printf("%s.default", site);
  return g_strdup_printf("%s.%x", site, hash_value(0, ir_switch_case_value(branch, way), 1));
}

char *counter_of(LLVMValueRef branch, unsigned way) {
  g_autofree char *site = read_site(branch).name;
  return site ? counter_name(strchr(site, '/') + 1, branch, way) : NULL;
}

/* Of a comparison of integers: the outcomes for which it holds, as LLVM has them for floats. */
static int outcomes_of(int predicate) {
  static const int signed_distance = LLVMIntSGT - LLVMIntUGT;
  if (predicate >= LLVMIntSGT)
    predicate -= signed_distance;
  if (predicate >= LLVMIntUGT)
    return predicate - LLVMIntUGT + LLVMRealOGT;
  return predicate == LLVMIntEQ   ? LLVMRealOEQ
         : predicate == LLVMIntNE ? LLVMRealONE
                                  : predicate & LLVMRealORD;
}

/* LLVM inverts a branch only to give its comparison a canonical form. */
static bool is_inverted(struct site was, struct site now) {
  if (was.exit_way != NO_EXIT && now.exit_way != NO_EXIT)
    return was.exit_way != now.exit_way;
  int before = outcomes_of(was.predicate), after = outcomes_of(now.predicate);
  if (!before || !after || before == after)
    return false;
  if (before == LLVMRealOLT && was.bound == BOUND_ONE) /* x < 1 may be x == 0 */
    return after != LLVMRealOEQ;
  if (after == LLVMRealOEQ) /* x < n may be x != n */
    return true;
  return !(before & after) && ((before | after) == LLVMRealORD || (was.bound && now.bound));
}

static void add_counter(GStrvBuilder *list, unsigned way, char *counter) {
  g_autofree char *text = g_strdup_printf("%u %s", way, counter);
  g_strv_builder_add(list, text);
  g_free(counter);
}

/* Rotation leaves a loop's first test in front of it. If that was folded, the last one stands in.
 */
static void label_counters(const struct loops *loops, GHashTable *guarded, LLVMValueRef branch) {
  struct site was = read_site(branch);
  if (!was.name)
    return;
  struct site now = describe(loops, branch);
  bool flips = !LLVMIsASwitchInst(branch) && is_inverted(was, now);
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();
  for (unsigned way = 0; way < ir_way_count(branch); way++)
    add_counter(list, way, counter_name(was.name, branch, way ^ flips));
  if (was.is_top_test && now.exit_way != NO_EXIT && !now.is_top_test &&
      !g_hash_table_contains(guarded, was.name))
    add_counter(list, now.exit_way, counter_name(was.name, branch, !was.exit_way));
  g_auto(GStrv) strings = g_strv_builder_end(list);
  ir_set_metadata(branch, IR_METADATA_COUNTERS, (const char *const *)strings);
  g_free(was.name);
}

static void inherit_sites(struct arena *arena, LLVMValueRef function) {
  GHashTable *counted = arena_table(arena, NULL, NULL); /* the set of conditions */
  IR_FOR_CODE (branch, function)
    if (ir_way_count(branch) > 1 && ir_get_metadata(branch, METADATA_SITE))
      g_hash_table_add(counted, condition_of(branch));
  IR_FOR_CODE (branch, function) {
    LLVMValueRef test = ir_way_count(branch) == 2 ? LLVMIsACmpInst(condition_of(branch)) : NULL;
    struct site site = test && g_hash_table_add(counted, test) ? read_site(test) : (struct site){0};
    if (site.name)
      write_site(branch, site);
    g_free(site.name);
  }
}

static void label_function(LLVMValueRef function) {
  struct arena *arena = arena_new();
  inherit_sites(arena, function);
  const struct loops *loops = find_loops(arena, function);
  GHashTable *guarded = arena_table(arena, g_str_hash, g_str_equal);
  IR_FOR_CODE (branch, function) {
    char *name = ir_way_count(branch) > 1 ? read_site(branch).name : NULL;
    if (name && exit_way_of(loops, branch) == NO_EXIT)
      g_hash_table_add(guarded, arena_strdup(arena, name));
    g_free(name);
  }
  IR_FOR_CODE (branch, function)
    if (ir_way_count(branch) > 1)
      label_counters(loops, guarded, branch);
  arena_free(arena);
}

void label_branches(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      label_function(function);
}
