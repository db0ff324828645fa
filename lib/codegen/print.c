/* A function as text, in whichever form it has, for --print-after. */
#include "insn.h"

void constant_print(GString *out, struct constant constant) {
  if (!constant.symbol) {
    bool is_pattern =
        constant.value > UINT8_MAX &&
        (is_power_of_two(constant.value + 1) || !(constant.value & 0xF) || constant.value > 9999);
    g_string_append_printf(out, is_pattern ? "0%Xh" : "%d", constant.value);
    return;
  }
  constant.symbol->is_referenced = true;
  g_string_append(out, constant.symbol->name);
  if (constant.value)
    g_string_append_printf(out, "%+d", constant.value);
}

static void print_value(GString *out, const struct node *node) {
  if (node->block)
    g_string_append_printf(out, "%%%u", node->id);
  else if (node->op == OP_FRAME)
    g_string_append_printf(out, "&v%u%+d", node->variable->id, signed_value(node));
  else if (node->op == OP_UNDEFINED)
    g_string_append(out, "undefined");
  else
    g_string_append_printf(out, "%s%+d", node->symbol ? node->symbol->name : "",
                           signed_value(node));
}

static void print_node(GString *out, struct node *node) {
  g_string_append(out, "  ");
  if (node->words)
    g_string_append_printf(out, "%%%u:%u = ", node->id, bits_of(node));
  g_string_append_printf(out, "%s%s", node->is_volatile ? "volatile " : "",
                         op_infos[node->op].name);
  if (node->symbol)
    g_string_append_printf(out, " %s", node->symbol->name);
  if (node->variable)
    g_string_append_printf(out, " v%u", node->variable->id);
  if (node->value)
    g_string_append_printf(out, " <%u>", node->value);
  for (unsigned i = 0; i < node->argument_count; i++) {
    g_string_append(out, i ? ", " : " ");
    print_value(out, arg(node, i));
  }
}

static void print_operand(GString *out, const struct operand *operand) {
  static const char *const brackets[][2] = {
      [OPERAND_CONSTANT] = {"#", ""},    [OPERAND_FRAME_ADDRESS] = {"&", ""},
      [OPERAND_DIRECT] = {"[", "]"},     [OPERAND_VARIABLE] = {"", ""},
      [OPERAND_REGISTER] = {"[", "]"},   [OPERAND_STACK] = {"[", "]"},
      [OPERAND_ANY_REGISTER] = {"*", ""}};
  g_string_append_printf(out, " %s%s", brackets[operand->kind][0],
                         operand->symbol ? operand->symbol->name : "");
  if (operand->variable)
    g_string_append_printf(out, "v%u", operand->variable->id);
  if (operand_register(operand) != NO_REGISTER)
    g_string_append_printf(out, "AR%d", operand_register(operand));
  if (operand->offset || operand->kind == OPERAND_CONSTANT)
    g_string_append_printf(out, "%+d", operand->offset);
  g_string_append_printf(out, "%s%s", brackets[operand->kind][1],
                         operand->update ? isa_update_name(operand->update) + 1 : "");
}

static void print_insn(GString *out, const struct insn *insn) {
  g_string_append_printf(out, "  %s", insn_name(insn->op));
  if (insn->op < ISA_OP_COUNT && isa_forms[insn->op].format == ISA_FORMAT_STATUS_BIT)
    g_string_append_printf(out, " %s", isa_status_bit_name(insn->op));
  if (insn->reg != NO_REGISTER)
    g_string_append_printf(out, " AR%d%+d", insn->reg, insn->reg_offset);
  if (insn->destination.kind)
    print_operand(out, &insn->destination);
  if (insn->operand.kind)
    print_operand(out, &insn->operand);
  if (insn->constant.symbol || insn->constant.value)
    g_string_append_printf(out, " #%s%+d", insn->constant.symbol ? insn->constant.symbol->name : "",
                           insn->constant.value);
  if (insn->shift ||
      (insn->op < ISA_OP_COUNT && (isa_forms[insn->op].format == ISA_FORMAT_MEM_16 ||
                                   isa_forms[insn->op].format == ISA_FORMAT_LONG_16)))
    g_string_append_printf(out, " <<%u", insn->shift ? insn->shift : WORD_BITS);
  for (const struct isa_condition_name *it = isa_conditions; it->name; it++) {
    if (insn->condition == it->value && it->value)
      g_string_append_printf(out, " %s", it->name);
  }
  if (insn->next_arp != NO_REGISTER)
    g_string_append_printf(out, " then AR%d", insn->next_arp);
  if (insn->sxm)
    g_string_append_printf(out, " with SXM=%d", insn->sxm == NEED_SET);
}

void function_print(const struct function *fn, const char *title, FILE *stream) {
  g_autoptr(GString) out = g_string_new(NULL);
  g_string_append_printf(out, "*** %s after %s\n", fn->symbol->name, title);
  FOR_EACH (struct block, block, fn->blocks) {
    g_string_append_printf(out, "b%u: frequency %.3g, to", block->id, block->frequency);
    FOR_EACH (struct block, next, block->successors)
      g_string_append_printf(out, " b%u", next->id);
    g_string_append(out, block->successors->len ? "\n" : " none\n");
    for (struct node *node = block->first_node; node;
         node = node->next, g_string_append_c(out, '\n'))
      print_node(out, node);
    for (struct insn *insn = block->first; insn; insn = insn->next, g_string_append_c(out, '\n'))
      print_insn(out, insn);
  }
  fputs(out->str, stream);
}
