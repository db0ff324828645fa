/* All that the checker knows of calls, frames and the layout of data.
 *
 * It has to be told where a parameter or a local object lies, and what a function promises its
 * callers. None of that is trusted: each function is held to what its callers have counted on. */
#include "check.h"

#include "../passes.h"
#include "../place/place.h"

#include <string.h>

enum { SPARE_STACK_WORDS = 4096, TRIAL_STACK = 0x0900, TRIAL_RETURN = 0xFFF0 };
enum { NOWHERE_IN_FRAME = INT16_MIN };

static struct bits *reg(struct check *c, unsigned index) {
  return &c->state->registers[index];
}

static struct bits stack_pointer(struct check *c) {
  return *reg(c, CHIP_AR0 + STACK_POINTER);
}

static struct bits *stack_base(struct check *c) {
  return &g_array_index(c->regions, struct region, 0).base;
}

/* Data */

struct constant resolve_alias(struct constant constant) {
  while (constant.symbol && constant.symbol->parent && !constant.symbol->is_weak)
    constant =
        (struct constant){constant.symbol->parent, constant.value + constant.symbol->parent_offset};
  return constant;
}

/* A block lies within a page or starts one, and a long never lies across two. */
struct constant page_anchor(struct constant resolved) {
  const struct symbol *symbol = resolved.symbol;
  unsigned offset = symbol->block_offset + resolved.value;
  if (symbol->block && !symbol->is_weak && offset < symbol->block->size_words)
    return (struct constant){symbol->block->members->pdata[0], (int)offset & -ISA_PAGE_WORDS};
  bool is_long = symbol->is_scalar && symbol->size_words == 2;
  return (struct constant){resolved.symbol, is_long && resolved.value == 1 ? 0 : resolved.value};
}

/* Frames */

/* The words that a handler pushes first, in place of I$$SAVE. */
static int context_words(const struct check *c) {
  int words = 0;
  for (unsigned pc = 1;
       c->fn->is_handler && line_at(c, 0)->instruction.op == ISA_MAR && pc < c->code->len; pc++) {
    const struct isa_instruction *instruction = &line_at(c, pc)->instruction;
    if (instruction->indirect && instruction->update != ISA_UPDATE_INCREMENT)
      break;
    words += instruction->indirect;
  }
  return words;
}

struct bits frame_address(struct check *c, const struct variable *object) {
  const struct function *fn = c->fn;
  if (!object->is_argument && !object->is_in_frame) /* no instruction has a use for its address */
    return term_plus(*stack_base(c), NOWHERE_IN_FRAME);
  int saved = fn->has_fixed_frame && !fn->is_handler && !fn->is_reset ? 2 : 0; /* below AR0 */
  return term_plus(*stack_base(c), context_words(c) + saved + frame_offset(fn, object));
}

/* ACC with a word or long in it. */
static struct bits in_form(struct check *c, struct bits value, enum form form) {
  return is_poison(c, value) ? value
         : form == FORM_SEXT ? bits_sext(algebra_of(c), value)
         : form == FORM_ZEXT ? bits_zext(algebra_of(c), value)
                             : value;
}

static void expect_accumulator(struct check *c, struct bits value, enum form form,
                               const char *what) {
  expect(c, *reg(c, CHIP_ACC), in_form(c, value, form), form == FORM_LOW ? WORD_BITS : LONG_BITS,
         what);
}

/* Of a parameter that is passed in memory. `stack` is AR1 at the call. */
static struct bits parameter_address(struct check *c, const struct function *callee,
                                     const struct variable *parameter, struct bits stack) {
  if (!parameter->is_static)
    return term_plus(stack, parameter->position);
  return address_of(c, (struct constant){callee->static_frame,
                                         (int)callee->argument_words + parameter->position});
}

static struct bits value_at(struct check *c, struct bits address, unsigned words) {
  struct bits low = code_reads(c, address);
  return term_force(
      &c->terms,
      words == 1 ? low : bits_pair(algebra_of(c), low, code_reads(c, term_plus(address, 1))));
}

struct bits parameter_value(struct check *c, const struct step *step) {
  const struct variable *parameter = step->variable;
  struct bits value = unknown_bits(c, step->words * WORD_BITS);
  if (parameter == c->fn->in_accumulator && c->fn->accumulator_form == FORM_LOW)
    *reg(c, CHIP_ACC) = bits_pair(algebra_of(c), value, unknown_bits(c, WORD_BITS));
  else if (parameter == c->fn->in_accumulator)
    *reg(c, CHIP_ACC) = in_form(c, value, c->fn->accumulator_form);
  else if (parameter->reg != NO_REGISTER)
    value = *reg(c, CHIP_AR0 + parameter->reg);
  else if (parameter->is_argument) {
    struct bits address = parameter_address(c, c->fn, parameter, *stack_base(c));
    add_cells(c, address, step->words);
    value = value_at(c, address, step->words);
  }
  return value;
}

static void add_static_frame(struct check *c, const struct function *fn) {
  struct symbol *area =
      fn && fn->static_frame ? resolve_alias((struct constant){fn->static_frame, 0}).symbol : NULL;
  if (area)
    add_region(c, address_of(c, (struct constant){area, 0}), 0, (int)area->size_words);
}

static void lay_out_frame(struct check *c, struct bits stack) {
  const struct function *fn = c->fn;
  int end = MIN((int)fn->local_words + SPARE_STACK_WORDS, INT16_MAX);
  add_region(c, stack, fn->static_frame && fn->is_private ? 0 : -(int)fn->argument_words, end);
  c->next_address[0] = TRIAL_STACK + end;
  c->next_address[1] = TRIAL_STACK;
  add_static_frame(c, fn);
  FOR_EACH (struct symbol, object, fn->static_objects)
    add_object(c, address_of(c, (struct constant){object, 0}), object->size_words);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct step, step, c->source->steps) {
    if (step->op == OP_FRAME && g_hash_table_add(seen, step->variable))
      add_object(c, frame_address(c, step->variable), step->variable->words);
    if (step->op == OP_CALL)
      add_static_frame(c, known_function(step->arguments[0]->symbol));
  }
}

/* Entry and exit */

static void forget(struct check *c, unsigned index) {
  *reg(c, index) = unknown_bits(c, chip_register_bits(index));
}

static void set_c_modes(struct check *c) {
  *reg(c, CHIP_ARP) = bits_number(STACK_POINTER);
  *reg(c, CHIP_OVM) = *reg(c, CHIP_PM) = bits_number(0);
}

static void expect_c_modes(struct check *c) {
  expect(c, *reg(c, CHIP_ARP), bits_number(STACK_POINTER), WORD_BITS, "ARP at a call or return");
  expect(c, *reg(c, CHIP_OVM), bits_number(0), WORD_BITS, "OVM at a call or return");
  expect(c, *reg(c, CHIP_PM), bits_number(0), WORD_BITS, "PM at a call or return");
}

static const enum chip_register mode_registers[MODE_COUNT] = {CHIP_DP, CHIP_SXM, CHIP_OVM};

static struct bits mode_value(struct check *c, enum mode mode, int64_t value) {
  return mode == MODE_DP ? page_of_address(c, page_address(c->fn->module, value))
                         : bits_number(value);
}

void enter_function(struct check *c) {
  const struct function *fn = c->fn;
  for (unsigned i = 0; i < CHIP_REGISTERS; i++)
    forget(c, i);
  if (c->effort == EFFORT_TRIAL) {
    *reg(c, CHIP_AR0 + STACK_POINTER) = bits_number(TRIAL_STACK);
    *reg(c, CHIP_STACK) = bits_number(TRIAL_RETURN);
    *reg(c, CHIP_STACK + 1) = bits_number(TRIAL_RETURN + 1);
  }
  for (unsigned i = 2; i < ISA_STACK_LEVELS; i++)
    *reg(c, CHIP_STACK + i) = *reg(c, CHIP_STACK + 1);
  if (fn->is_reset) {
    c->next_address[1] = TRIAL_STACK;
    lay_out_frame(c, fn->module->stack ? address_of(c, (struct constant){fn->module->stack, 0})
                                       : stack_pointer(c));
    forget(c, CHIP_AR0 + STACK_POINTER);
  } else {
    lay_out_frame(c, stack_pointer(c));
  }
  if (!fn->is_handler && !fn->is_reset)
    set_c_modes(c);
  for (enum mode mode = 0; mode < MODE_COUNT; mode++) {
    if (fn->entry_modes[mode] != MODE_UNKNOWN)
      *reg(c, mode_registers[mode]) = mode_value(c, mode, fn->entry_modes[mode]);
  }
  memcpy(c->entry, c->state->registers, sizeof c->entry);
}

static void expect_kept(struct check *c, unsigned index) {
  if (!terms_identical(*reg(c, index), c->entry[index]))
    expect(c, *reg(c, index), c->entry[index], MAX(chip_register_bits(index), WORD_BITS),
           arena_printf(c->arena, "%s on return", chip_register_name(index)));
}

static void expect_effects(struct check *c, struct call_effects promised) {
  if (promised.keeps_multiplier) {
    expect_kept(c, CHIP_P);
    expect_kept(c, CHIP_T);
  }
  for (unsigned i = 0; i < ISA_AR_COUNT; i++) {
    if (!(promised.clobbered_registers >> i & 1))
      expect_kept(c, CHIP_AR0 + i);
  }
  for (enum mode mode = 0; mode < MODE_COUNT; mode++) {
    if (promised.modes[mode] == MODE_KEPT)
      expect_kept(c, mode_registers[mode]);
    else if (promised.modes[mode] != MODE_UNKNOWN)
      expect(c, *reg(c, mode_registers[mode]), mode_value(c, mode, promised.modes[mode]), WORD_BITS,
             "a mode on return");
  }
}

static void expect_context(struct check *c) {
  for (unsigned i = 0; i < CHIP_REGISTERS; i++) {
    if ((i < CHIP_STACK || i >= CHIP_ACC) && i != CHIP_ARB && i != CHIP_INTM)
      expect_kept(c, i);
  }
  expect(c, *reg(c, CHIP_INTM), bits_number(0), WORD_BITS, "INTM on return");
}

void leave_function(struct check *c, struct bits return_address) {
  const struct effect *event = take_event(c, OP_RETURN, "returns");
  c->has_returned = true;
  if (!event || c->fn->is_reset)
    return;
  expect(c, return_address, c->entry[CHIP_STACK], WORD_BITS, "the return address");
  if (c->fn->is_handler)
    return expect_context(c);
  if (event->step->argument_count)
    expect_accumulator(c, event->arguments[0], event->step->value, "the result");
  expect_c_modes(c);
  expect_effects(c, effects_of_call(c->fn->symbol));
  if (!c->fn->is_private && !c->fn->is_outermost)
    expect_effects(c, effects_of_call(NULL));
}

bool ends_handler(const struct check *c, unsigned pc) {
  return c->fn->is_handler && line_at(c, pc)->instruction.op == ISA_CLRC_INTM &&
         line_at(c, pc + 1)->instruction.op == ISA_RET;
}

/* Calls */

static void suffer(struct check *c, struct call_effects effects) {
  static const enum chip_register scratch[] = {CHIP_ACC, CHIP_C, CHIP_TC, CHIP_OV};
  if (!effects.keeps_multiplier) {
    forget(c, CHIP_P);
    forget(c, CHIP_T);
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(scratch); i++)
    forget(c, scratch[i]);
  for (unsigned i = 0; i < ISA_AR_COUNT; i++) {
    if ((effects.clobbered_registers & ~c->source->reserved_registers) >> i & 1)
      forget(c, CHIP_AR0 + i);
  }
  for (enum mode mode = 0; mode < MODE_COUNT; mode++) {
    if (effects.modes[mode] == MODE_UNKNOWN)
      forget(c, mode_registers[mode]);
    else if (effects.modes[mode] != MODE_KEPT)
      *reg(c, mode_registers[mode]) = mode_value(c, mode, effects.modes[mode]);
  }
  unsigned levels = effects.hardware_levels,
           promised = effects_of_call(c->fn->symbol).hardware_levels;
  for (unsigned i = 0; i < ISA_STACK_LEVELS; i++) {
    if (promised < UNBOUNDED_LEVELS &&
        levels + terms_identical(*reg(c, CHIP_STACK + i), c->entry[CHIP_STACK]) > promised)
      STOP(c, DIFFERS, "calls go deeper on the hardware stack than callers are told");
    if (i + levels >= ISA_STACK_LEVELS)
      *reg(c, CHIP_STACK + i) = c->entry[CHIP_STACK + 1];
  }
  forget_cells(c, stack_pointer(c), ISA_SPACE_WORDS);
  forget_cells_in_objects(c);
}

void run_unseen_assembly(struct check *c) {
  expect_c_modes(c);
  struct call_effects effects = effects_of_call(NULL);
  effects.hardware_levels = 0;
  suffer(c, effects);
  forget(c, CHIP_ARP);
}

/* It takes one operand in ACC, and removes the other from the stack. */
static void call_helper(struct check *c, const struct step *helper) {
  unsigned words = helper->argument_count > 1 ? helper->arguments[1]->words : 0;
  struct bits below = term_plus(stack_pointer(c), -(int)words);
  struct bits result =
      helper_result(c, helper, *reg(c, CHIP_ACC), words ? value_at(c, below, words) : below);
  *reg(c, CHIP_AR0 + STACK_POINTER) = below;
  suffer(c, (struct call_effects){0, HELPER_LEVELS, {MODE_KEPT, MODE_UNKNOWN, 0}, false});
  *reg(c, CHIP_ACC) = result;
}

/* (to, from, words), with which a large struct is pushed. */
static void call_move(struct check *c, const struct symbol *symbol) {
  struct bits top = stack_pointer(c), to = code_reads(c, term_plus(top, -1)),
              from = code_reads(c, term_plus(top, -2));
  struct bits words = term_word(&c->terms, code_reads(c, term_plus(top, -3)));
  for (int i = 0; !words.node && i < words.number && !c->is_stopped; i++)
    code_writes(c, term_plus(to, i), code_reads(c, term_plus(from, i)));
  forget_cells(c, term_plus(top, -3), ISA_SPACE_WORDS);
  suffer(c, effects_of_call(symbol));
}

static void expect_private_argument(struct check *c, const struct function *callee,
                                    const struct variable *parameter, struct bits value) {
  if (parameter == callee->in_accumulator)
    expect_accumulator(c, value, callee->accumulator_form, "an argument");
  else if (parameter->reg != NO_REGISTER)
    expect(c, *reg(c, CHIP_AR0 + parameter->reg), value, WORD_BITS, "an argument");
  else if (parameter->is_argument)
    expect(c,
           value_at(c, parameter_address(c, callee, parameter, stack_pointer(c)), parameter->words),
           value, parameter->words * WORD_BITS, "an argument");
}

/* Returns the number of words that they take on the stack. */
static int expect_arguments(struct check *c, const struct effect *call,
                            const struct function *callee) {
  const struct bits *wanted = call->arguments + 1;
  if (callee && callee->is_private) {
    FOR_EACH (struct variable, parameter, callee->parameters)
      expect_private_argument(c, callee, parameter, wanted[parameter_index]);
    return callee->static_frame ? 0 : (int)callee->argument_words;
  }
  int pushed = 0;
  for (unsigned i = 1; i < call->step->argument_count; i++) {
    const struct step *argument = call->step->arguments[i];
    int parts = argument->op == OP_STRUCT ? (int)argument->value : 1,
        words = argument->op == OP_STRUCT ? 1 : argument->words;
    pushed += parts * words;
    for (int part = 0; part < parts; part++)
      expect(c, value_at(c, term_plus(stack_pointer(c), part - pushed), words), *wanted++,
             words * WORD_BITS, "an argument");
  }
  return pushed;
}

/* The static frames of all that a call may reach are overwritten. */
static void forget_frames(struct check *c, const struct function *fn, GHashTable *seen) {
  if (!fn || !fn->source || !g_hash_table_add(seen, (gpointer)fn))
    return;
  if (fn->static_frame && fn != c->fn) {
    struct constant own = resolve_alias((struct constant){c->fn->static_frame, 0}),
                    other = resolve_alias((struct constant){fn->static_frame, 0});
    if (own.symbol == other.symbol && own.value < other.value + (int)fn->static_frame->size_words &&
        other.value < own.value + (int)c->fn->static_frame->size_words)
      STOP(c, DIFFERS, "the frame overlaps that of %s", fn->symbol->name);
    if (fn->static_frame->size_words)
      forget_cells(c, address_of(c, other), (int)fn->static_frame->size_words);
  }
  FOR_EACH (struct function, callee, fn->callees)
    forget_frames(c, callee, seen);
}

static void call_source_function(struct check *c, struct bits target, bool is_jump) {
  const struct effect *call = take_event(c, OP_CALL, "makes a call");
  if (!call)
    return;
  const struct step *named = call->step->arguments[0];
  const struct symbol *symbol = named->op == OP_SYMBOL && !named->value ? named->symbol : NULL;
  const struct function *callee = known_function(symbol);
  if (symbol && !are_same(c, target, call->arguments[0], WORD_BITS))
    STOP(c, DIFFERS, "the code calls something else in place of %s", symbol->name);
  expect(c, target, call->arguments[0], WORD_BITS, "the function that is called");
  if (!is_jump && has_object_from(c, stack_pointer(c)))
    note_doubt(c, CANNOT_TELL, "a local variable lies above the stack pointer at a call");
  for (enum mode mode = 0; callee && mode < MODE_COUNT; mode++) {
    if (callee->entry_modes[mode] != MODE_UNKNOWN)
      expect(c, *reg(c, mode_registers[mode]), mode_value(c, mode, callee->entry_modes[mode]),
             WORD_BITS, "a mode at a call");
  }
  forget_cells(c, term_plus(stack_pointer(c), -expect_arguments(c, call, callee)), ISA_SPACE_WORDS);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  forget_frames(c, c->regions->len > 1 ? callee : NULL, seen);
  suffer(c, effects_of_call(symbol));
  if (c->fn->module->is_legacy && !callee && !is_jump)
    forget(c, CHIP_ARP);
  unsigned form = callee && callee->result_form                       ? callee->result_form
                  : call->step->value & CALL_EXTENDS_ALIKE && is_jump ? c->fn->result_form
                                                                      : FORM_LOW;
  if (call->step->words == 2 || (call->step->words && (form == FORM_SEXT || form == FORM_ZEXT)))
    *reg(c, CHIP_ACC) = in_form(c, call->value, call->step->words == 2 ? FORM_LONG : form);
  else if (call->step->words)
    *reg(c, CHIP_ACC) = bits_pair(algebra_of(c), call->value, *reg(c, CHIP_ACC));
}

/* I$$SAVE and I$$REST keep all that the interrupted code had, and so does this. */
static bool call_context_routine(struct check *c, const char *name) {
  if (!strcmp(name, "I$$SAVE") && !c->state->has_saved_context && c->state->pc == 0) {
    c->state->has_saved_context = true;
    set_c_modes(c);
  } else if (!strcmp(name, "I$$REST") && c->state->has_saved_context) {
    expect(c, *reg(c, CHIP_ARP), bits_number(STACK_POINTER), WORD_BITS, "ARP on return");
    expect_kept(c, CHIP_AR0 + STACK_POINTER);
    take_event(c, OP_RETURN, "returns");
    c->has_returned = true;
  } else {
    return false;
  }
  return true;
}

void call_function(struct check *c, const struct line *line, struct bits target, bool is_jump) {
  const struct symbol *symbol = line->instruction.op == ISA_CALA ? NULL : line->constant.symbol;
  if (symbol && c->fn->is_handler && call_context_routine(c, symbol->name))
    return;
  expect_c_modes(c);
  const struct step *helper = g_hash_table_lookup(c->helpers, symbol);
  if (helper)
    return call_helper(c, helper);
  const struct effect *next = next_event(c, OP_CALL);
  if (symbol && !(next && next->step->arguments[0]->symbol == symbol) &&
      !strcmp(symbol->name, "___c2xx_move"))
    call_move(c, symbol);
  else
    call_source_function(c, target, is_jump);
}
