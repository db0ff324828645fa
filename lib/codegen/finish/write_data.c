/* Variables with their .cinit records, and constants. */
#include "write.h"

#include "c2xx/notes.h"

enum {
  WORDS_A_LINE = 8,
  RECORD_HEADER_WORDS = 2,
};

static bool is_zero(const struct symbol *symbol, unsigned index) {
  return !initial_word(symbol, index).symbol && !initial_word(symbol, index).value;
}

static void write_words(struct writer *w, const struct symbol *symbol, unsigned first,
                        unsigned end) {
  for (unsigned i = first; i < end; i++) {
    g_string_append(w->out, (i - first) % WORDS_A_LINE ? "," : "\t.word\t");
    constant_print(w->out, initial_word(symbol, i));
    if (i + 1 == end || (i + 1 - first) % WORDS_A_LINE == 0)
      g_string_append_c(w->out, '\n');
  }
}

static void write_constant(struct writer *w, struct symbol *symbol) {
  bool is_data = symbol->kind == SYMBOL_CONSTANT;
  const char *section = write_section(w, symbol, is_data ? ".const" : ".text");
  if (is_data && symbol->section)
    note_write(w->out, &(struct note){NOTE_DATA, .subject = section});
  if (symbol->block) {
    g_string_append(w->out, "\t.sblock\t");
    write_quoted(w->out, section);
    g_string_append_c(w->out, '\n');
  }
  if (symbol->alignment_words > 1)
    g_string_append_printf(w->out, "\t.align\t%u\n", symbol->alignment_words);
  g_string_append_printf(w->out, "%s:\n", symbol->name);
  write_words(w, symbol, 0, MAX(symbol->size_words, 1));
}

static unsigned count_zeros(const struct symbol *symbol, unsigned first, unsigned end) {
  unsigned next = first;
  while (next < end && is_zero(symbol, next))
    next++;
  return next - first;
}

/* A run of zeros that is longer than a header gets a record of its own, which the linker drops if
 * start-up zeroes it anyway; and none at all, if the source does not spell it out. */
static void write_records(struct writer *w, const struct symbol *symbol) {
  unsigned end = MAX(symbol->image ? symbol->image->len : 0, symbol->initialized_words);
  end = end && symbol->is_never_zeroed ? symbol->size_words : end;
  if (end)
    g_string_append_printf(w->out, "\t.sect\t\".cinit:%s\"\n", symbol->name);
  for (unsigned first = 0, next; first < end; first = next) {
    unsigned zeros = count_zeros(symbol, first, end);
    next = first + zeros;
    bool is_gap = zeros > RECORD_HEADER_WORDS;
    while (!is_gap && next < end && (zeros = count_zeros(symbol, next, end)) <= RECORD_HEADER_WORDS)
      next += MAX(zeros, 1);
    if (is_gap && first >= symbol->initialized_words && !symbol->is_never_zeroed)
      continue;
    g_string_append_printf(w->out, "\t.word\t%u,", next - first);
    constant_print(w->out, (struct constant){(struct symbol *)symbol, (int32_t)first});
    g_string_append_c(w->out, '\n');
    write_words(w, symbol, first, next);
  }
  for (unsigned i = 0; symbol->history && i < symbol->history->len; i++)
    write_records(w, symbol->history->pdata[i]);
}

static void write_reservation(struct writer *w, const struct symbol *symbol, const char *section) {
  g_string_append_printf(w->out, "%s\t.usect\t", symbol->name);
  write_quoted(w->out, section);
  unsigned words = symbol->history ? 1 : symbol->size_words;
  g_string_append_printf(w->out, ",%u", symbol->holds_frames ? words : MAX(words, !symbol->block));
  if (symbol->block || symbol->alignment_words > 1)
    g_string_append_printf(w->out, ",%d", symbol->block != NULL);
  if (symbol->alignment_words > 1)
    g_string_append_printf(w->out, ",%u", symbol->alignment_words);
  g_string_append_c(w->out, '\n');
  write_debug_symbol(w, symbol);
  for (unsigned i = 0; symbol->history && i < symbol->history->len; i++)
    write_reservation(w, symbol->history->pdata[i], section);
}

static void write_variables(struct writer *w, struct symbol **members, unsigned count) {
  const struct symbol *first = members[0];
  const char *section = arena_printf(
      w->module->arena, "%s:%s%s", first->section ? first->section : ".bss",
      (first->block ? first->block->needs_daram : first->needs_daram) ? "daram:" : "", first->name);
  bool is_kept = first->section;
  g_string_append_c(w->out, '\n');
  for (unsigned i = 0; i < count; i++) {
    write_reservation(w, members[i], section);
    is_kept |= members[i]->is_kept;
  }
  if (!is_kept) {
    g_string_append(w->out, "\t.clink\t");
    write_quoted(w->out, section);
    g_string_append_c(w->out, '\n');
  }
  if (first->section && !first->is_never_zeroed)
    note_write(w->out, &(struct note){NOTE_ZERO, .subject = section});
  for (unsigned i = 0; i < count; i++)
    write_records(w, members[i]);
}

void write_data(struct writer *w, struct symbol *symbol) {
  if (symbol->kind != SYMBOL_VARIABLE) {
    write_constant(w, symbol);
    write_debug_symbol(w, symbol);
  } else if (!symbol->block) {
    write_variables(w, &symbol, 1);
  } else if (symbol->block->members->pdata[0] == symbol) {
    write_variables(w, (struct symbol **)symbol->block->members->pdata,
                    symbol->block->members->len);
  }
}
