/* What the code itself forbids: it may depend on addresses in ways that relocation cannot mend, or
 * on how long it takes. */
#include "tracing.h"

#include "numbered.h"

/* A shorter repeat of NOP waits for the pipeline, and not for time to pass. */
enum { MIN_TIMED_PASSES = 4, MAX_COUNTER_STORES = 4 };

static void hold_across_spaces(struct placer *placer, const struct operand *operand,
                               bool in_program) {
  for (unsigned i = 0; i < MAX_OPERAND_SECTIONS; i++) {
    struct place_item *item = item_of(placer, operand->sections[i]);
    if (item && item->in_program != in_program)
      item_hold(item, "the program reads it through the other space");
  }
}

static void check_operands(struct placer *placer, const struct step_of_code *step,
                           const struct step_facts *facts) {
  const struct isa_form *form = &isa_forms[step->instruction.op];
  const struct operand *data = &facts->data;
  hold_across_spaces(placer, data, false);
  if (!((form->reads | form->writes) & ISA_RES_IO))
    hold_across_spaces(placer, &facts->other, (form->reads | form->writes) & ISA_RES_PROGRAM);
  if (step->instruction.op == ISA_LDP_IMM && !step->constant_relocation)
    rules_reserve_address(placer, step->instruction.constant << ISA_PAGE_BITS);
  if (data->is_by_number && form->writes & ISA_RES_MEM)
    rules_check_store(placer, data->addresses.start, facts->clears);
  if (form->timing != ISA_TIMING_MOVE && step->instruction.op != ISA_MACD)
    return;
  for (unsigned i = 0; i < MAX_OPERAND_SECTIONS; i++)
    if (item_of(placer, data->sections[i]))
      item_of(placer, data->sections[i])->needs_daram = true;
  if (data->is_on_stack && placer->stack)
    placer->stack->needs_daram = true;
}

static void check_edges(struct placer *placer, const struct step_of_code *step) {
  static const char reason[] = "assembly runs on from one section into the next";
  for (const struct edge *edge = step->edges; edge; edge = edge->next) {
    struct place_item *from = item_of(placer, step->at.section);
    struct place_item *to = edge->to ? item_of(placer, edge->to->at.section) : NULL;
    if (from && to && from != to && !edge->is_taken) {
      item_hold(from, reason);
      item_hold(to, reason);
    } else if (to && !edge->calls && edge->is_taken && !step->constant_relocation &&
               isa_forms[step->instruction.op].timing == ISA_TIMING_BRANCH) {
      item_hold(to, "assembly goes to its address by number");
    }
  }
}

static bool only_counts(const struct step_of_code *step, const struct step_facts *facts) {
  const struct isa_form *form = &isa_forms[step->instruction.op];
  static const char *const mnemonics[] = {"NOP",  "MAR",  "ADRK", "SBRK", "LAR", "SAR",  "LDP",
                                          "LACC", "LACL", "SACL", "SACH", "ADD", "ADDS", "SUB",
                                          "SUBS", "CMPR", "SETC", "CLRC", "RPT", "B",    "BCND",
                                          "BANZ", "RETC", "OR",   NULL};
  return g_strv_contains(mnemonics, form->mnemonic) && !facts->walks && !facts->data.is_anywhere &&
         !step->callees && !(step->instruction.shift && form->format != ISA_FORMAT_LONG_SHIFT);
}

/* A loop that does nothing but count: it adds no variable to another, and has no pointer. */
static bool is_timed(const struct context *context, const struct loop *loop) {
  unsigned stores = 0;
  bool counts = false;
  for (unsigned i = loop->first; i < loop->end; i++) {
    const struct block *block = context->routine->blocks->pdata[i];
    for (unsigned j = 0; j < block->step_count; j++) {
      const struct step_of_code *step = block->steps[j];
      enum isa_op op = step->instruction.op;
      if (!only_counts(step, &context->steps[step->index]) || op == ISA_ADD)
        return false;
      stores += (isa_forms[op].writes & ISA_RES_MEM) != 0;
      counts |= op == ISA_BANZ || op == ISA_CMPR || op == ISA_ADD_IMM || op == ISA_SUB_IMM;
    }
  }
  return counts && stores <= MAX_COUNTER_STORES && loop->exits->len;
}

static void hold_timed_step(struct placer *placer, const struct step_of_code *step,
                            const struct operand *operand) {
  item_hold_unless_pinned(item_of(placer, step->at.section),
                          "it has a delay, which would get shorter");
  for (unsigned i = 0; i <= MAX_OPERAND_SECTIONS; i++)
    item_hold_unless_pinned(i < MAX_OPERAND_SECTIONS ? item_of(placer, operand->sections[i])
                            : operand->is_on_stack   ? placer->stack
                                                     : NULL,
                            "a delay counts in it, and would get shorter");
}

static void hold_timed(struct placer *placer, const struct context *context) {
  const struct routine *routine = context->routine;
  if (code_is_runtime(routine->entry))
    return;
  FOR_EACH (struct loop, loop, routine->loops) {
    bool holds = is_timed(context, loop);
    FOR_EACH (struct step_of_code, step, routine->steps)
      if (holds && loop_holds(loop, step))
        hold_timed_step(placer, step, &context->steps[step->index].data);
  }
  FOR_EACH (struct step_of_code, step, routine->steps)
    if (step->instruction.op == ISA_NOP && context->steps[step->index].passes >= MIN_TIMED_PASSES)
      hold_timed_step(placer, step, &context->steps[step->index].data);
}

static void reserve_numbered(struct placer *placer) {
  const GArray *spans = numbered_spans(placer->values);
  for (guint i = 0; i < spans->len; i++) {
    struct span span = g_array_index(spans, struct span, i);
    for (unsigned word = span.start; word < span.end; word = (word | (ISA_WORD_BITS - 1)) + 1)
      rules_reserve_address(placer, word);
  }
}

void habits_respect(struct placer *placer) {
  reserve_numbered(placer);
  FOR_EACH (struct place_item, item, placer->items)
    if (g_hash_table_contains(placer->values->mispaged, item->section))
      rules_freeze_memory(placer, item);
  FOR_EACH (struct context, context, placer->values->contexts) {
    if (context->routine->entry.section == placer->link->boot_table)
      continue;
    FOR_EACH (struct step_of_code, step, context->routine->steps) {
      check_operands(placer, step, &context->steps[step->index]);
      check_edges(placer, step);
    }
    hold_timed(placer, context);
  }
}
