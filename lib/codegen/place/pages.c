/* Groups variables into blocks that the linker keeps within one data page, so that accesses to them
 * share an LDP. Two variables attract each other by how often one is accessed right after the
 * other; the strongest ties for their size are joined first. */
#include "place.h"

#include <math.h>

enum { MIN_ALIGNING_ACCESSES = 24 };
enum { PAGE_KEY_BITS = 18, PAGE_KEY_BIAS = 1 << 16 };

static struct constant resolved(struct constant address) {
  while (address.symbol && address.symbol->parent && !address.symbol->is_weak)
    address =
        (struct constant){address.symbol->parent, address.value + address.symbol->parent_offset};
  return address;
}

static bool is_long(const struct symbol *symbol) {
  return symbol->is_scalar && symbol->size_words == 2;
}

int64_t page_of(const struct operand *direct) {
  struct constant address = resolved((struct constant){direct->symbol, direct->offset});
  const struct symbol *symbol = address.symbol;
  bool is_within = symbol && address.value >= 0 && (unsigned)address.value < symbol->size_words;
  if (!symbol) {
    address.value &= WORD_MASK & -ISA_PAGE_WORDS;
  } else if (is_within && symbol->block && !symbol->is_weak) {
    address.value = (int)(symbol->block_offset + address.value) & -ISA_PAGE_WORDS;
    symbol = symbol->block->members->pdata[0];
  } else if (is_within && is_long(symbol)) {
    address.value = 0; /* by TI's convention, a long never lies across pages */
  }
  return (int64_t)(symbol ? symbol->id + 1 : 0) << PAGE_KEY_BITS | (address.value + PAGE_KEY_BIAS);
}

struct constant page_address(const struct module *module, int64_t page) {
  int64_t id = page >> PAGE_KEY_BITS;
  return (struct constant){id ? module->symbols->pdata[id - 1] : NULL,
                           (int32_t)(page & ((1 << PAGE_KEY_BITS) - 1)) - PAGE_KEY_BIAS};
}

struct tie {
  struct symbol *a, *b;
  double weight;
};

struct survey {
  struct module *module;
  GHashTable *by_pair;
  GPtrArray *ties;
  unsigned *accesses; /* by symbol */
};

bool may_share_block(const struct module *module, const struct symbol *symbol) {
  return symbol->kind == SYMBOL_VARIABLE && symbol->block && !symbol->section && !symbol->is_weak &&
         !symbol->is_alone && symbol->alignment_words <= 1 && !module->options->split_sections;
}

/* In a section of the user's, a variable may have to lie exactly behind the one before. */
static void give_block(struct module *module, struct symbol *symbol) {
  if (symbol->block || !symbol->is_defined || (symbol->section && !is_long(symbol)))
    return;
  symbol->block = ARENA_NEW(module->arena, struct page_block);
  *symbol->block =
      (struct page_block){arena_ptr_array(module->arena), symbol->size_words, symbol->needs_daram};
  g_ptr_array_add(symbol->block->members, symbol);
}

/* A variable of more than a page has to start one, which can leave a gap before it. */
static void count_access(struct survey *s, struct symbol *symbol) {
  if (symbol->size_words <= ISA_PAGE_WORDS || symbol->holds_frames ||
      (symbol->kind == SYMBOL_VARIABLE && ++s->accesses[symbol->id] >= MIN_ALIGNING_ACCESSES))
    give_block(s->module, symbol);
}

static void add_tie(struct survey *s, struct symbol *a, struct symbol *b, double weight) {
  if (!a || !b || a == b)
    return;
  gint64 key = (gint64)MIN(a->id, b->id) << 32 | MAX(a->id, b->id);
  struct tie *tie = g_hash_table_lookup(s->by_pair, &key);
  if (!tie) {
    tie = arena_copy(s->module->arena, &(struct tie){a, b, 0}, sizeof *tie);
    g_hash_table_insert(s->by_pair, arena_copy(s->module->arena, &key, sizeof key), tie);
    g_ptr_array_add(s->ties, tie);
  }
  tie->weight += weight;
}

static double weight_of(const struct function *fn, const struct block *block) {
  return code_cost(fn, block, 1, 2 * (fn->prefers_size ? 1 : fn->frequency));
}

static void survey_function(struct survey *s, struct function *fn) {
  g_autofree struct symbol **firsts = g_new0(struct symbol *, fn->blocks->len);
  g_autofree struct symbol **lasts = g_new0(struct symbol *, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks) {
    struct symbol **last = &lasts[block->index];
    FOR_LIST (struct insn, insn, block->first) {
      struct symbol *symbol = insn->operand.kind == OPERAND_DIRECT
                                  ? resolved((struct constant){insn->operand.symbol, 0}).symbol
                                  : NULL;
      if (symbol)
        count_access(s, symbol);
      if (!symbol || !may_share_block(s->module, symbol))
        continue;
      add_tie(s, *last, symbol, weight_of(fn, block));
      firsts[block->index] = *last ? firsts[block->index] : symbol;
      *last = symbol;
    }
    if (!*last && block->predecessors->len)
      *last = lasts[predecessor(block, 0)->index];
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_EACH (struct block, from, block->predecessors)
      add_tie(s, lasts[from->index], firsts[block->index],
              MIN(weight_of(fn, from), weight_of(fn, block)));
  }
}

static double strength(const struct tie *tie) {
  return tie->weight / sqrt(tie->a->size_words + tie->b->size_words + 1);
}

static int strongest_first(gconstpointer a, gconstpointer b) {
  double x = strength(*(struct tie *const *)a), y = strength(*(struct tie *const *)b);
  return order_of(y, x);
}

/* A large variable joins others only for a gain: a block can be placed in fast memory only whole.
 */
static void join(struct module *module, const struct tie *tie) {
  struct page_block *kept = tie->a->block, *other = tie->b->block;
  unsigned larger = MAX(tie->a->holds_frames ? 0 : tie->a->size_words,
                        tie->b->holds_frames ? 0 : tie->b->size_words);
  unsigned more_daram =
      kept->needs_daram == other->needs_daram ? 0 : (kept->needs_daram ? other : kept)->size_words;
  if (kept == other || kept->size_words + other->size_words > ISA_PAGE_WORDS ||
      more_daram > module->daram_words ||
      (larger > MAX_PAGE_SHARER_WORDS && tie->weight * MAX_PAGE_SHARER_WORDS / 4 < larger))
    return;
  module->daram_words -= more_daram;
  kept->needs_daram |= other->needs_daram;
  FOR_EACH (struct symbol, member, other->members) {
    member->block = kept;
    g_ptr_array_add(kept->members, member);
  }
  kept->size_words += other->size_words;
}

static bool is_initialized(const struct symbol *symbol) {
  return symbol->image && symbol->image->len;
}

/* Frames first, then the initialized variables side by side, so that their records merge. */
static int compare_members(gconstpointer a_key, gconstpointer b_key) {
  const struct symbol *a = *(struct symbol *const *)a_key, *b = *(struct symbol *const *)b_key;
  if (a->holds_frames != b->holds_frames)
    return b->holds_frames - a->holds_frames;
  return is_initialized(a) != is_initialized(b) ? is_initialized(b) - is_initialized(a)
                                                : (int)a->id - (int)b->id;
}

static void order_members(struct page_block *block) {
  g_ptr_array_sort(block->members, compare_members);
  unsigned offset = 0;
  FOR_EACH (struct symbol, member, block->members) {
    member->block_offset = offset;
    offset += member->size_words;
  }
}

void lay_out_pages(struct module *module) {
  g_autoptr(GHashTable) by_pair = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GPtrArray) ties = g_ptr_array_new();
  struct survey s = {module, by_pair, ties,
                     ARENA_ARRAY(module->arena, unsigned, module->symbols->len)};
  FOR_EACH (struct function, fn, module->functions)
    survey_function(&s, fn);
  FOR_EACH (struct symbol, symbol, module->symbols) {
    if (is_long(symbol) && symbol->kind != SYMBOL_PROGRAM && !symbol->parent)
      give_block(module, symbol);
  }
  g_ptr_array_sort(ties, strongest_first);
  FOR_EACH (struct tie, tie, ties)
    join(module, tie);
  FOR_EACH (struct symbol, symbol, module->symbols) {
    if (symbol->block && symbol->block->members->pdata[0] == symbol)
      order_members(symbol->block);
  }
}
