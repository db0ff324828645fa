/* The passes, in the order in which codegen.c runs them. Each file says what its pass does. */
#ifndef CODEGEN_PASSES_H
#define CODEGEN_PASSES_H

#include "insn.h"

/* import/ */
void import_module(struct module *module, LLVMModuleRef source);

/* ssa/ */
void tidy_graph(struct function *fn);
void simplify(struct function *fn);
void gather_histories(struct module *module);
void tabulate_switches(struct function *fn);
void narrow(struct function *fn);
void lower_block_operations(struct function *fn);
void lower_arithmetic(struct function *fn);
void lower_selects(struct function *fn);
void thread_jumps(struct function *fn);
void lower_switches(struct function *fn);
void lower_conditions(struct function *fn);
void unscale_comparisons(struct function *fn);
void reuse_differences(struct function *fn);

/* loop/ */
void optimize_loops(struct function *fn);
void use_variable_strides(struct function *fn);

/* shape/ */
void choose_result_forms(struct module *module);
void hoist_to_operands(struct function *fn);
void end_old_values(struct function *fn);
void shape_operands(struct function *fn);
void share_neighbour_sums(struct function *fn);
void share_far_offsets(struct function *fn);
void share_bases(struct function *fn);
void unshare_values(struct function *fn);
void delay_steps(struct function *fn);
void order_sums(struct function *fn);
void lower_calls(struct function *fn);
void cut_blocks(struct function *fn);

/* select/ */
void select_instructions(struct function *fn);

/* frame/ */
void build_frame(struct function *fn);

/* place/ */
void lay_out_static_frames(struct module *module);
void lay_out_pages(struct module *module);
void drop_idle_copies(struct function *fn);
void drop_copies_in_place(struct function *fn);
void combine_instructions(struct function *fn);
void speculate_arms(struct function *fn);
void place_steps(struct function *fn);
void gather_wishes(struct module *module);
void place_modes(struct function *fn);
void find_stored_constants(struct function *fn);
void pool_constants(struct module *module);
void use_known_accumulator(struct function *fn);
void place_register_pointer(struct function *fn);

/* finish/ */
void merge_tails(struct function *fn);
void repeat_short_loops(struct function *fn);
void lay_out_blocks(struct function *fn);
void shorten_jumps(struct function *fn);
void lighten_handlers(struct module *module);
void outline(struct module *module);
void write_module(struct module *module, GString *out);

/* The most passes that one RPT may make. */
static inline unsigned max_repeat(const struct function *fn) {
  return fn->module->options->max_repeat;
}

static inline bool only_returns(const struct block *block) {
  return block->first && block->first->op == ISA_RET;
}

/* As code_cost(), with the jump that a block needs once it is not empty, or more than a return. */
static inline double cost_of_adding(const struct function *fn, const struct block *block,
                                    double words, double cycles) {
  bool is_bare_return =
      only_returns(block) && block->predecessors->len &&
      (block->predecessors->len > 1 || predecessor(block, 0)->successors->len > 1);
  return code_cost(fn, block, words + 2 * is_bare_return, cycles + 2 * is_bare_return) +
         (block->first ? 0 : cost_of_jump(fn, block));
}

/* shape/calls.c */
/* The callee of a CALL, if it is private. */
struct function *private_callee(struct node *call);
/* Whether RPT pushes the words of a PASS_STRUCT; else the runtime copies them. */
bool repeats_struct(const struct function *fn, struct node *pass);
unsigned registers_clobbered_by(const struct function *fn, struct node *node);

/* frame/stride.c: 0 if none is worth AR0. */
int choose_stride(const struct function *fn);

/* frame/frame.c: from AR0 in TI's frame, else from AR1 on entry. */
int frame_offset(const struct function *fn, const struct variable *variable);

/* ssa/lower_blocks.c: whether `words` passes are few enough runs of RPT to beat a loop. */
bool is_worth_repeating(const struct function *fn, unsigned words);
/* Whether a FILL or MOVE of so many words is better than a call of memset or memcpy. */
bool beats_library(const struct function *fn, enum op op, struct node *to, struct node *from,
                   unsigned words);

/* ssa/lower_division.c: the value of a DIV, UDIV, REM or UREM. */
struct node *lower_division(struct builder *b, struct node *node);
void survey_divisions(struct module *module);

/* ssa/differences.c: whether one or two instructions can add it to ACC, and that again later. */
bool is_operand(struct node *node);

/* ssa/lower_selects.c: moves the computation of `node` from the end of `from` to the start of `to`,
 * right behind it, as far as nothing else needs it. */
void sink_value(struct function *fn, struct node *node, struct block *from, struct block *to);

#endif
