/* Removes the blocks that nothing reaches. This cannot wait for the optimizer: at -O0 too,
 * `if (0) f();` must link without f. */
#include "generator.h"

static GHashTable *find_reachable(LLVMValueRef function) {
  GHashTable *reachable = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_add(pending, LLVMGetEntryBasicBlock(function));
  for (unsigned i = 0; i < pending->len; i++)
    if (g_hash_table_add(reachable, pending->pdata[i]))
      ir_list_successors(pending->pdata[i], pending);
  return reachable;
}

/* The only phis are those of ?:, && and ||, each alone in its block, with two inputs. */
static void bypass_phi(LLVMBasicBlockRef block, GHashTable *reachable) {
  LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(block));
  for (unsigned i = 0; phi && i < 2; i++) {
    if (!g_hash_table_contains(reachable, LLVMGetIncomingBlock(phi, i))) {
      LLVMReplaceAllUsesWith(phi, LLVMGetIncomingValue(phi, 1 - i));
      LLVMInstructionEraseFromParent(phi);
      return;
    }
  }
}

static void empty_block(LLVMBasicBlockRef block) {
  for (LLVMValueRef last = NULL; (last = LLVMGetLastInstruction(block));) {
    if (LLVMGetFirstUse(last))
      LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
    LLVMInstructionEraseFromParent(last);
  }
}

void prune_unreachable_blocks(LLVMValueRef function) {
  g_autoptr(GHashTable) reachable = find_reachable(function);
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  IR_FOR_BLOCKS (block, function) {
    if (g_hash_table_contains(reachable, block))
      bypass_phi(block, reachable);
    else
      g_ptr_array_add(dead, block);
  }
  for (unsigned i = 0; i < dead->len; i++)
    empty_block(dead->pdata[i]);
  for (unsigned i = 0; i < dead->len; i++)
    LLVMDeleteBasicBlock(dead->pdata[i]);
}
