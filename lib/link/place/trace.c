/* Finding the code in the program, and how often each instruction runs in one call.
 *
 * From each known entry point, branches are followed within the section, and a call or a jump out
 * of it starts another routine. This works alike on compiled code, assembly and TI's objects. Loops
 * get their trip counts from BANZ counters. */
#include "tracing.h"

#include "c2xx/flow.h"
#include "sections.h"
#include "symbols.h"

/* A loop without an exit that is this short waits for a reset or a debugger. */
enum { MAX_HALT_WORDS = 4 };

struct tracer {
  struct placer *placer;
  struct routine *routine;
  struct place_item *item;
  GHashTable *numbers; /* of the steps, plus one, by offset */
  GArray *states;      /* of struct registers, by step */
  GArray *edges;       /* pairs of step numbers */
};

static struct routine *routine_at(struct placer *placer, struct place_item *item,
                                  int offset_words) {
  if (!item || !item->in_program || offset_words < 0 || offset_words >= (int)item->size_words ||
      !item->section->words || item->section == placer->link->boot_table)
    return NULL;
  FOR_EACH (struct routine, routine, item->routines)
    if (routine->offset_words == (unsigned)offset_words)
      return routine;
  struct routine *routine = ARENA_NEW(placer->arena, struct routine);
  *routine = (struct routine){.index = placer->routines->len,
                              .item = item,
                              .offset_words = offset_words,
                              .steps = arena_array(placer->arena, sizeof(struct traced))};
  g_ptr_array_add(item->routines, routine);
  g_ptr_array_add(placer->routines, routine);
  item->kind = ITEM_CODE;
  return routine;
}

static struct traced *step_at(const struct tracer *tracer, unsigned number) {
  return &g_array_index(tracer->routine->steps, struct traced, number);
}

/* The number of the step at the offset. A new one starts with `registers`. */
static unsigned reach(struct tracer *tracer, unsigned offset_words, struct registers registers) {
  gpointer key = GUINT_TO_POINTER(offset_words);
  if (!g_hash_table_contains(tracer->numbers, key)) {
    struct traced step = {.offset_words = offset_words, .op = ISA_NOP};
    g_array_append_val(tracer->routine->steps, step);
    g_array_append_val(tracer->states, registers);
    g_hash_table_insert(tracer->numbers, key, GUINT_TO_POINTER(tracer->states->len));
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(tracer->numbers, key)) - 1;
}

/* Assembly may run on into the next section, which must then remain the next. */
static void hold_neighbours(struct tracer *tracer) {
  static const char reason[] = "assembly runs on from one section into the next";
  if (notes_exist(tracer->item->section->object))
    return;
  item_hold(tracer->item, reason);
  if (tracer->item->index + 1 < tracer->placer->items->len)
    item_hold(tracer->placer->items->pdata[tracer->item->index + 1], reason);
}

static void add_edge(struct tracer *tracer, unsigned from, unsigned offset_words,
                     struct registers registers) {
  if (offset_words >= tracer->item->size_words) {
    if (step_at(tracer, from)->op != ISA_CALL)
      hold_neighbours(tracer);
    return;
  }
  unsigned edge[2] = {from, reach(tracer, offset_words, registers)};
  g_array_append_vals(tracer->edges, edge, 2);
}

static void add_cases_from(struct tracer *tracer, unsigned from, const struct place_item *table,
                           struct registers registers) {
  for (unsigned offset = 0; offset < table->size_words; offset++)
    if (item_target(tracer->placer, table, offset) == tracer->item)
      add_edge(tracer, from, table->relocation_at[offset]->addend, registers);
}

/* BACC goes to any label of a jump table that the section refers to. */
static void add_cases(struct tracer *tracer, unsigned from, struct registers registers) {
  for (unsigned offset = step_at(tracer, from)->offset_words; offset-- > 0;) {
    const struct place_item *table = item_target(tracer->placer, tracer->item, offset);
    if (table && coff_section_name_matches(table->section->name, ".switch")) {
      add_cases_from(tracer, from, table, registers);
      return;
    }
  }
}

static void add_target(struct tracer *tracer, unsigned number, struct registers registers) {
  struct traced *step = step_at(tracer, number);
  unsigned word = step->offset_words + 1;
  struct place_item *target = item_target(tracer->placer, tracer->item, word);
  if (!target)
    return;
  int offset_words = tracer->item->relocation_at[word]->addend;
  tracer->item->is_jump_target_word[word] = true;
  if (target == tracer->item && step->op != ISA_CALL && step->op != ISA_CC)
    add_edge(tracer, number, offset_words, registers);
  else
    step->callee = routine_at(tracer->placer, target, offset_words);
}

static void trace_step(struct tracer *tracer, unsigned number) {
  struct traced *step = step_at(tracer, number);
  struct registers registers = g_array_index(tracer->states, struct registers, number);
  struct isa_instruction instruction;
  unsigned length = item_decode(tracer->item, step->offset_words, &instruction);
  unsigned next = step->offset_words + length;
  if (!length)
    return;
  enum isa_op op = step->op = instruction.op;
  bool is_certain = op != ISA_BANZ && instruction.condition == ISA_COND_ALWAYS;
  tracer->placer->has_op[op] = true;
  if (isa_forms[op].writes & ISA_RES_PC)
    step->taken_share = is_certain ? 1 : 0.5;
  registers_step(tracer->placer, tracer->item, &registers, &instruction, step);
  if (!is_certain ||
      !(op == ISA_B || op == ISA_BCND || op == ISA_BACC || op == ISA_RET || op == ISA_RETC))
    add_edge(tracer, number, next, registers);
  if (isa_forms[op].timing == ISA_TIMING_BRANCH)
    add_target(tracer, number, registers);
  if (op == ISA_BACC)
    add_cases(tracer, number, registers);
}

static void find_trips(const struct tracer *tracer, struct flow *flow, unsigned from, unsigned to) {
  const struct registers *registers = &g_array_index(tracer->states, struct registers, from);
  struct value counter = registers->ar[registers->arp];
  struct traced *step = step_at(tracer, from);
  struct flow_node *header = &flow->nodes[to];
  if (header->order > flow->nodes[from].order)
    return;
  if (step->op == ISA_BANZ && counter.kind == VALUE_NUMBER)
    header->trips = (uint16_t)counter.number + 1;
  if (!header->exit_count &&
      step->offset_words - step_at(tracer, to)->offset_words < MAX_HALT_WORDS)
    header->trips = 1;
  if (step->taken_share == 0.5)
    step->taken_share = 1 - 1 / header->trips;
}

static void find_frequencies(const struct tracer *tracer) {
  const unsigned *edges = (const unsigned *)tracer->edges->data;
  struct flow *flow = flow_new(tracer->states->len);
  for (unsigned i = 0; i < tracer->edges->len; i += 2)
    flow_add_edge(flow, edges[i], edges[i + 1]);
  flow_find_loops(flow);
  for (unsigned i = 0; i < tracer->edges->len; i += 2)
    find_trips(tracer, flow, edges[i], edges[i + 1]);
  flow_find_frequencies(flow);
  for (unsigned i = 0; i < flow->node_count; i++)
    step_at(tracer, i)->frequency = flow->nodes[i].frequency;
  flow_free(flow);
}

static void trace_routine(struct placer *placer, struct routine *routine) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) states = g_array_new(false, false, sizeof(struct registers));
  g_autoptr(GArray) edges = g_array_new(false, false, sizeof(unsigned));
  struct tracer tracer = {placer, routine, routine->item, numbers, states, edges};
  reach(&tracer, routine->offset_words, registers_at_entry());
  for (unsigned number = 0; number < states->len; number++)
    trace_step(&tracer, number);
  find_frequencies(&tracer);
}

static void trace_new_routines(struct placer *placer) {
  FOR_EACH (struct routine, routine, placer->routines)
    if (!routine->steps->len)
      trace_routine(placer, routine);
}

/* Whether the words from the offset on are instructions, up to a call, a return or a jump. */
static bool looks_like_code(const struct place_item *item, unsigned offset_words) {
  struct isa_instruction instruction;
  for (unsigned length; (length = item_decode(item, offset_words, &instruction));
       offset_words += length) {
    const struct relocation *first = item->relocation_at[offset_words];
    if (first && first->type == COFF_RELWORD)
      return false;
    if (isa_forms[instruction.op].timing == ISA_TIMING_BRANCH)
      return item->relocation_at[offset_words + 1] != NULL;
    if (instruction.op == ISA_RET)
      return true;
  }
  return false;
}

/* A branch that nothing is seen to lead to is taken for an interrupt vector. */
static void find_vectors(struct placer *placer, struct place_item *item) {
  struct isa_instruction instruction;
  for (unsigned offset = 0; offset + 1 < item->size_words; offset++)
    if (item_target(placer, item, offset + 1) && !item->is_jump_target_word[offset + 1] &&
        !item->relocation_at[offset] && item_decode(item, offset, &instruction) &&
        instruction.op == ISA_B && !section_is(item->section, ".text") &&
        !section_is(item->section, ".cinit"))
      routine_at(placer, item, (int)offset)->is_vector = true;
}

/* `from` is NULL for an initializer or a command file. */
static void take_address(struct placer *placer, const struct place_item *from,
                         struct place_item *target, int offset_words) {
  bool is_own_label =
      from && (from == target || coff_section_name_matches(from->section->name, ".switch"));
  if (!target || (target->notes && offset_words && is_own_label))
    return;
  bool is_code = target->notes ? offset_words == 0
                               : !notes_exist(target->section->object) && target->in_program &&
                                     !is_own_label && looks_like_code(target, offset_words);
  struct routine *routine = is_code ? routine_at(placer, target, offset_words) : NULL;
  if (routine)
    routine->is_address_taken = true;
  target->is_address_taken |= target->kind == ITEM_CODE || !from || from->kind != ITEM_CODE;
}

static void find_addresses(struct placer *placer, const struct place_item *item) {
  if (item->section->object == placer->link->own_object || section_is(item->section, ".cinit"))
    return;
  for (unsigned offset = 0; offset < item->size_words; offset++)
    if (item_target(placer, item, offset) && !item->is_jump_target_word[offset])
      take_address(placer, item, item_target(placer, item, offset),
                   item->relocation_at[offset]->addend);
}

/* The second word of a record says where it goes; that address does not escape. */
static void find_initializers(struct placer *placer, const struct input_section *cinit) {
  g_autofree bool *is_destination = g_new0(bool, cinit->size_words + 1);
  for (unsigned record = 0; record < cinit->size_words; record += cinit->words[record] + 2)
    is_destination[record + 1] = true;
  for (unsigned i = 0; i < cinit->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(cinit, i);
    struct place_item *target = item_of(placer, relocation->section);
    if (!is_destination[relocation->offset_words])
      take_address(placer, NULL, target, relocation->addend);
    else if (target)
      target->initialized_words += cinit->words[relocation->offset_words - 1];
  }
}

static void find_named_addresses(struct placer *placer, const struct expression *expression) {
  if (!expression)
    return;
  const struct symbol *symbol =
      expression->kind == EXPRESSION_SYMBOL ? symbol_find(placer->link, expression->name) : NULL;
  if (symbol)
    take_address(placer, NULL, item_of(placer, symbol->section), symbol->value);
  find_named_addresses(placer, expression->left);
  find_named_addresses(placer, expression->right);
}

static void find_addresses_in_commands(struct placer *placer) {
  FOR_EACH (struct assignment, assignment, placer->link->script->assignments)
    find_named_addresses(placer, assignment->value);
  FOR_EACH (struct segment, segment, placer->link->segments)
    FOR_EACH (struct step, step, segment->output->rule->steps)
      find_named_addresses(placer, step->assignment ? step->assignment->value : NULL);
}

void trace_program(struct placer *placer) {
  const struct symbol *entry = placer->link->entry;
  placer->routines = arena_ptr_array(placer->arena);
  if (entry)
    routine_at(placer, item_of(placer, entry->section), entry->value);
  FOR_EACH (struct place_item, item, placer->items)
    if (item->notes)
      routine_at(placer, item, 0);
  trace_new_routines(placer);
  FOR_EACH (struct place_item, item, placer->items)
    if (item->in_program && !notes_exist(item->section->object))
      find_vectors(placer, item);
  trace_new_routines(placer);
  FOR_EACH (struct place_item, item, placer->items)
    find_addresses(placer, item);
  FOR_EACH (struct input_section, cinit, placer->link->cinit_sources)
    find_initializers(placer, cinit);
  find_addresses_in_commands(placer);
  trace_new_routines(placer);
}
