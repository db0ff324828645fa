/* What opt knows of the ways of a branch, switch or select: their weights, and their counters. */
#include "import.h"

/* Without a profile, weights come from __builtin_expect, which promises too much. */
static const double MIN_EXPECTED_SHARE = 0.02;

static void add_counters(struct importer *im, LLVMValueRef source, struct way *ways) {
  LLVMValueRef node = ir_get_metadata(source, IR_METADATA_COUNTERS);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  struct arena *arena = im->module->arena;
  for (char **it = strings; it && *it; it++) {
    char *counter;
    guint64 way = g_ascii_strtoull(*it, &counter, 10);
    if (way < ir_way_count(source) && *counter)
      way_count(arena, &ways[way], &(struct tally){arena_strdup(arena, counter + 1), 1, NULL}, 1);
  }
}

static struct way *ways_of(struct importer *im, LLVMValueRef source) {
  struct way *ways = ARENA_ARRAY(im->module->arena, struct way, ir_way_count(source));
  g_autofree double *shares = ir_get_shares(source);
  for (unsigned i = 0; shares && i < ir_way_count(source); i++)
    ways[i].weight = im->b.fn->is_measured ? shares[i] : MAX(shares[i], MIN_EXPECTED_SHARE);
  add_counters(im, source, ways);
  return ways;
}

/* The cases of a switch that lead to one block are one edge, which counts for the first of them. */
void import_ways(struct importer *im, LLVMValueRef terminator, struct block *block) {
  const struct way *ways = block->successors->len > 1 ? ways_of(im, terminator) : NULL;
  for (unsigned i = 0; ways && i < ir_way_count(terminator); i++) {
    struct way *way =
        way_to(block, g_hash_table_lookup(im->blocks, LLVMGetSuccessor(terminator, i)));
    way->weight += ways[i].weight;
    way->tallies = way->tallies ? way->tallies : ways[i].tallies;
  }
}

struct value import_select(struct importer *im, LLVMValueRef source) {
  struct node *condition = operand_of(im, source, 0).parts[0];
  struct value x = operand_of(im, source, 1), y = operand_of(im, source, 2);
  unsigned first_id = im->b.fn->node_count;
  struct value value = value_select(&im->b, condition, x, y);
  const struct way *ways = ways_of(im, source);
  for (unsigned i = 0; i < value.count; i++)
    if (value.parts[i]->op == OP_SELECT && value.parts[i]->id >= first_id)
      value.parts[i]->ways = ways;
  return value;
}

static double number_attribute(struct importer *im, LLVMValueRef source, const char *name,
                               double otherwise) {
  const char *text = string_attribute(im, source, name);
  return text ? g_ascii_strtod(text, NULL) : otherwise;
}

void import_measurements(struct importer *im, struct function *fn, LLVMValueRef source) {
  fn->source_id = metadata_string(im, source, IR_METADATA_SOURCE, 0);
  fn->pace = number_attribute(im, source, IR_ATTR_PACE, 1);
  fn->is_measured = string_attribute(im, source, IR_ATTR_CALLS);
  fn->frequency = number_attribute(im, source, IR_ATTR_CALLS, 0);
  fn->heat = number_attribute(im, source, IR_ATTR_HEAT, 0);
  fn->is_urgent = string_attribute(im, source, IR_ATTR_URGENT);
}
