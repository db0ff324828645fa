/* Functions and their jump tables. */
#include "write.h"

#include "c2xx/boot_tables.h"

#include <string.h>

enum { SPIN_BRANCH_CYCLES = 4, MAX_OPERAND_BYTES = 32 };

static void append_label(const struct writer *w, GString *out, const struct block *block) {
  g_string_append_printf(out, "L$%u", w->label_base + block->id);
}

/* LDP names the variable that it is for, if that comes soon. */
static void append_page(GString *out, const struct insn *load) {
  struct constant address = load->constant;
  const struct insn *user = load->next;
  while (user && user->operand.kind != OPERAND_DIRECT && user->op != ISA_LDP_IMM &&
         !insn_is_call(user))
    user = user->next;
  if (address.symbol && user && user->operand.symbol)
    address = (struct constant){user->operand.symbol, user->operand.offset};
  if (address.symbol)
    constant_print(out, address);
  else
    g_string_append_printf(out, "0%Xh>>%d", address.value, ISA_PAGE_BITS);
}

static void write_instruction(struct writer *w, const struct insn *insn) {
  const struct operand *operand = &insn->operand;
  struct isa_instruction fields = {.op = insn->op,
                                   .indirect = operand->kind != OPERAND_DIRECT &&
                                               isa_layout_of(insn->op)->has_address,
                                   .update = operand->update,
                                   .sets_arp = insn->next_arp != NO_REGISTER,
                                   .next_arp = insn->next_arp,
                                   .ar = insn->reg,
                                   .shift = insn->shift,
                                   .condition = insn->condition};
  g_autoptr(GString) address = g_string_new(NULL);
  g_autoptr(GString) constant = g_string_new(NULL);
  constant_print(address, (struct constant){operand->symbol, operand->offset});
  if (insn->target)
    append_label(w, constant, insn->target);
  else if (insn->op == ISA_LDP_IMM)
    append_page(constant, insn);
  else
    constant_print(constant, insn->constant);
  g_autofree char *text = g_malloc(address->len + constant->len + MAX_OPERAND_BYTES);
  isa_print_operands(&fields, address->str, constant->str, text,
                     address->len + constant->len + MAX_OPERAND_BYTES);
  g_string_append_printf(w->out, "\t%s%s%s\n", isa_forms[insn->op].mnemonic, *text ? "\t" : "",
                         text);
}

static void write_spin(struct writer *w, const struct insn *spin) {
  unsigned words = 0;
  for (int left = spin->constant.value - SPIN_BRANCH_CYCLES; left; left--, words++) {
    int run = MIN(left - 1, (int)w->module->options->max_repeat);
    if (run > 1) {
      g_string_append_printf(w->out, "\tRPT\t#%d\n", run - 1);
      left -= run;
      words++;
    }
    g_string_append(w->out, "\tNOP\n");
  }
  g_string_append_printf(w->out, "\tBANZ\t$-%u,*-\n", words);
}

static void write_block(struct writer *w, const struct function *fn, const struct block *block) {
  if (block->is_target) {
    append_label(w, w->out, block);
    g_string_append(w->out, ":\n");
  }
  if (block->most_runs && block->first && block->loop && block->loop->header == block)
    g_string_append_printf(w->out, "\t.loopbound\t%u\n", block->most_runs);
  FOR_LIST (struct insn, insn, block->first) {
    write_line(w, fn, insn->line);
    if (insn->op == PSEUDO_SPIN)
      write_spin(w, insn);
    else if (insn->op != PSEUDO_ASM)
      write_instruction(w, insn);
    else
      g_string_append_printf(w->out, "%s\n", insn->text);
  }
}

static void write_table(struct writer *w, const struct function *fn, const struct insn *jump) {
  g_string_append_printf(w->out, "\n\t.sect\t\".switch:%s\"\n\t.clink\n%s:\n", fn->symbol->name,
                         jump->constant.symbol->name);
  for (unsigned i = 0; i < jump->cases->len; i++) {
    g_string_append(w->out, "\t.word\t");
    append_label(w, w->out, g_array_index(jump->cases, struct switch_case, i).target);
    g_string_append_c(w->out, '\n');
  }
}

void write_function(struct writer *w, struct function *fn) {
  write_section(w, fn->symbol, ".text");
  write_debug_start(w, fn);
  g_string_append_printf(w->out, "%s:\n", fn->symbol->name);
  write_debug_variables(w, fn);
  FOR_EACH (struct block, block, fn->blocks)
    write_block(w, fn, block);
  if (fn->blocks->len == 1 && !entry_block(fn)->first)
    g_string_append(w->out, "\tRET\n"); /* it is never called, but needs an address of its own */
  write_debug_end(w, fn);
  if (fn->is_outermost && fn->effects.clobbered_registers & CALLEE_SAVED)
    g_string_append(w->out,
                    "\t.def\t" BOOT_FREE_MAIN_SYMBOL "\n" BOOT_FREE_MAIN_SYMBOL "\t.set\t1\n");
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->last && block->last->cases)
      write_table(w, fn, block->last);
  }
  write_probes(w, fn);
  w->label_base += fn->block_count;
}
