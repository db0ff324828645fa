/* Giving addresses to pieces, some of which must not cross a page or must be aligned.
 *
 * The memory is filled upward. Wherever a demanding piece can start, the most demanding one does.
 * Otherwise a free piece bridges the way to the next page, and only if none is left is a word of
 * padding spent. */
#include "solver.h"

static bool is_free(const struct spm_piece *piece) {
  return piece->alignment_words <= 1 && (!piece->page_words || piece->size_words <= 1);
}

static bool can_start(const struct spm_piece *piece, unsigned address) {
  if (piece->alignment_words && address % piece->alignment_words)
    return false;
  unsigned offset = piece->page_words ? address % piece->page_words : 0;
  return offset == 0 || offset + piece->size_words <= piece->page_words;
}

static int by_urgency(gconstpointer left, gconstpointer right) {
  const struct spm_piece *a = *(struct spm_piece *const *)left,
                         *b = *(struct spm_piece *const *)right;
  if (is_free(a) != is_free(b))
    return is_free(a) - is_free(b);
  if (a->alignment_words != b->alignment_words)
    return (int)b->alignment_words - (int)a->alignment_words;
  if (a->group != b->group)
    return (int)a->group - (int)b->group;
  return (int)b->size_words - (int)a->size_words;
}

/* How many words from `address` on the piece must wait. */
static unsigned padding(const struct spm_piece *piece, unsigned address) {
  unsigned words = 0;
  while (!can_start(piece, address + words))
    words++;
  return words;
}

/* The index of the piece to put at `address`, or the count if padding is better. While a demanding
 * piece waits, the free piece is taken that leaves it the least to wait for. */
static unsigned choose(const GPtrArray *waiting, unsigned address) {
  const struct spm_piece *first = waiting->pdata[0];
  unsigned best = waiting->len, best_padding = padding(first, address);
  for (unsigned i = 0; i < waiting->len; i++) {
    const struct spm_piece *piece = waiting->pdata[i];
    if (!can_start(piece, address))
      continue;
    unsigned after = i == 0 ? 0 : padding(first, address + piece->size_words);
    if (i == 0 || (!is_free(piece) && after < best_padding))
      return i;
    if (after < best_padding) {
      best = i;
      best_padding = after;
    }
  }
  return best;
}

unsigned spm_pack(struct spm_piece *pieces, unsigned count, unsigned origin) {
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  for (unsigned i = 0; i < count; i++)
    g_ptr_array_add(waiting, &pieces[i]);
  g_ptr_array_sort(waiting, by_urgency);
  unsigned address = origin;
  while (waiting->len) {
    unsigned next = choose(waiting, address);
    if (next == waiting->len) {
      address++;
      continue;
    }
    struct spm_piece *piece = g_ptr_array_remove_index(waiting, next);
    piece->address = address;
    address += piece->size_words;
  }
  return address;
}
