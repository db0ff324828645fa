/* Pointers that walk by a distance that is not a constant, as down a column. With that distance in
 * AR0, `*0+` steps them for free. The frame then needs another register. */
#include "loop.h"

/* The distance that all steps from `phi` to its next value add, if they are of that kind. */
static struct node *stride_of(const struct loop *loop, struct node *phi, GPtrArray *steps) {
  struct node *stride = NULL, *step = arg(phi, predecessor_index(loop->header, loop->latch));
  unsigned count = steps->len;
  while (step->op == OP_ADD && step->block->loop == loop) {
    unsigned varying = !is_outside(loop, arg(step, 1));
    struct node *distance = arg(step, 1 - varying);
    if (!distance->block || !is_outside(loop, distance) || (stride && distance != stride))
      break;
    stride = distance;
    g_ptr_array_add(steps, step);
    step = arg(step, varying);
  }
  if (step != phi)
    g_ptr_array_set_size(steps, (int)count);
  return step == phi ? stride : NULL;
}

/* Returns the stride of the first such pointer, and lists the steps of all that share it. */
static struct node *find_steps(const struct loop *loop, GPtrArray *steps) {
  struct node *chosen = NULL;
  for (struct node *phi = loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    unsigned count = steps->len;
    struct node *stride = phi->is_pointer ? stride_of(loop, phi, steps) : NULL;
    if (chosen && stride != chosen)
      g_ptr_array_set_size(steps, (int)count);
    chosen = chosen ? chosen : stride;
  }
  return chosen;
}

static void use_stride(struct function *fn, const struct loop *loop, int cursor) {
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  struct node *stride = find_steps(loop, steps);
  if (!stride)
    return;
  struct builder before = builder_at_end(fn, loop->preheader);
  NODE_ADD(&before, OP_SET_STRIDE, 0, stride);
  FOR_EACH (struct node, step, steps) {
    struct builder b = builder_at(fn, step);
    node_replace(step, NODE_ADD(&b, OP_STRIDE, 1, arg(step, arg(step, 0) == stride)));
  }
  fn->frame_register = cursor;
}

/* One that no call of the function changes, or NO_REGISTER. */
static int other_frame_register(const struct function *fn) {
  unsigned choices = (1u << FRAME_CURSOR | REGISTER_VARIABLES) & ~fn->reserved_registers;
  if (runs_unseen_code(fn->blocks))
    choices &= ~CALLER_SAVED;
  FOR_EACH (struct function, callee, fn->callees)
    choices &= ~effects_of_call(callee->symbol).clobbered_registers;
  return choices ? __builtin_ctz(choices) : NO_REGISTER;
}

void use_variable_strides(struct function *fn) {
  int cursor = fn->has_fixed_frame || fn->prefers_size ? NO_REGISTER : other_frame_register(fn);
  FOR_EACH (struct loop, loop, fn->loops) {
    if (cursor != NO_REGISTER && loop->is_innermost && loop->preheader && loop->latch &&
        loop->header->frequency >= MIN_STRIDING_PASSES * loop->preheader->frequency &&
        !runs_unseen_code(loop->blocks))
      use_stride(fn, loop, cursor);
  }
}
