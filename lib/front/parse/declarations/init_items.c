/* The stores that an initializer comes to. They are collected in the order of the source, where a
 * later one overrides an earlier (C11 6.7.9p19), and are then sorted by address. */
#include "parse/declarations.h"
#include "parse/expressions.h"

enum { MAX_ITEMS = 2 * 1000 * 1000 }; /* in one file: thirty times the chip's memory */

struct entry {
  unsigned start_bits, size_bits;
  bool is_bit_field;
  struct expr *value; /* NULL: these bits are zero again */
};

static struct entry *entry_at(const struct item_list *list, unsigned index) {
  return &g_array_index(list->entries, struct entry, index);
}

struct item_list items_new(const struct symbol *symbol) {
  return (struct item_list){.entries = g_array_new(FALSE, FALSE, sizeof(struct entry)),
                            .is_static = symbol->storage == STORAGE_STATIC};
}

void items_spend(struct parser *p, const struct token *at, size_t count) {
  p->item_count += count;
  if (p->item_count > MAX_ITEMS)
    report_fatal(p->context, at, "the strings and initializers of this file grow past %d values",
                 MAX_ITEMS);
}

static void append(struct item_list *list, struct entry entry) {
  list->has_overlap |= entry.start_bits < list->end_bits;
  if (entry.value)
    list->end_bits = MAX(list->end_bits, entry.start_bits + entry.size_bits);
  g_array_append_val(list->entries, entry);
}

static struct entry entry_for(struct subobject part, struct expr *value) {
  return (struct entry){part.offset_words * ISA_WORD_BITS + part.offset_bits,
                        part.width_bits ? part.width_bits
                                        : type_size_words(part.type) * ISA_WORD_BITS,
                        part.width_bits > 0, value};
}

void items_clear(struct item_list *list, struct subobject part) {
  if (part.type->kind != TYPE_ERROR && list->entries->len)
    append(list, entry_for(part, NULL));
}

/* GNU C initializes a static struct from a compound literal or a const struct. */
static bool copy_record(struct parser *p, struct item_list *list, struct subobject to,
                        const struct expr *value) {
  const struct expr *object = value->kind == EXPR_LOAD ? value->left : value;
  const struct initializer *contents =
      object->kind == EXPR_SYMBOL && object->symbol->storage == STORAGE_STATIC
          ? constant_contents(object->symbol)
          : NULL;
  if (!contents)
    return false;
  items_clear(list, to);
  items_spend(p, value->token, contents->count);
  for (unsigned i = 0; i < contents->count; i++) {
    struct init_item item = contents->items[i];
    struct subobject part = {item.value->type, to.offset_words + item.offset_words,
                             item.offset_bits, item.width_bits};
    if (item.offset_words < type_size_words(to.type))
      append(list, entry_for(part, item.value));
  }
  return true;
}

static void store_constant(struct parser *p, struct item_list *list, struct subobject to,
                           struct expr *value) {
  if (type_is_record(to.type) && copy_record(p, list, to, value))
    return;
  struct expr *constant = expr_evaluate(p, value);
  if (!constant || (constant->kind == EXPR_ADDRESS_CONSTANT && to.width_bits)) {
    ERROR(p, value->token, "the initializer of a static object must be a constant");
    return;
  }
  /* An address fills the low word of a wider integer. */
  if (constant->kind == EXPR_ADDRESS_CONSTANT && type_size_words(constant->type) > 1)
    constant->type = type_basic(TYPE_UNSIGNED_INT);
  append(list, entry_for(to, constant));
}

void items_store(struct parser *p, struct item_list *list, struct subobject to,
                 struct expr *value) {
  const struct type *type = type_unqualified(p->arena, to.type);
  value = convert_implicitly(p, value, type, to.width_bits, "initializing with");
  items_spend(p, value->token, 1);
  if (is_error(value))
    return;
  if (list->is_static)
    store_constant(p, list, to, value);
  else
    append(list, entry_for(to, value));
}

void items_repeat(struct parser *p, struct item_list *list, unsigned first, unsigned count,
                  unsigned stride_words) {
  unsigned end = list->entries->len;
  items_spend(p, p->previous, (size_t)count * (end - first));
  for (unsigned i = first; i < end && !p->context->has_stopped; i++) {
    struct entry entry = *entry_at(list, i);
    if (entry.value && entry.value->has_side_effects)
      entry.value = entry_at(list, i)->value = expr_save(p, entry.value, &list->setup);
    for (unsigned copy = 0; copy < count; copy++) {
      entry.start_bits -= stride_words * ISA_WORD_BITS;
      append(list, entry);
    }
  }
}

/* Marks the entry's bits in `taken`, one mask a word. Returns whether any was marked before. */
static bool take_bits(GArray *taken, const struct entry *entry) {
  bool was_taken = false;
  unsigned end_bits = MIN(entry->start_bits + entry->size_bits, taken->len * ISA_WORD_BITS);
  for (unsigned at = entry->start_bits, count; at < end_bits; at += count) {
    count = MIN(end_bits - at, ISA_WORD_BITS - at % ISA_WORD_BITS);
    unsigned mask = ((1U << count) - 1) << at % ISA_WORD_BITS;
    uint16_t *word = &g_array_index(taken, uint16_t, at / ISA_WORD_BITS);
    was_taken |= (*word & mask) != 0;
    *word |= mask;
  }
  return was_taken;
}

static int compare_entries(gconstpointer a, gconstpointer b) {
  return (int)((const struct entry *)a)->start_bits - (int)((const struct entry *)b)->start_bits;
}

static void drop_overridden(struct parser *p, struct item_list *list) {
  g_autoptr(GArray) taken = g_array_new(FALSE, TRUE, sizeof(uint16_t));
  g_array_set_size(taken, list->end_bits / ISA_WORD_BITS + 1);
  for (unsigned i = list->entries->len; i-- > 0 && !p->context->has_stopped;) {
    struct entry *entry = entry_at(list, i);
    items_spend(p, p->previous, entry->size_bits / (ISA_WORD_BITS * ISA_WORD_BITS));
    if (take_bits(taken, entry))
      entry->value = NULL;
  }
  g_array_sort(list->entries, compare_entries);
}

struct initializer *items_finish(struct parser *p, struct item_list *list) {
  if (list->has_overlap)
    drop_overridden(p, list);
  struct initializer *initializer = ARENA_NEW(p->arena, struct initializer);
  initializer->items = ARENA_ARRAY(p->arena, struct init_item, list->entries->len);
  for (unsigned i = 0; i < list->entries->len; i++) {
    const struct entry *entry = entry_at(list, i);
    if (entry->value)
      initializer->items[initializer->count++] =
          (struct init_item){entry->start_bits / ISA_WORD_BITS, entry->start_bits % ISA_WORD_BITS,
                             entry->is_bit_field ? entry->size_bits : 0, entry->value};
  }
  if (initializer->count)
    initializer->items->value = expr_sequence(p, list->setup, initializer->items->value);
  g_array_unref(list->entries);
  return initializer;
}
