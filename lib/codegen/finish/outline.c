/* Outlining. A run of instructions that recurs in the functions whose goal is size becomes a
 * fragment, which each place calls; CALL and RET change nothing that the run can see. Repeats are
 * the intervals of a suffix array, and the most profitable go first. */
#include "levels.h"
#include "passes.h"

#include "c2xx/outlined.h"

#include <string.h>

enum { MAX_RUN = 48, CALL_WORDS = 2, RETURN_WORDS = 1, MAX_ROUNDS = 4 };

/* The module's code as one string. Equal instructions have equal letters; a letter that stands once
 * ends each stretch that may be outlined. */
struct text {
  GPtrArray *insns; /* NULL for such an end, and once an instruction has been outlined */
  GArray *letters;
  GHashTable *alphabet;
  unsigned letter_count;
};

struct repeat {
  unsigned first, count; /* in the suffix array */
  unsigned length;
  int gain;
};

static guint hash_insn(gconstpointer key) {
  const struct insn *insn = key;
  const struct symbol *symbol = insn->operand.symbol ? insn->operand.symbol : insn->constant.symbol;
  return ((insn->op * 31 + insn->constant.value) * 31 + insn->operand.offset) * 31 +
         (symbol ? symbol->id : 0);
}

static gboolean are_equal(gconstpointer a, gconstpointer b) {
  return insn_equal(a, b);
}

static void append(struct text *text, struct insn *insn) {
  unsigned letter = insn ? GPOINTER_TO_UINT(g_hash_table_lookup(text->alphabet, insn)) : 0;
  if (!letter)
    letter = ++text->letter_count;
  if (insn && letter == text->letter_count)
    g_hash_table_insert(text->alphabet, insn, GUINT_TO_POINTER(letter));
  g_ptr_array_add(text->insns, insn);
  g_array_append_val(text->letters, letter);
}

/* A call holds the fragment's return address on the hardware stack, unless it comes last and so
 * becomes a jump. A word that is on its way through that stack takes the same room. */
static void append_block(struct text *text, const struct levels *levels, const struct function *fn,
                         const struct block *block) {
  bool is_pushed = false;
  FOR_LIST (struct insn, insn, block->first) {
    bool is_call = insn->op == ISA_CALL && !insn->is_fixed;
    bool stays = is_pushed || insn->op >= ISA_OP_COUNT || insn->op == ISA_NOP ||
                 insn_is_branch(insn) ||
                 (!is_call && (insn_writes(insn) & (ISA_RES_STACK | ISA_RES_INTM)));
    if (!is_call && insn_writes(insn) & ISA_RES_STACK)
      is_pushed = insn->op == ISA_PSHD || insn->op == ISA_PUSH;
    if (!stays)
      append(text, insn);
    if (stays || (is_call && !has_room_around(levels, fn, insn)))
      append(text, NULL);
  }
  append(text, NULL);
}

static unsigned shared_length(const struct text *text, unsigned a, unsigned b) {
  const unsigned *letters = (const unsigned *)text->letters->data;
  unsigned length = 0;
  while (length < MAX_RUN && letters[a + length] == letters[b + length])
    length++;
  return length;
}

static int compare_suffixes(gconstpointer a_key, gconstpointer b_key, gpointer data) {
  const struct text *text = data;
  unsigned a = *(const unsigned *)a_key, b = *(const unsigned *)b_key,
           length = shared_length(text, a, b);
  if (length == MAX_RUN)
    return (int)a - (int)b;
  return (int)g_array_index(text->letters, unsigned, a + length) -
         (int)g_array_index(text->letters, unsigned, b + length);
}

static struct insn *insn_at(const struct text *text, unsigned position) {
  return text->insns->pdata[position];
}

static int gain_of(const struct text *text, unsigned start, unsigned length, unsigned count) {
  int words = 0;
  for (unsigned i = 0; i < length; i++)
    words += (int)op_words(insn_at(text, start + i)->op);
  bool ends_in_call = insn_at(text, start + length - 1)->op == ISA_CALL;
  return (int)count * (words - CALL_WORDS) - words - (ends_in_call ? 0 : RETURN_WORDS);
}

static void find_repeats(const struct text *text, const GArray *suffixes, GArray *repeats) {
  unsigned starts[MAX_RUN + 1], open = 0; /* where the interval of each length began */
  for (unsigned i = 1; i <= suffixes->len; i++) {
    unsigned before = g_array_index(suffixes, unsigned, i - 1);
    unsigned length =
        i < suffixes->len ? shared_length(text, before, g_array_index(suffixes, unsigned, i)) : 0;
    for (; open > length; open--) {
      struct repeat repeat = {starts[open], i - starts[open], open,
                              gain_of(text, before, open, i - starts[open])};
      if (repeat.gain > 0)
        g_array_append_val(repeats, repeat);
    }
    while (open < length)
      starts[++open] = i - 1;
  }
}

static int compare_numbers(gconstpointer a, gconstpointer b) {
  return (int)*(const unsigned *)a - (int)*(const unsigned *)b;
}

static bool is_intact(const struct text *text, unsigned start, unsigned length) {
  for (unsigned i = 0; i < length; i++) {
    if (!insn_at(text, start + i))
      return false;
  }
  const struct insn *last = insn_at(text, start + length - 1);
  /* The call can do the work of a MAR before it. */
  return insn_at(text, start)->op != ISA_MAR && !insn_is_repeated(insn_at(text, start)) &&
         !(last->next && insn_is_repeated(last->next));
}

/* The places of a repeat that are still there and apart. */
static GArray *places_of(const struct text *text, const GArray *suffixes,
                         const struct repeat *repeat) {
  GArray *places = g_array_new(FALSE, FALSE, sizeof(unsigned));
  g_array_append_vals(places, &g_array_index(suffixes, unsigned, repeat->first), repeat->count);
  g_array_sort(places, compare_numbers);
  unsigned count = 0, free_from = 0;
  for (unsigned i = 0; i < places->len; i++) {
    unsigned start = g_array_index(places, unsigned, i);
    if (start >= free_from && is_intact(text, start, repeat->length)) {
      g_array_index(places, unsigned, count++) = start;
      free_from = start + repeat->length;
    }
  }
  return g_array_set_size(places, count);
}

static void make_fragment(struct module *module, struct text *text, const GArray *places,
                          unsigned length) {
  struct symbol *symbol =
      module_add_symbol(module, SYMBOL_FUNCTION,
                        arena_printf(module->arena, OUTLINED_PREFIX "%u", module->functions->len));
  struct function *fn = module_add_function(module, symbol);
  fn->prefers_size = fn->optimizes = true;
  struct cursor end = {.fn = fn, .block = cfg_add_block(fn)};
  for (unsigned i = 0; i < length; i++)
    emit_like(&end, insn_at(text, g_array_index(places, unsigned, 0) + i))->line = fn->line;
  if (end.block->last->op == ISA_CALL)
    end.block->last->op = ISA_B;
  else
    emit(&end, ISA_RET);
  for (unsigned place = 0; place < places->len; place++) {
    unsigned start = g_array_index(places, unsigned, place);
    struct cursor at = cursor_before(fn, insn_at(text, start));
    emit_call_to(&at, symbol);
    for (unsigned i = start; i < start + length; i++) {
      insn_remove(insn_at(text, i));
      text->insns->pdata[i] = NULL;
    }
  }
}

static int most_gain_first(gconstpointer a, gconstpointer b, gpointer unused) {
  (void)unused;
  const struct repeat *x = a, *y = b;
  return x->gain != y->gain     ? y->gain - x->gain
         : x->first != y->first ? (int)x->first - (int)y->first
                                : (int)x->length - (int)y->length;
}

/* A repeat that has lost places to others waits its turn again. */
static void take_repeats(struct module *module, struct text *text, const GArray *suffixes,
                         GArray *repeats) {
  g_autoptr(GSequence) queue = g_sequence_new(NULL);
  for (unsigned i = 0; i < repeats->len; i++)
    g_sequence_insert_sorted(queue, &g_array_index(repeats, struct repeat, i), most_gain_first,
                             NULL);
  while (!g_sequence_is_empty(queue)) {
    struct repeat *repeat = g_sequence_get(g_sequence_get_begin_iter(queue));
    g_sequence_remove(g_sequence_get_begin_iter(queue));
    g_autoptr(GArray) places = places_of(text, suffixes, repeat);
    int gain = places->len
                   ? gain_of(text, g_array_index(places, unsigned, 0), repeat->length, places->len)
                   : 0;
    if (gain == repeat->gain)
      make_fragment(module, text, places, repeat->length);
    else if ((repeat->gain = gain) > 0)
      g_sequence_insert_sorted(queue, repeat, most_gain_first, NULL);
  }
}

/* Code in a section of the user's may have to run while the rest cannot be read. */
static bool may_outline(const struct function *fn) {
  return fn->prefers_size && fn->optimizes && !fn->symbol->section && !fn->is_reset;
}

static bool outline_once(struct module *module) {
  struct arena *arena = arena_new();
  struct text text = {arena_ptr_array(arena), arena_array(arena, sizeof(unsigned)),
                      arena_table(arena, hash_insn, are_equal), 0};
  struct levels levels = find_levels(arena, module);
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      if (may_outline(fn) && has_room_for_fragment(&levels, fn))
        append_block(&text, &levels, fn, block);
    }
  }
  GArray *suffixes = arena_array(arena, sizeof(unsigned)),
         *repeats = arena_array(arena, sizeof(struct repeat));
  FOR_EACH (struct insn, insn, text.insns) {
    if (insn)
      g_array_append_val(suffixes, insn_index);
  }
  g_array_sort_with_data(suffixes, compare_suffixes, &text);
  find_repeats(&text, suffixes, repeats);
  unsigned count = module->functions->len;
  take_repeats(module, &text, suffixes, repeats);
  arena_free(arena);
  return module->functions->len > count;
}

void outline(struct module *module) {
  for (unsigned round = 0; round < MAX_ROUNDS && outline_once(module); round++)
    continue;
}
