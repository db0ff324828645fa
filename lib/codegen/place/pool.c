/* Constant pools. An operand that is a whole word takes a second word of code and a second cycle,
 * and the multiplier and SUBC take none at all. So where DP is known, a constant is kept in the
 * rest of that page, which start-up initializes like any variable:
 *
 *     ADD  #1000              ADD constants$0
 *     SPLK #23170,t    ==>    MPY constants$0+1
 *     MPY  t
 */
#include "place.h"

#include "c2xx/notes.h"

/* Of RAM, in all pools. What the first costs in code, if start-up copies nothing else. */
enum { MAX_POOLED_WORDS = 40, RECORD_WORDS = 2, COPIER_WORDS = 8 };
static const double LEAST_RUNS = 6; /* to make up for the copy */

struct pooled {
  struct page_block *page;
  struct constant word;
  GPtrArray *users; /* of struct insn */
  double saved_words, saved_cycles;
};

/* Notes, while variables can still be told apart, which reads are of a constant. */
void find_stored_constants(struct function *fn) {
  g_autofree struct insn **stores = g_new0(struct insn *, fn->variables->len);
  g_autofree bool *varies = g_new0(bool, fn->variables->len);
  for (unsigned round = 0; round < 2 && fn->module->options->may_pool_constants; round++) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct insn, insn, block->first) {
        const struct variable *variable = insn->operand.variable;
        if (!is_temporary(&insn->operand) || variable->words > 1 || variable->is_argument)
          continue;
        struct insn **store = &stores[variable->id];
        if (round && !varies[variable->id] && *store && insn != *store) {
          insn->stored_by = *store;
          (*store)->reader_count++;
        } else if (!round && insn_writes(insn) & ISA_RES_MEM) {
          varies[variable->id] |= *store || insn->op != ISA_SPLK;
          *store = insn;
        }
      }
    }
  }
}

/* The form that takes the constant of `insn` from memory, or ISA_NOP. */
static enum isa_op memory_form(const struct insn *insn) {
  if (insn->stored_by)
    return insn->operand.kind == OPERAND_REGISTER || insn->operand.update ? ISA_NOP : insn->op;
  switch (insn->op) {
    /* clang-format off */
  case ISA_LACC_IMM: return ISA_LACC;
  case ISA_ADD_LONG: return ISA_ADD;
  case ISA_SUB_LONG: return ISA_SUB;
  case ISA_AND_IMM:  return insn->shift ? ISA_NOP : ISA_AND;
  case ISA_OR_IMM:   return insn->shift ? ISA_NOP : ISA_OR;
  case ISA_XOR_IMM:  return insn->shift ? ISA_NOP : ISA_XOR;
  /* clang-format on */
  default:
    return ISA_NOP;
  }
}

/* Shifts as much as it can, so that all powers of two share one word. */
static unsigned extra_shift(const struct insn *insn) {
  bool shifts = insn->op == ISA_LACC_IMM || insn->op == ISA_ADD_LONG || insn->op == ISA_SUB_LONG;
  uint16_t word = insn->constant.value;
  return !shifts || insn->constant.symbol || !word || word > INT16_MAX
             ? 0
             : MIN((unsigned)__builtin_ctz(word), (unsigned)MAX_SHIFT - insn->shift);
}

static struct constant word_of(const struct insn *insn) {
  struct constant word = (insn->stored_by ? insn->stored_by : insn)->constant;
  word.value = (int16_t)((uint16_t)word.value >> extra_shift(insn));
  return word;
}

/* The linker finds the targets of jumps and calls by the addresses in the code. */
static bool may_pool(struct constant word) {
  return !word.symbol ? word.value != 0
                      : word.symbol->kind != SYMBOL_FUNCTION && word.symbol->kind != SYMBOL_LABEL;
}

static struct page_block *open_page(const struct module *module, int64_t page) {
  const struct symbol *first = page == MODE_UNKNOWN ? NULL : page_address(module, page).symbol;
  return first && may_share_block(module, first) && first->block->size_words < ISA_PAGE_WORDS
             ? first->block
             : NULL;
}

struct survey {
  struct module *module;
  GPtrArray *all; /* of struct pooled */
  GHashTable *by_word;
};

static void add_user(struct survey *s, const struct function *fn, struct insn *insn,
                     struct page_block *page) {
  struct arena *arena = s->module->arena;
  struct constant word = word_of(insn);
  char *key = arena_printf(arena, "%u %d %d", ((struct symbol *)page->members->pdata[0])->id,
                           word.symbol ? (int)word.symbol->id : -1, word.value);
  struct pooled *it = g_hash_table_lookup(s->by_word, key);
  if (!it) {
    it = arena_copy(arena, &(struct pooled){page, word, arena_ptr_array(arena), 0, 0}, sizeof *it);
    g_hash_table_insert(s->by_word, key, it);
    g_ptr_array_add(s->all, it);
  }
  g_ptr_array_add(it->users, insn);
  const struct insn *saved = insn->stored_by ? insn->stored_by : insn;
  double share = insn->stored_by ? (double)op_words(ISA_SPLK) / saved->reader_count : 1;
  it->saved_words += share;
  it->saved_cycles += fn->prefers_size ? 0 : share * saved->block->frequency * fn->frequency;
}

static void survey_function(struct survey *s, struct function *fn) {
  g_autofree int64_t *pages = find_known_pages(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->loop &&
        block->loop->header->is_delay) /* its time must not hang on what else is hot */
      continue;
    int64_t page = pages[block->index];
    FOR_LIST (struct insn, insn, block->first) {
      if (memory_form(insn) != ISA_NOP && !insn->is_fixed && may_pool(word_of(insn)) &&
          open_page(s->module, page))
        add_user(s, fn, insn, open_page(s->module, page));
      page = page_after(insn, page);
    }
  }
}

static double gain_of(const struct pooled *it) {
  return it->saved_words - 1 + MAX(it->saved_cycles - LEAST_RUNS, 0);
}

static int most_gain_first(gconstpointer a, gconstpointer b) {
  return order_of(gain_of(*(struct pooled *const *)b), gain_of(*(struct pooled *const *)a));
}

static struct symbol *pool_of(struct module *module, struct page_block *page) {
  struct symbol *pool = page->members->pdata[page->members->len - 1];
  if (pool->is_pool)
    return pool;
  pool = module_add_symbol(module, SYMBOL_VARIABLE,
                           arena_printf(module->arena, POOL_PREFIX "%u", pool->id));
  pool->is_defined = pool->is_pool = true;
  pool->image = arena_array(module->arena, sizeof(struct constant));
  pool->block = page;
  pool->block_offset = page->size_words;
  g_ptr_array_add(page->members, pool);
  return pool;
}

static void use_pool(struct module *module, const struct pooled *it) {
  struct symbol *pool = pool_of(module, it->page);
  FOR_EACH (struct insn, insn, it->users) {
    struct insn *store = insn->stored_by;
    insn->shift += extra_shift(insn);
    insn->op = memory_form(insn);
    insn->operand = direct_operand(pool, (int32_t)pool->size_words);
    insn->constant = store ? insn->constant : (struct constant){0};
    if (store && !--store->reader_count && !store->operand.update)
      insn_remove(store);
  }
  g_array_append_val(pool->image, it->word);
  pool->size_words++;
  it->page->size_words++;
  module->daram_words -= it->page->needs_daram;
}

static bool initializes_anything(const struct module *module) {
  FOR_EACH (const struct symbol, symbol, module->symbols) {
    if (symbol->image && symbol->image->len &&
        (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT))
      return true;
  }
  return false;
}

/* Whether the constants of a page, of which `first` gains most, pay for a pool. */
static bool pays_to_open(const struct survey *s, unsigned first, unsigned room) {
  const struct page_block *page = ((struct pooled *)s->all->pdata[first])->page;
  double gain = -RECORD_WORDS - (initializes_anything(s->module) ? 0 : COPIER_WORDS);
  for (unsigned i = first; i < s->all->len && room; i++) {
    const struct pooled *it = s->all->pdata[i];
    gain += it->page == page ? MAX(gain_of(it), 0) : 0;
    room -= it->page == page;
  }
  return gain > 0;
}

void pool_constants(struct module *module) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GHashTable) by_word = g_hash_table_new(g_str_hash, g_str_equal);
  struct survey s = {module, all, by_word};
  FOR_EACH (struct function, fn, module->functions) {
    if (fn->optimizes && module->options->may_pool_constants && !module->is_legacy)
      survey_function(&s, fn);
  }
  g_ptr_array_sort(all, most_gain_first);
  unsigned left = MAX_POOLED_WORDS;
  FOR_EACH (struct pooled, it, all) {
    const struct page_block *page = it->page;
    const struct symbol *last = page->members->pdata[page->members->len - 1];
    unsigned room = MIN(MIN(left, ISA_PAGE_WORDS - page->size_words),
                        page->needs_daram ? module->daram_words : left);
    if (room && gain_of(it) > 0 && (last->is_pool || pays_to_open(&s, it_index, room))) {
      use_pool(module, it);
      left--;
    }
  }
}
