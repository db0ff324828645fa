/* Loop fusion: two loops of one block each, one right after the other and counting alike, become
 * one.
 *
 * That saves a BANZ each turn, and the reloading of what the first loop stores. It loses if the
 * back end would have repeated either loop with RPT, or if the address registers run out. */
#include "passes.h"

/* AR2 to AR7, less one to count with. */
enum { MAX_STREAMS = 5 };

struct candidate {
  const struct loop *loop;
  struct counter counter;
  const GArray *accesses;
};

static bool examine(struct arena *arena, const struct loop *loop, struct candidate *candidate) {
  candidate->loop = loop;
  if (!loop || loop->blocks->len != 1 || is_idiom_loop(loop) ||
      !find_counter(loop, &candidate->counter) || ir_has_unrolling(candidate->counter.branch))
    return false;
  candidate->accesses = find_accesses(arena, loop, (LLVMValueRef[]){candidate->counter.phi, NULL});
  return candidate->accesses;
}

/* The loop that is entered from the exit of `first` alone, with no instruction between. */
static const struct loop *next_loop(const struct candidate *first) {
  LLVMBasicBlockRef block = first->counter.exit;
  LLVMValueRef start = LLVMGetFirstInstruction(block);
  if (LLVMIsABranchInst(start) && !LLVMIsConditional(start) &&
      sole_user(LLVMBasicBlockAsValue(block)))
    start = LLVMGetFirstInstruction(LLVMGetSuccessor(start, 0));
  const struct loop *loop = loop_around(first->loop->forest, start);
  return loop != first->loop->parent ? loop : NULL;
}

/* How a counter's loop ends, apart from its bound. */
static unsigned test_shape(const struct counter *counter) {
  return LLVMGetICmpPredicate(counter->test) << 2 |
         (LLVMGetOperand(counter->test, 0) == counter->next) << 1 |
         (LLVMGetSuccessor(counter->branch, 0) == counter->exit);
}

static bool count_alike(const struct counter *a, const struct counter *b) {
  bool tests_alike =
      test_shape(a) == test_shape(b) && LLVMGetOperand(a->test, 1) == LLVMGetOperand(b->test, 1);
  return a->start == b->start && a->step == b->step &&
         (tests_alike || (a->trips && a->trips == b->trips));
}

static bool uses_result_of(const struct loop *second, const struct loop *first) {
  IR_FOR_INSTRUCTIONS (instruction, second->header)
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      if (loop_computes(first, LLVMGetOperand(instruction, i)))
        return true;
  return false;
}

/* Whether `late`, of the second loop, stays clear of what `early` touches in the turns to come. */
static bool stays_behind(const struct access *early, const struct access *late, int step) {
  int stride = (int16_t)(early->stride_words[0] * step);
  int lead = (int16_t)(late->offset_words - early->offset_words);
  return move_together(early, late) && stride != 0 &&
         (stride > 0 ? lead + late->size_words <= stride : lead >= stride + early->size_words);
}

static bool is_legal(const struct candidate *first, const struct candidate *second) {
  for (unsigned i = 0; i < first->accesses->len; i++) {
    for (unsigned j = 0; j < second->accesses->len; j++) {
      const struct access *early = &g_array_index(first->accesses, struct access, i);
      const struct access *late = &g_array_index(second->accesses, struct access, j);
      if (!are_independent(early, late) && !stays_behind(early, late, first->counter.step))
        return false;
    }
  }
  return count_alike(&first->counter, &second->counter) &&
         !uses_result_of(second->loop, first->loop);
}

/* The address registers that both loops would need together. */
static unsigned count_streams(const struct candidate *first, const struct candidate *second) {
  g_autoptr(GArray) all = g_array_copy((GArray *)first->accesses);
  g_array_append_vals(all, second->accesses->data, second->accesses->len);
  const struct access *accesses = (const struct access *)all->data;
  unsigned streams = 0;
  for (unsigned i = 0; i < all->len; i++) {
    unsigned earlier = 0;
    while (!move_together(&accesses[earlier], &accesses[i]))
      earlier++;
    streams += earlier == i && accesses[i].stride_words[0] != 0;
  }
  return streams;
}

static void move_phi(LLVMValueRef old, const struct candidate *first, const struct loop *second) {
  LLVMValueRef model = first->counter.phi;
  g_autoptr(ScopedBuilder) builder = builder_before(model);
  LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(old), "");
  for (unsigned i = 0; i < LLVMCountIncoming(model); i++) {
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(model, i);
    LLVMValueRef value = phi_input(second, old, block == first->loop->header);
    LLVMAddIncoming(phi, &value, &block, 1);
  }
  replace_instruction(old, phi);
}

/* The second loop's block remains, empty, on the way to its exit. */
static void fuse(const struct candidate *first, const struct candidate *second) {
  LLVMBasicBlockRef block = second->loop->header;
  replace_instruction(second->counter.phi, first->counter.phi);
  while (LLVMIsAPHINode(LLVMGetFirstInstruction(block)))
    move_phi(LLVMGetFirstInstruction(block), first, second->loop);
  while (LLVMGetFirstInstruction(block) != second->counter.branch)
    move_before(LLVMGetFirstInstruction(block), first->counter.branch);
  g_autoptr(ScopedBuilder) builder = builder_before(second->counter.branch);
  LLVMBuildBr(builder, second->counter.exit);
  LLVMInstructionEraseFromParent(second->counter.branch);
}

/* A block that has been emptied is still listed as a loop, but has no counter any more. */
static void fuse_with_next(struct arena *arena, const struct loop *loop) {
  struct candidate first, second;
  if (examine(arena, loop, &first) && examine(arena, next_loop(&first), &second) &&
      is_legal(&first, &second) && count_streams(&first, &second) <= MAX_STREAMS)
    fuse(&first, &second);
}

void fuse_loops(LLVMModuleRef module) {
  visit_loops(module, is_for_time, fuse_with_next);
}
