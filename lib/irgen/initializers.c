/* Initializers: constants for static objects, code for automatic ones.
 *
 * An automatic object with many constants is copied from an image. The image is in program space,
 * because many projects have no working .const. */
#include "generator.h"

enum {
  /* A stored constant takes two words of code. An image takes one, and about this many to copy. */
  IMAGE_OVERHEAD_WORDS = 5,
};

unsigned item_end_words(const struct init_item *item) {
  unsigned end_bits = item->offset_bits + item->width_bits;
  return item->offset_words + (item->width_bits
                                   ? (end_bits + IR_BITS_PER_WORD - 1) / IR_BITS_PER_WORD
                                   : type_size_words(item->value->type));
}

/* Static objects */

/* An address is a stored pointer, even where C has made it an integer. */
static LLVMValueRef scalar_constant(struct generator *gen, const struct expr *value) {
  if (value->kind == EXPR_ADDRESS_CONSTANT) {
    LLVMValueRef offset = index_constant(gen, value->integer);
    LLVMValueRef address = LLVMConstGEP2(gen->word, symbol_address(gen, value->symbol), &offset, 1);
    return LLVMConstAddrSpaceCast(address, gen->stored_pointer);
  }
  LLVMValueRef constant = emit_value(gen, value);
  if (value->type->kind != TYPE_POINTER)
    return constant;
  return LLVMIsNull(constant) ? LLVMConstNull(gen->stored_pointer)
                              : LLVMConstAddrSpaceCast(constant, gen->stored_pointer);
}

/* The scalars and stretches of zeros that make up an object, in order. */
struct pieces {
  GPtrArray *constants;
  unsigned size_words;
};

static void pad_to(struct generator *gen, struct pieces *pieces, unsigned size_words) {
  if (size_words <= pieces->size_words)
    return;
  unsigned gap = size_words - pieces->size_words;
  g_ptr_array_add(pieces->constants, LLVMConstNull(gap == 1 ? gen->word : words_type(gen, gap)));
  pieces->size_words = size_words;
}

/* Only its first word can be there already, from the bit-fields before it. */
static void add_bit_field(struct generator *gen, struct pieces *pieces,
                          const struct init_item *item) {
  uint64_t bits = (uint64_t)item->value->integer & field_mask(item->width_bits);
  bits <<= item->offset_bits;
  if (pieces->size_words > item->offset_words) {
    bits |= LLVMConstIntGetZExtValue(
        g_ptr_array_steal_index(pieces->constants, pieces->constants->len - 1));
    pieces->size_words--;
  }
  for (; pieces->size_words < item_end_words(item); pieces->size_words++) {
    g_ptr_array_add(pieces->constants, word_constant(gen, (int16_t)bits));
    bits >>= IR_BITS_PER_WORD;
  }
}

/* One constant from all pieces, in which each run of one type is an array. */
static LLVMValueRef join_pieces(struct generator *gen, const GPtrArray *constants) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  LLVMValueRef *pieces = (LLVMValueRef *)constants->pdata;
  for (unsigned start = 0, end = 0; start < constants->len; start = end) {
    LLVMTypeRef type = LLVMTypeOf(pieces[start]);
    while (end < constants->len && LLVMTypeOf(pieces[end]) == type)
      end++;
    unsigned length = end - start;
    g_ptr_array_add(runs,
                    length == 1 ? pieces[start] : LLVMConstArray2(type, pieces + start, length));
  }
  if (runs->len == 1)
    return runs->pdata[0];
  return LLVMConstStructInContext(gen->context, (LLVMValueRef *)runs->pdata, runs->len, false);
}

LLVMValueRef constant_object(struct generator *gen, const struct init_item *items, unsigned count,
                             unsigned size_words) {
  g_autoptr(GPtrArray) constants = g_ptr_array_new();
  struct pieces pieces = {constants, 0};
  for (const struct init_item *item = items; count--; item++) {
    pad_to(gen, &pieces, item->offset_words);
    if (item->width_bits) {
      add_bit_field(gen, &pieces, item);
    } else {
      g_ptr_array_add(constants, scalar_constant(gen, item->value));
      pieces.size_words = item_end_words(item);
    }
  }
  pad_to(gen, &pieces, size_words);
  return join_pieces(gen, constants);
}

/* Automatic objects */

/* The items that an image could hold, and the others. */
struct sorted_items {
  GArray *constants, *computed;
  unsigned constant_words;
};

static struct sorted_items sort_items(struct generator *gen,
                                      const struct initializer *initializer) {
  struct sorted_items sorted = {arena_array(gen->arena, sizeof(struct init_item)),
                                arena_array(gen->arena, sizeof(struct init_item)), 0};
  for (unsigned i = 0; i < initializer->count; i++) {
    const struct init_item *item = &initializer->items[i];
    bool is_constant = item->value->kind == EXPR_INTEGER || item->value->kind == EXPR_FLOAT;
    g_array_append_vals(is_constant ? sorted.constants : sorted.computed, item, 1);
    if (is_constant)
      sorted.constant_words += item_end_words(item) - item->offset_words;
  }
  return sorted;
}

/* The words of an image of the constants, or 0 if storing them one by one is shorter. */
static unsigned image_words(const struct sorted_items *sorted) {
  const GArray *constants = sorted->constants;
  if (constants->len == 0)
    return 0;
  unsigned words = item_end_words(&g_array_index(constants, struct init_item, constants->len - 1));
  return words + IMAGE_OVERHEAD_WORDS < 2 * sorted->constant_words ? words : 0;
}

/* Zeroes the object from the first word after `start_words` that no item fills. */
static void zero_the_rest(struct generator *gen, const struct symbol *local, unsigned start_words) {
  for (unsigned i = 0; i < local->initializer->count; i++) {
    const struct init_item *item = &local->initializer->items[i];
    if (item->offset_words <= start_words && !item->width_bits)
      start_words = MAX(start_words, item_end_words(item));
  }
  if (start_words >= local->size_words)
    return;
  struct place rest = place_within(gen, local_place(gen, local), local->type, start_words);
  LLVMValueRef zero = LLVMConstNull(LLVMInt8TypeInContext(gen->context));
  LLVMValueRef bytes = index_constant(gen, (local->size_words - start_words) * IR_BYTES_PER_WORD);
  LLVMBuildMemSet(gen->builder, rest.address, zero, bytes, IR_BYTES_PER_WORD);
}

static void store_items(struct generator *gen, struct place object, const struct init_item *items,
                        unsigned count) {
  for (const struct init_item *item = items; count--; item++) {
    struct place place = place_within(gen, object, item->value->type, item->offset_words);
    place.offset_bits = item->offset_bits;
    place.width_bits = item->width_bits;
    emit_into(gen, place, item->value);
  }
}

void emit_initializer(struct generator *gen, const struct symbol *local) {
  if (!local->initializer)
    return;
  struct place object = local_place(gen, local);
  struct sorted_items sorted = sort_items(gen, local->initializer);
  unsigned words = image_words(&sorted);
  zero_the_rest(gen, local, words);
  if (words == 0) {
    store_items(gen, object, local->initializer->items, local->initializer->count);
    return;
  }
  LLVMValueRef contents = constant_object(gen, (struct init_item *)sorted.constants->data,
                                          sorted.constants->len, words);
  struct place image = {.address = ir_add_image(gen->module, contents, "image")};
  emit_copy(gen, object, image, words);
  store_items(gen, object, (struct init_item *)sorted.computed->data, sorted.computed->len);
}
