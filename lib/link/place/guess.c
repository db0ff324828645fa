/* Counts without a profile.
 *
 * The machine code says which instructions a routine runs, and what most of them access. The
 * compiler's notes, which know more trip counts, scale that, and say where the other pointers lead.
 * Callers are handled before their callees, and pass down how often they call and with which
 * addresses. */
#include "tracing.h"

#include "c2xx/flow.h"
#include "c2xx/formats.h"
#include "counts.h"

enum { MAX_PARAMETERS = 8, ANY_PARAMETER = MAX_PARAMETERS, MAX_MIX_ITEMS = 24 };

/* For each run of the program, and for each call from outside a recursion. */
enum { INTERRUPT_COUNT = 4 * FLOW_ENDLESS_TRIPS, RECURSIVE_CALLS = 16 };

enum { MIN_TASK_STACK_WORDS = 32 };

static const double max_entries = 1e9;

/* Of the calls of printf and its kin that the flow of firmware suggests. */
static const double text_share = 0.01;

/* Beside the stack of a task. */
static const double main_stack_weight = 0.1;

/* Items that a pointer may lead to, each with a weight. */
struct mix {
  unsigned count;
  struct place_item *items[MAX_MIX_ITEMS];
  double weights[MAX_MIX_ITEMS];
};

/* What a routine's callers have handed down. */
struct inheritance {
  double entries;
  struct mix parameters[MAX_PARAMETERS + 1];
};

struct guesser {
  struct placer *placer;
  struct inheritance *inheritances; /* by routine */
  struct mix escaped;
  struct mix stacks; /* empty unless the program has tasks */
};

/* A full mix loses its lightest item. */
static void mix_add(struct mix *mix, struct place_item *item, double weight) {
  unsigned lightest = 0;
  if (!item || item->kind == ITEM_CODE || !(weight > 0))
    return;
  for (unsigned i = 0; i < mix->count; i++) {
    if (mix->items[i] == item) {
      mix->weights[i] += weight;
      return;
    }
    lightest = mix->weights[i] < mix->weights[lightest] ? i : lightest;
  }
  unsigned slot = mix->count < MAX_MIX_ITEMS ? mix->count++ : lightest;
  if (weight > mix->weights[slot]) {
    mix->items[slot] = item;
    mix->weights[slot] = weight;
  }
}

static double mix_total(const struct mix *mix, bool in_program) {
  double total = 0;
  for (unsigned i = 0; i < mix->count; i++)
    total += mix->items[i]->in_program == in_program ? mix->weights[i] : 0;
  return total;
}

static void mix_merge(struct mix *mix, const struct mix *other, double weight) {
  double total = mix_total(other, false) + mix_total(other, true);
  for (unsigned i = 0; i < other->count; i++)
    mix_add(mix, other->items[i], weight * other->weights[i] / total);
}

static struct place_item *home_of_locals(const struct placer *placer,
                                         const struct place_item *function) {
  for (unsigned offset = 0; offset < function->size_words; offset++) {
    struct place_item *target = item_target(placer, function, offset);
    if (target && target->kind == ITEM_FRAMES)
      return target;
  }
  return placer->stack;
}

static void add_pointee(const struct guesser *guesser, const struct traced_routine *routine,
                        struct mix *mix, struct pointee pointee, double weight) {
  const struct mix *given = guesser->inheritances[routine->index].parameters;
  const struct mix *parameter = &given[MIN(pointee.parameter, ANY_PARAMETER)];
  if (pointee.kind == POINTEE_ITEM)
    mix_add(mix, pointee.item, weight);
  else if (pointee.kind == POINTEE_LOCAL)
    mix_add(mix, home_of_locals(guesser->placer, routine->item), weight);
  else if (pointee.kind == POINTEE_PARAMETER && parameter->count)
    mix_merge(mix, parameter, weight);
  else if (given[ANY_PARAMETER].count &&
           (pointee.kind == POINTEE_PARAMETER || !guesser->escaped.count))
    mix_merge(mix, &given[ANY_PARAMETER], weight);
  else
    mix_merge(mix, &guesser->escaped, weight);
}

static struct traced *step_at(const struct traced_routine *routine, unsigned index) {
  return &g_array_index(routine->steps, struct traced, index);
}

/* Of code without notes: whatever it has the address of, and whatever its callers have. */
static struct mix addresses_in_code(const struct guesser *guesser,
                                    const struct traced_routine *routine) {
  struct mix mix = {0};
  for (unsigned i = 0; i < routine->steps->len; i++) {
    const struct traced *step = step_at(routine, i);
    if (isa_forms[step->op].timing == ISA_TIMING_LONG || step->op == ISA_SPLK)
      mix_add(&mix, item_target(guesser->placer, step->item, step->offset_words + 1), 1);
  }
  add_pointee(guesser, routine, &mix, (struct pointee){POINTEE_PARAMETER, NULL, ANY_PARAMETER},
              mix.count ? 1 : 2);
  return mix;
}

static double known_accesses(const struct traced_routine *routine, const struct place_item *item) {
  double count = 0;
  for (unsigned i = 0; item && i < routine->steps->len; i++) {
    const struct traced *step = step_at(routine, i);
    count +=
        step->frequency * MAX(step->passes, 1) * ((step->data == item) + (step->other == item));
  }
  return count;
}

/* Where the accesses go that the machine code does not explain. */
static struct mix unknown_operands(const struct guesser *guesser,
                                   const struct traced_routine *routine, double scale) {
  if (!routine->item->notes)
    return addresses_in_code(guesser, routine);
  struct mix mix = {0};
  FOR_EACH (struct use_note, use, routine->item->notes->uses) {
    double left = use->accesses - scale * known_accesses(routine, use->pointee.item);
    add_pointee(guesser, routine, &mix, use->pointee, MAX(left, use->accesses / 100));
  }
  return mix;
}

/* By how much the notes say that the machine code's frequencies are too low. */
static double find_scale(const struct traced_routine *routine) {
  double executed = 0, most = 0;
  for (unsigned i = 0; i < routine->steps->len; i++) {
    const struct traced *step = step_at(routine, i);
    executed += step->frequency * MAX(step->passes, 1);
    most = MAX(most, step->frequency);
  }
  if (!routine->item->notes || routine->item->notes->is_steered || most <= 1 || routine->is_endless)
    return 1;
  double scale = routine->item->notes->mean_frequency * routine->steps->len / executed;
  return scale > 0.5 && scale < 2 ? 1 : scale;
}

/* Only what is in a loop is scaled. */
static double scaled(double frequency, double scale) {
  return frequency > 1 ? MAX(frequency * scale, 1) : frequency;
}

static void spread_use(struct placer *placer, struct use use, const struct mix *mix,
                       const struct traced *step) {
  bool is_other = !step->is_data_unknown;
  bool in_program =
      is_other && (isa_forms[use.op].reads | isa_forms[use.op].writes) & ISA_RES_PROGRAM;
  double count = use.count, total = mix_total(mix, in_program);
  if (total == 0)
    count_use(placer, use, step->passes);
  for (unsigned i = 0; i < mix->count; i++)
    if (mix->items[i]->in_program == in_program) {
      *(is_other ? &use.other : &use.data) = mix->items[i];
      use.count = count * mix->weights[i] / total;
      count_use(placer, use, step->passes);
    }
}

static void count_step(struct placer *placer, const struct traced *step, double count,
                       const struct mix *mix) {
  struct use use = {step->item, step->data,    step->other,
                    step->op,   .taken = true, .offset_words = step->offset_words};
  use.count = count * step->taken_share;
  count_use(placer, use, 0);
  use.taken = false;
  use.count = count - use.count;
  count_direct_access(placer, step->item, step->offset_words, use.count);
  if (step->is_data_unknown || step->is_other_unknown)
    spread_use(placer, use, mix, step);
  else
    count_use(placer, use, step->passes);
}

static void count_step_on_stacks(const struct guesser *guesser, const struct traced *step,
                                 double count, const struct mix *mix) {
  const struct mix *stacks = &guesser->stacks;
  if (!stacks->count || !step->data || step->data != guesser->placer->stack) {
    count_step(guesser->placer, step, count, mix);
    return;
  }
  struct traced copy = *step;
  double total = mix_total(stacks, false);
  for (unsigned i = 0; i < stacks->count; i++) {
    copy.data = stacks->items[i];
    count_step(guesser->placer, &copy, count * stacks->weights[i] / total, mix);
  }
}

/* Of calls to `callee`, by the notes; negative if they do not know of any. */
static double noted_calls(const struct traced_routine *routine, const struct place_item *callee) {
  double count = -1;
  if (routine->item->notes)
    FOR_EACH (struct call_note, call, routine->item->notes->calls)
      if (call->callee == callee)
        count = MAX(count, 0) + call->count;
  return count;
}

/* How often the step calls, in one call of its routine. The notes know more of loops. */
static double call_frequency(const struct traced_routine *routine, const struct traced *step,
                             double scale) {
  double noted = noted_calls(routine, step->callee->item), traced = 0;
  if (noted < 0 || routine->is_endless || step->is_on_error_path ||
      (!routine->routine->loops->len && !routine->item->notes->is_steered))
    return scaled(step->frequency, scale) * step->taken_share;
  for (unsigned i = 0; i < routine->steps->len; i++) {
    const struct traced *other = step_at(routine, i);
    traced += other->callee && other->callee->item == step->callee->item ? other->frequency : 0;
  }
  return traced > 0 ? noted * step->frequency / traced : 0;
}

static void pass_addresses(struct guesser *guesser, const struct traced_routine *routine,
                           double entries) {
  FOR_EACH (struct call_note, pass, routine->item->notes->passes) {
    struct mix mix = {0};
    add_pointee(guesser, routine, &mix, pass->pointee, 1);
    for (unsigned i = 0; pass->callee && i < pass->callee->routines->len; i++) {
      const struct traced_routine *callee = pass->callee->routines->pdata[i];
      struct mix *given = guesser->inheritances[callee->index].parameters;
      mix_merge(&given[ANY_PARAMETER], &mix, entries * pass->count);
      if (pass->parameter < MAX_PARAMETERS)
        mix_merge(&given[pass->parameter], &mix, entries * pass->count);
    }
  }
}

static void call(struct guesser *guesser, const struct traced_routine *caller,
                 const struct traced_routine *callee, double count, const struct mix *mix) {
  struct inheritance *inheritance = &guesser->inheritances[callee->index];
  if (caller->is_vector)
    inheritance->entries = MAX(inheritance->entries, callee->is_start ? 0 : count);
  else
    inheritance->entries += count;
  if (!caller->item->notes || noted_calls(caller, callee->item) < 0)
    mix_merge(&inheritance->parameters[ANY_PARAMETER], mix, count);
  if (!caller->item->is_measured)
    count_transfer(guesser->placer, guesser->placer->calls,
                   (struct transfer){caller->item, callee->item, count});
}

static void guess_routine(struct guesser *guesser, const struct traced_routine *routine,
                          double all_entries) {
  double scale = find_scale(routine);
  struct mix mix = unknown_operands(guesser, routine, scale);
  for (unsigned i = 0; i < routine->steps->len; i++) {
    const struct traced *step = step_at(routine, i);
    double entries = step->is_on_error_path ? MIN(all_entries, 1) : all_entries;
    double count = entries * scaled(step->frequency, scale);
    if (!step->item->is_measured)
      count_step_on_stacks(guesser, step, count, &mix);
    if (step->callee)
      call(guesser, routine, step->callee, entries * call_frequency(routine, step, scale), &mix);
    if (step->targets)
      FOR_EACH (struct traced_routine, callee, step->targets)
        guesser->inheritances[callee->index].entries += count / step->targets->len;
  }
  if (routine->item->notes)
    pass_addresses(guesser, routine, all_entries);
}

/* Node 0 stands for the outside world, and routine N is node N + 1. */
static struct flow *make_call_graph(const struct guesser *guesser) {
  struct flow *flow = flow_new(guesser->placer->routines->len + 1);
  FOR_EACH (struct traced_routine, routine, guesser->placer->routines) {
    flow_add_edge(flow, 0, routine->index + 1);
    for (unsigned i = 0; i < routine->steps->len; i++) {
      const struct traced *step = step_at(routine, i);
      if (step->callee)
        flow_add_edge(flow, routine->index + 1, step->callee->index + 1);
      if (step->targets)
        FOR_EACH (struct traced_routine, callee, step->targets)
          flow_add_edge(flow, routine->index + 1, callee->index + 1);
    }
  }
  flow_find_loops(flow);
  return flow;
}

static bool is_recursive(const struct flow *graph, const struct traced_routine *routine) {
  for (unsigned i = 0; i < routine->steps->len; i++) {
    const struct traced_routine *callee = step_at(routine, i)->callee;
    if (callee && graph->nodes[callee->index + 1].order <= graph->nodes[routine->index + 1].order)
      return true;
  }
  return false;
}

/* A program with ISRs or tasks works against the clock, and makes text only now and then. */
static bool is_occasional_text(const struct guesser *guesser,
                               const struct traced_routine *routine) {
  return (guesser->stacks.count || guesser->placer->graph->has_op[ISA_CLRC_INTM]) &&
         format_function_named(code_name(guesser->placer->graph, routine->routine->entry));
}

static double find_entries(const struct guesser *guesser, const struct flow *graph,
                           const struct traced_routine *routine) {
  const struct place_item *item = routine->item;
  if (item->has_entries && routine->offset_words == 0 && !routine->is_vector)
    return item->entries;
  double entries = guesser->inheritances[routine->index].entries;
  if (routine->is_vector)
    return guesser->placer->graph->has_op[ISA_CLRC_INTM] ? INTERRUPT_COUNT : 0;
  if (is_occasional_text(guesser, routine))
    entries = MAX(MIN(entries, 1), entries * text_share);
  entries += routine->is_start || routine->is_address_taken;
  return MIN(entries * (is_recursive(graph, routine) ? RECURSIVE_CALLS : 1), max_entries);
}

static void find_escaped(struct guesser *guesser) {
  FOR_EACH (struct place_item, item, guesser->placer->items) {
    if (item->is_address_taken || item == guesser->placer->heap)
      mix_add(&guesser->escaped, item, item->size_words);
    if (item->notes)
      FOR_EACH (struct use_note, use, item->notes->uses)
        if (use->escapes && use->pointee.item)
          mix_add(&guesser->escaped, use->pointee.item, use->pointee.item->size_words);
  }
}

/* Only its name tells a task's stack from any other array. */
static bool looks_like_stack(const struct place_item *item) {
  g_autofree char *name = g_ascii_strdown(item->name, -1);
  return item->kind == ITEM_VARIABLE && item->size_words >= MIN_TASK_STACK_WORDS &&
         (strstr(name, "stack") || strstr(name, "stk"));
}

/* Once there are tasks, they and the handlers run on their stacks, and main's is hardly used. */
static void find_task_stacks(struct guesser *guesser) {
  FOR_EACH (struct place_item, item, guesser->placer->items)
    if (looks_like_stack(item))
      mix_add(&guesser->stacks, item, 1);
  mix_add(&guesser->stacks, guesser->placer->stack, main_stack_weight);
}

void guess_counts(struct placer *placer) {
  g_autofree struct inheritance *inheritances = g_new0(struct inheritance, placer->routines->len);
  struct guesser guesser = {placer, .inheritances = inheritances};
  bool has_tasks = false;
  FOR_EACH (struct traced_routine, routine, placer->routines)
    has_tasks |= routine->is_task;
  if (has_tasks)
    find_task_stacks(&guesser);
  find_escaped(&guesser);
  struct flow *graph = make_call_graph(&guesser);
  for (unsigned i = 1; i < graph->reached->len; i++) {
    struct traced_routine *routine =
        placer->routines->pdata[g_array_index(graph->reached, unsigned, i) - 1];
    double entries = find_entries(&guesser, graph, routine);
    guess_routine(&guesser, routine, entries);
    if (!routine->item->has_entries)
      routine->item->entries += entries;
  }
  flow_free(graph);
}
