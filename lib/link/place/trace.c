/* The flow graph as placement needs it: which items are code, how often each instruction runs in
 * one call, and which items it accesses. Loops get their trip counts from BANZ counters. */
#include "tracing.h"

#include "c2xx/flow.h"
#include "sections.h"
#include "symbols.h"

/* A loop without an exit that is this short waits for a reset or a debugger. */
enum { MAX_HALT_WORDS = 4, USUAL_PASSES = 12, MAX_SHORT_STEPS = 16, NO_END = 1 << 20 };

static const double error_frequency = 0.01, unlikely = 0.1; /* beside an ordinary way */

static struct traced *step_at(const struct traced_routine *routine, unsigned number) {
  return &g_array_index(routine->steps, struct traced, number);
}

static struct traced_routine *traced_of(const struct placer *placer,
                                        const struct routine *routine) {
  return placer->traced[routine->index];
}

/* The first item that the operand is seen to lie in. Returns whether it may lie anywhere. */
static bool find_item(const struct placer *placer, const struct operand *operand,
                      struct place_item **item) {
  *item = operand->is_on_stack ? placer->stack : item_of(placer, operand->sections[0]);
  return !*item && operand->is_anywhere;
}

/* Those of the pointer's type, if there are any. */
static GPtrArray *likely_targets(const struct placer *placer, const struct step_of_code *step) {
  GPtrArray *all = arena_ptr_array(placer->arena), *typed = arena_ptr_array(placer->arena);
  FOR_EACH (struct routine, callee, step->callees) {
    struct traced_routine *traced = traced_of(placer, callee);
    if (!traced || traced->is_task)
      continue;
    g_ptr_array_add(all, traced);
    if (!pointer_has_other_type(placer->graph, step, callee))
      g_ptr_array_add(typed, traced);
  }
  return typed->len ? typed : all;
}

static struct traced trace_step(const struct placer *placer, const struct step_of_code *step,
                                const struct step_facts *facts) {
  enum isa_op op = step->instruction.op;
  struct traced traced = {item_of(placer, step->at.section), step->at.offset_words, .op = op};
  if (isa_forms[op].writes & ISA_RES_PC)
    traced.taken_share = op != ISA_BANZ && !step->instruction.condition ? 1 : 0.5;
  else
    traced.passes = facts->passes;
  traced.is_data_unknown = find_item(placer, &facts->data, &traced.data);
  if (isa_forms[op].timing == ISA_TIMING_TRANSFER || isa_forms[op].timing == ISA_TIMING_MAC)
    traced.is_other_unknown = find_item(placer, &facts->other, &traced.other);
  if (step->callees && step->callees->len == 1 && !step->calls_through_pointer)
    traced.callee = traced_of(placer, step->callees->pdata[0]);
  if (step->calls_through_pointer)
    traced.targets = likely_targets(placer, step);
  return traced;
}

static void find_trips(struct traced_routine *routine, struct flow *flow, const struct edge *edge,
                       const struct step_facts *facts) {
  struct traced *step = step_at(routine, edge->from->index);
  struct flow_node *header = &flow->nodes[edge->to->index];
  if (header->order > flow->nodes[edge->from->index].order)
    return;
  if (step->op == ISA_BANZ && facts->passes)
    header->trips = facts->passes;
  if (!header->exit_count && step->offset_words - edge->to->at.offset_words < MAX_HALT_WORDS)
    header->trips = 1;
  if (step->taken_share == 0.5)
    step->taken_share = 1 - 1 / header->trips;
}

static bool calls(const struct block *block) {
  for (unsigned i = 0; i < block->step_count; i++)
    if (block->steps[i]->callees)
      return true;
  return false;
}

/* The most steps that lead from a block to an end of each kind, without a loop. NO_END if a way
 * leads elsewhere. */
struct distance {
  unsigned to_halt;   /* a call that does not return, or a loop that does nothing */
  unsigned to_return; /* without a call */
};

static bool is_halt(const struct block *block) {
  const struct loop *loop = block->loop;
  return loop && !loop->exits->len && loop->end == loop->first + 1 &&
         block->step_count < MAX_HALT_WORDS && !calls(block);
}

static struct distance distance_by(const struct edge *edge, const struct distance *distances) {
  if (edge->to)
    return distances[edge->to->block->index];
  return (struct distance){edge->calls && !edge->returns ? 0 : NO_END, edge->returns ? 0 : NO_END};
}

/* By block. The caller frees them. */
static struct distance *find_distances(const struct routine *routine) {
  struct distance *distances = g_new(struct distance, routine->blocks->len);
  FOR_EACH_REVERSE (struct block, block, routine->blocks) {
    struct distance most = {0, calls(block) ? NO_END : 0};
    if (block->loop || !block_last(block)->edges)
      most = (struct distance){is_halt(block) ? 0 : NO_END, NO_END};
    for (const struct edge *edge = block_last(block)->edges; edge && !block->loop;
         edge = edge->next) {
      struct distance next = distance_by(edge, distances);
      most =
          (struct distance){MAX(most.to_halt, next.to_halt), MAX(most.to_return, next.to_return)};
    }
    distances[block->index] = (struct distance){MIN(most.to_halt + block->step_count, NO_END),
                                                MIN(most.to_return + block->step_count, NO_END)};
  }
  return distances;
}

/* NULL unless the edge is one way of a choice. */
static const struct edge *other_way(const struct edge *edge) {
  const struct edge *first = edge->from->edges, *other = edge == first ? first->next : first;
  return other && other->to ? other : NULL;
}

/* One way of a choice ends the program, as a failed assertion does. But main may do all its work on
 * the way to its end, and the end of a loop is no error, except in a task. */
static bool is_error_edge(const struct traced_routine *routine, const struct edge *edge,
                          const struct distance *distances) {
  const struct edge *other = other_way(edge);
  unsigned limit = routine->is_task || routine->routine->returns ? NO_END : MAX_SHORT_STEPS;
  if (!other || distance_by(edge, distances).to_halt >= limit ||
      distance_by(other, distances).to_halt < limit)
    return false;
  return routine->is_task || !other->is_taken ||
         other->to->at.offset_words > edge->from->at.offset_words;
}

/* One way returns at once, as after the check of an argument, and the other goes on to the work. */
static bool is_early_return(const struct edge *edge, const struct distance *distances) {
  const struct edge *other = other_way(edge);
  return other && distance_by(edge, distances).to_return < MAX_SHORT_STEPS &&
         distance_by(other, distances).to_return >= 2 * MAX_SHORT_STEPS;
}

/* A counter or a pointer is seldom zero. */
static bool is_unlikely(const struct edge *edge, const struct distance *distances) {
  return edge->from->instruction.op == ISA_BANZ ? !edge->is_taken
                                                : is_early_return(edge, distances);
}

/* How often the branch is taken, by the profile that has steered the compiler; or NULL. */
static const double *noted_share(const struct traced *step) {
  const struct function_notes *notes = step->item->notes;
  return notes ? g_hash_table_lookup(notes->taken_shares, GUINT_TO_POINTER(step->offset_words))
               : NULL;
}

static void add_edges(const struct traced_routine *routine, struct flow *flow,
                      const struct step_of_code *step, const struct distance *distances) {
  const double *share = noted_share(step_at(routine, step->index));
  unsigned end = flow->node_count - 1; /* where a return goes */
  flow->nodes[step->index].has_known_weights = share;
  for (const struct edge *edge = step->edges; edge; edge = edge->next) {
    unsigned to = edge->to ? edge->to->index : end;
    if (share)
      flow_add_weighted_edge(flow, step->index, to,
                             MAX(edge->is_taken ? *share : 1 - *share, G_MINFLOAT));
    else if (!is_error_edge(routine, edge, distances))
      flow_add_weighted_edge(flow, step->index, to, is_unlikely(edge, distances) ? unlikely : 0);
  }
}

static void trace_routine(struct placer *placer, const struct context *context) {
  const GPtrArray *steps = context->routine->steps;
  struct traced_routine *routine = traced_of(placer, context->routine);
  struct flow *flow = flow_new(steps->len + 1);
  g_autofree struct distance *distances = find_distances(context->routine);
  bool has_unknown_count = false;
  FOR_EACH (struct step_of_code, step, steps) {
    struct traced traced = trace_step(placer, step, &context->steps[step->index]);
    traced.passes = has_unknown_count ? MIN(traced.passes, USUAL_PASSES) : traced.passes;
    has_unknown_count = traced.op == ISA_RPT;
    traced.item = traced.item ? traced.item : routine->item;
    traced.item->kind = traced.item->in_program ? ITEM_CODE : traced.item->kind;
    traced.taken_share = noted_share(&traced) ? *noted_share(&traced) : traced.taken_share;
    g_array_append_val(routine->steps, traced);
    add_edges(routine, flow, step, distances);
  }
  flow_find_loops(flow);
  FOR_EACH (struct step_of_code, step, steps)
    for (const struct edge *edge = step->edges; edge; edge = edge->next)
      if (edge->to && flow->nodes[step->index].order && flow->nodes[edge->to->index].order)
        find_trips(routine, flow, edge, &context->steps[step->index]);
  flow_find_frequencies(flow);
  for (unsigned i = 0; i < steps->len; i++) {
    const struct flow_node *node = &flow->nodes[i];
    step_at(routine, i)->is_on_error_path = !node->order;
    step_at(routine, i)->frequency = node->order ? node->frequency : error_frequency;
    routine->is_endless |= node->loop == (int)i && !node->exit_count && node->trips > 1;
  }
  flow_free(flow);
}

static void add_routine(struct placer *placer, const struct routine *routine) {
  struct place_item *item = item_of(placer, routine->entry.section);
  if (!item || !routine->is_used || !routine->steps->len ||
      item->section == placer->link->boot_table)
    return;
  struct traced_routine *traced = ARENA_NEW(placer->arena, struct traced_routine);
  *traced = (struct traced_routine){.index = placer->routines->len,
                                    .routine = routine,
                                    .item = item,
                                    .offset_words = routine->entry.offset_words,
                                    .steps = arena_array(placer->arena, sizeof(struct traced)),
                                    .is_address_taken = routine->is_taken};
  item->is_address_taken |= routine->is_taken;
  placer->traced[routine->index] = traced;
  g_ptr_array_add(item->routines, traced);
  g_ptr_array_add(placer->routines, traced);
}

static void mark_roots(struct placer *placer) {
  FOR_EACH (struct root, root, placer->graph->roots) {
    struct traced_routine *routine =
        traced_of(placer, root->slot ? root->slot : root->walk->routine);
    if (routine) {
      routine->is_start |= root->kind == ROOT_MAIN;
      routine->is_task |= root->kind == ROOT_TASK;
      routine->is_vector |= root->slot || root->kind == ROOT_STRAY_VECTOR;
    }
  }
}

/* `from` is NULL for an initializer or a command file. Code is known to call its own labels. */
static void take_address(const struct place_item *from, struct place_item *target) {
  if (target && (target->kind == ITEM_CODE ? !from : !from || from->kind != ITEM_CODE))
    target->is_address_taken = true;
}

static void find_initializers(struct placer *placer, const struct input_section *cinit) {
  g_autoptr(GArray) is_destination = code_cinit_destinations(cinit);
  for (unsigned i = 0; i < cinit->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(cinit, i);
    struct place_item *target = item_of(placer, relocation->section);
    if (!g_array_index(is_destination, bool, relocation->offset_words))
      take_address(NULL, target);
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
    take_address(NULL, item_of(placer, symbol->section));
  find_named_addresses(placer, expression->left);
  find_named_addresses(placer, expression->right);
}

static void find_addresses(struct placer *placer) {
  const struct link *link = placer->link;
  FOR_EACH (struct place_item, item, placer->items)
    if (item->section->object != link->own_object && !section_is(item->section, ".cinit"))
      for (unsigned i = 0; i < item->section->relocations->len; i++)
        take_address(item, item_of(placer, relocation_at(item->section, i)->section));
  FOR_EACH (struct input_section, cinit, link->cinit_sources)
    find_initializers(placer, cinit);
  FOR_EACH (struct assignment, assignment, link->script->assignments)
    find_named_addresses(placer, assignment->value);
  FOR_EACH (struct segment, segment, link->segments)
    FOR_EACH (struct step, step, segment->output->rule->steps)
      find_named_addresses(placer, step->assignment ? step->assignment->value : NULL);
}

void trace_program(struct placer *placer) {
  const struct graph *graph = placer->graph;
  placer->routines = arena_ptr_array(placer->arena);
  placer->traced = ARENA_ARRAY(placer->arena, struct traced_routine *, graph->routines->len);
  FOR_EACH (struct routine, routine, graph->routines)
    add_routine(placer, routine);
  mark_roots(placer);
  FOR_EACH (struct context, context, placer->values->contexts)
    if (traced_of(placer, context->routine))
      trace_routine(placer, context);
  find_addresses(placer);
}
