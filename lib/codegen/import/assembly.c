/* Inline assembly: the operations of ir.h, and the user's asm(). */
#include "import.h"

#include "c2xx/inline_asm.h"

#include <string.h>

enum { INTM_MASK = 1 << 9 }; /* in ST0 */

static struct node *add(struct builder *b, enum op op, uint32_t value, struct node *argument) {
  struct node *node = node_add(b, op, op_infos[op].words, argument != NULL, &argument);
  node->value = value;
  return node;
}

static struct node *import_statement(struct builder *b, const char *text, bool has_result) {
  struct node *node = node_add(b, OP_ASM, has_result ? 2 : 0, 0, NULL);
  struct asm_summary summary = inline_asm_summarize(text);
  node->value = summary.is_inert && !has_result ? ASM_INERT : ASM_OPAQUE;
  node->text = text;
  if (node->value == ASM_OPAQUE && summary.may_use_frame)
    b->fn->has_fixed_frame = true;
  return node;
}

struct value import_assembly(struct importer *im, LLVMValueRef call) {
  static const struct {
    const char *name;
    enum op op;
  } plain[] = {{IR_OP_IN, OP_IN},
               {IR_OP_OUT, OP_OUT},
               {IR_OP_GET_REGISTER, OP_GET_REGISTER},
               {IR_OP_SET_REGISTER, OP_SET_REGISTER},
               {IR_OP_DELAY, OP_WAIT}};
  struct builder *b = &im->b;
  const char *text = arena_strdup(im->module->arena, ir_asm_text(call));
  g_autofree char *name = g_strndup(text, strcspn(text, " "));
  uint32_t number = g_ascii_strtoull(text + strlen(name), NULL, 10);
  struct node *argument = LLVMGetNumArgOperands(call) ? operand_of(im, call, 0).parts[0] : NULL;

  for (unsigned i = 0; i < G_N_ELEMENTS(plain); i++) {
    if (!strcmp(name, plain[i].name))
      return single(add(b, plain[i].op, number, argument));
  }
  if (!strcmp(name, IR_OP_DISABLE_INTERRUPTS)) {
    struct node *status = add(b, OP_GET_STATUS, 0, NULL);
    add(b, OP_INSTRUCTION, ISA_SETC_INTM, NULL);
    return single(build_k(b, OP_AND, status, INTM_MASK));
  }
  if (!strcmp(name, IR_OP_RESTORE_INTERRUPTS))
    add(b, OP_MASK_INTERRUPTS, 0, argument);
  else if (!strcmp(name, IR_OP_ENABLE_INTERRUPTS))
    add(b, OP_INSTRUCTION, ISA_CLRC_INTM, NULL);
  else if (!strcmp(name, IR_OP_IDLE))
    add(b, OP_INSTRUCTION, ISA_IDLE, NULL);
  else if (!strcmp(name, IR_OP_SPIN))
    add(b, OP_SPIN, number, build_k(b, OP_SUB, argument, 1));
  else if (!strcmp(name, IR_OP_FENCE))
    import_statement(b, "", false);
  else if (LLVMGetFirstUse(call))
    return single(import_statement(b, text, true));
  else
    import_statement(b, text, false);
  return (struct value){0};
}
