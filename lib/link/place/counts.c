/* The table of counts, which profiles and guesses fill alike.
 *
 * Instructions that cost the same in every placement share an entry, so that the table stays small
 * however long the program is. */
#include "counts.h"

#include "emitter.h"

static guint hash_use(gconstpointer key) {
  const struct use *use = key;
  return (g_direct_hash(use->code) * 31 + g_direct_hash(use->data)) * 31 +
         g_direct_hash(use->other) + use->op * 1021 + use->passes;
}

static gboolean equal_uses(gconstpointer left, gconstpointer right) {
  const struct use *a = left, *b = right;
  return a->code == b->code && a->data == b->data && a->other == b->other && a->op == b->op &&
         a->taken == b->taken && a->passes == b->passes;
}

static guint hash_transfer(gconstpointer key) {
  const struct transfer *transfer = key;
  return transfer->from->index * 8191 + transfer->to->index;
}

static gboolean equal_transfers(gconstpointer left, gconstpointer right) {
  const struct transfer *a = left, *b = right;
  return a->from == b->from && a->to == b->to;
}

void counts_start_uses(struct placer *placer) {
  placer->uses = arena_ptr_array(placer->arena);
  placer->use_table = arena_table(placer->arena, hash_use, equal_uses);
}

void counts_start(struct placer *placer) {
  counts_start_uses(placer);
  placer->calls = arena_table(placer->arena, hash_transfer, equal_transfers);
  placer->alternations = arena_table(placer->arena, hash_transfer, equal_transfers);
}

/* The first form that is timed as `op` is. */
static enum isa_op representative(enum isa_op op) {
  const struct isa_form *form = &isa_forms[op];
  if (form->timing == ISA_TIMING_TRANSFER || form->timing == ISA_TIMING_MAC)
    return op;
  enum isa_op first = 0;
  while (isa_forms[first].timing != form->timing || isa_forms[first].cycles != form->cycles ||
         isa_forms[first].words != form->words)
    first++;
  return first;
}

void counts_add(struct placer *placer, struct use use) {
  use.op = representative(use.op);
  struct use *entry = g_hash_table_lookup(placer->use_table, &use);
  if (!entry) {
    entry = arena_copy(placer->arena, &use, sizeof use);
    entry->count = entry->extra_passes = 0;
    g_hash_table_add(placer->use_table, entry);
    g_ptr_array_add(placer->uses, entry);
  }
  entry->count += use.count;
  entry->extra_passes += use.extra_passes;
}

void count_use(struct placer *placer, struct use use, double passes) {
  if (!(use.count > 0))
    return;
  use.passes = (unsigned)MIN(passes, ISA_SPACE_WORDS);
  use.extra_passes = use.count * (passes - use.passes);
  counts_add(placer, use);
  if (use.code->sites)
    g_array_append_val(use.code->sites, use);
  use.code->accesses += use.count * isa_forms[use.op].words;
  if (use.data)
    use.data->accesses += use.count * MAX(passes, 1);
  if (use.other)
    use.other->accesses += use.count * MAX(passes, 1);
}

void count_direct_access(const struct placer *placer, const struct place_item *code,
                         unsigned offset_words, double count) {
  struct place_item *target = item_target(placer, code, offset_words);
  if (!target || code->relocation_at[offset_words]->type != COFF_PARTLS7)
    return;
  for (unsigned i = 0; i < target->parts->len; i++) {
    struct part *part = &g_array_index(target->parts, struct part, i);
    if (code->relocation_at[offset_words]->addend - part->offset_words < part->size_words)
      part->direct_accesses += count;
  }
}

void count_transfer(struct placer *placer, GHashTable *set, struct transfer transfer) {
  struct transfer *entry = g_hash_table_lookup(set, &transfer);
  if (entry)
    entry->count += transfer.count;
  else
    g_hash_table_add(set, arena_copy(placer->arena, &transfer, sizeof transfer));
}

double counted_transfers(GHashTable *set, struct place_item *from, struct place_item *to) {
  const struct transfer *entry = g_hash_table_lookup(set, &(struct transfer){from, to, 0});
  return entry ? entry->count : 0;
}

static void count_boot_pass(struct placer *placer, struct use use, unsigned words) {
  use.count = (double)words / MAX_REPEAT;
  count_use(placer, use, MAX_REPEAT);
}

void counts_finish(struct placer *placer) {
  struct place_item *table = item_of(placer, placer->link->boot_table);
  FOR_EACH (struct place_item, item, placer->items) {
    const struct input_section *section = item->section;
    struct use use = {.code = table, .data = item};
    double accesses = item->accesses;
    if (!table || item->in_program)
      continue;
    if (section->is_zeroed) {
      use.op = ISA_SACL;
      count_boot_pass(placer, use,
                      item->size_words - MIN(item->initialized_words, item->size_words));
    }
    use.op = ISA_BLPD;
    use.other = table;
    if (section->words && section->segment->load.page == SPACE_PROGRAM)
      count_boot_pass(placer, use, item->size_words);
    count_boot_pass(placer, use, item->initialized_words);
    item->accesses = accesses;
  }
}
