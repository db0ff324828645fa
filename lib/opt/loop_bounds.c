/* #pragma MUST_ITERATE, from a property of a loop's closing branch to a mark on its header, which
 * the back end turns into .loopbound.
 *
 * The pragma counts runs of the body. The header runs once more, for the test that ends the loop,
 * unless that test has moved behind the body. */
#include "passes.h"

#include <stdlib.h>

/* The words of the property, or NULL. The caller frees them. */
static GStrv stated_bound(LLVMValueRef branch) {
  LLVMValueRef loop = ir_get_metadata(branch, "llvm.loop");
  for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
    g_auto(GStrv) property = ir_node_strings(LLVMGetOperand(loop, i));
    if (!g_strcmp0(property[0], IR_HINT_MOST_ITERATIONS))
      return g_strsplit(property[1], " ", -1);
  }
  return NULL;
}

static void add_sources(const struct loop *loop, LLVMValueRef value, GHashTable *sources) {
  if (loop_computes(loop, value) && g_hash_table_add(sources, value))
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      add_sources(loop, LLVMGetOperand(value, i), sources);
}

/* Where the test has no effects, an access that no branch depends on belongs to the body. */
static bool body_precedes_test(const struct loop *loop, LLVMValueRef closer) {
  g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks) {
    if (loop_exits_at(loop, block) && block != LLVMGetInstructionParent(closer))
      return false;
    add_sources(loop, LLVMGetBasicBlockTerminator(block), tested);
  }
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks)
    IR_FOR_INSTRUCTIONS (it, block)
      if ((LLVMIsALoadInst(it) || LLVMIsAStoreInst(it) ||
           (LLVMIsACallInst(it) && !LLVMIsAIntrinsicInst(it))) &&
          !g_hash_table_contains(tested, it))
        return true;
  return false;
}

static void mark_header(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  g_autoptr(GPtrArray) closers = loop_closers(loop);
  g_auto(GStrv) words = NULL;
  FOR_EACH (struct LLVMOpaqueValue, closer, closers)
    words = words ? words : stated_bound(closer);
  if (!words)
    return;
  bool test_is_last =
      g_str_equal(words[1], "after") || (g_str_equal(words[1], "pure") && closers->len == 1 &&
                                         body_precedes_test(loop, closers->pdata[0]));
  g_autofree char *runs = g_strdup_printf("%lu", strtoul(words[0], NULL, 10) + !test_is_last);
  ir_set_metadata(LLVMGetBasicBlockTerminator(loop->header), IR_MOST_RUNS,
                  (const char *[]){runs, NULL});
}

static bool has_stated_bound(LLVMValueRef function) {
  IR_FOR_BLOCKS (block, function) {
    g_auto(GStrv) words = stated_bound(LLVMGetBasicBlockTerminator(block));
    if (words)
      return true;
  }
  return false;
}

void mark_stated_loops(LLVMModuleRef module) {
  visit_loops(module, has_stated_bound, mark_header);
}
