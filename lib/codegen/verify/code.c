/* The only file of the checker that knows how the passes hold instructions. It reads what
 * finish/write_code.c writes out. */
#include "code.h"

#include "../insn.h"

struct reader {
  GArray *lines;
  GPtrArray *functions;
  GHashTable *starts; /* of blocks: the index of the first line */
};

static const struct function *fragment_called(const struct insn *insn) {
  const struct function *callee = insn->constant.symbol ? insn->constant.symbol->function : NULL;
  bool goes_there = insn->op == ISA_CALL || insn->op == ISA_CC || insn->op == ISA_B;
  return goes_there && callee && !callee->source ? callee : NULL;
}

static int lines_for(const struct insn *insn) {
  bool is_tail_call = insn->op == ISA_B && !insn->target && !fragment_called(insn);
  return insn->op == ISA_CC || insn->op == ISA_RETC ? 3 : 1 + is_tail_call;
}

static int start_of(const struct reader *r, const struct block *block) {
  gpointer start;
  return g_hash_table_lookup_extended(r->starts, block, NULL, &start) ? GPOINTER_TO_INT(start)
                                                                      : NO_TARGET;
}

static void find_starts(struct reader *r) {
  int count = 0;
  FOR_EACH (struct function, fn, r->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      g_hash_table_insert(r->starts, block, GINT_TO_POINTER(count));
      FOR_LIST (struct insn, insn, block->first) {
        const struct function *fragment = fragment_called(insn);
        if (fragment && !g_ptr_array_find(r->functions, fragment, NULL))
          g_ptr_array_add(r->functions, (gpointer)fragment);
        count += lines_for(insn);
      }
    }
    count++;
  }
}

static struct line read_line(const struct reader *r, const struct function *fn,
                             const struct insn *insn) {
  struct line line = {
      .constant = insn->constant, .target = NO_TARGET, .text = insn->text, .source = insn->line};
  if (insn->op >= ISA_OP_COUNT) {
    line.kind = insn->op == PSEUDO_ASM    ? LINE_ASSEMBLY
                : insn->op == PSEUDO_SPIN ? LINE_SPIN
                                          : LINE_END;
    return line;
  }
  const struct isa_layout *layout = isa_layout_of(insn->op);
  bool is_indirect = layout->has_address && insn->operand.kind != OPERAND_DIRECT;
  line.instruction =
      (struct isa_instruction){.op = insn->op,
                               .indirect = is_indirect,
                               .update = is_indirect ? insn->operand.update : ISA_UPDATE_NONE,
                               .sets_arp = is_indirect && insn->next_arp != NO_REGISTER,
                               .next_arp = insn->next_arp & (ISA_AR_COUNT - 1),
                               .ar = insn->reg & (ISA_AR_COUNT - 1),
                               .shift = layout->shift.bits ? insn->shift : 0,
                               .condition = layout->has_condition ? insn->condition : 0};
  line.direct = (struct constant){insn->operand.symbol, insn->operand.offset};
  if (insn->target || fragment_called(insn))
    line.target = start_of(r, insn->target ? insn->target : entry_block(fragment_called(insn)));
  line.table = insn->cases ? arena_array(fn->arena, sizeof(int)) : NULL;
  for (unsigned i = 0; line.table && i < insn->cases->len; i++) {
    int target = start_of(r, g_array_index(insn->cases, struct switch_case, i).target);
    g_array_append_val(line.table, target);
  }
  return line;
}

static void add_lines(struct reader *r, struct line line, int count) {
  enum isa_op op = line.instruction.op;
  if (count == 2) {
    g_array_append_val(r->lines, line);
    line =
        (struct line){.instruction = {.op = ISA_RET}, .target = NO_TARGET, .source = line.source};
  } else if (count == 3) {
    int here = (int)r->lines->len;
    struct line jumps[] = {
        {.instruction = {.op = ISA_BCND, .condition = line.instruction.condition},
         .target = here + 2,
         .source = line.source},
        {.instruction = {.op = ISA_B}, .target = here + 3, .source = line.source}};
    g_array_append_vals(r->lines, jumps, G_N_ELEMENTS(jumps));
    line.instruction = (struct isa_instruction){.op = op == ISA_CC ? ISA_CALL : ISA_RET};
  }
  g_array_append_val(r->lines, line);
}

GArray *read_final_code(const struct function *fn) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
  struct reader r = {g_array_new(FALSE, FALSE, sizeof(struct line)), functions, starts};
  g_ptr_array_add(functions, (gpointer)fn);
  find_starts(&r);
  FOR_EACH (struct function, part, functions) {
    FOR_EACH (struct block, block, part->blocks) {
      FOR_LIST (struct insn, insn, block->first)
        add_lines(&r, read_line(&r, fn, insn), lines_for(insn));
    }
    add_lines(&r, (struct line){.kind = LINE_END, .target = NO_TARGET}, 1);
  }
  return r.lines;
}
