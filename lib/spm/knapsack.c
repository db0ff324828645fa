/* The 0/1 knapsack, by dynamic programming over its capacity.
 *
 * First the items that are clearly in or out are settled by the bound of Dembo and Hammer (1980):
 * with the profit per word of the first item that greedy filling cannot take as the price of a
 * word, going against an item's sign of profit less price costs at least that difference. */
#include "solver.h"

#include <math.h>

static struct knapsack_item *item_at(GArray *items, unsigned index) {
  return &g_array_index(items, struct knapsack_item, index);
}

static int by_density(gconstpointer left, gconstpointer right) {
  const struct knapsack_item *a = left, *b = right;
  double ahead = a->profit * b->size_words - b->profit * a->size_words;
  return (ahead < 0) - (ahead > 0);
}

struct greedy_fill {
  double word_price;
  double slack; /* between the bound and what greedy filling reaches */
};

static struct greedy_fill fill_sorted(GArray *items, unsigned room_words) {
  struct greedy_fill fill = {0};
  for (unsigned i = 0; i < items->len; i++) {
    const struct knapsack_item *item = item_at(items, i);
    if (item->size_words <= room_words) {
      room_words -= item->size_words;
      fill.slack -= fill.word_price > 0 ? item->profit : 0;
    } else if (fill.word_price == 0) {
      fill.word_price = item->profit / item->size_words;
      fill.slack = fill.word_price * room_words;
    }
  }
  return fill;
}

static void solve_open(GPtrArray *open, unsigned capacity_words) {
  size_t row_bytes = capacity_words / CHAR_BIT + 1;
  g_autofree double *best = g_new0(double, capacity_words + 1);
  g_autofree uint8_t *takes = g_new0(uint8_t, open->len * row_bytes);
  for (unsigned i = 0; i < open->len; i++) {
    const struct knapsack_item *item = open->pdata[i];
    for (int words = (int)capacity_words; words >= (int)item->size_words; words--)
      if (best[words - item->size_words] + item->profit > best[words]) {
        best[words] = best[words - item->size_words] + item->profit;
        takes[i * row_bytes + words / CHAR_BIT] |= 1 << words % CHAR_BIT;
      }
  }
  for (unsigned i = open->len, words = capacity_words; i-- > 0;) {
    struct knapsack_item *item = open->pdata[i];
    item->is_taken = takes[i * row_bytes + words / CHAR_BIT] >> words % CHAR_BIT & 1;
    words -= item->is_taken ? item->size_words : 0;
  }
}

double knapsack_solve(GArray *items, unsigned capacity_words) {
  g_array_sort(items, by_density);
  struct greedy_fill fill = fill_sorted(items, capacity_words);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  unsigned open_words = 0;
  for (unsigned i = 0; i < items->len; i++) {
    struct knapsack_item *item = item_at(items, i);
    double surplus = item->profit - fill.word_price * item->size_words;
    bool is_settled = fabs(surplus) > fill.slack + 1e-9 * (item->profit + fill.slack);
    item->is_taken = is_settled && surplus > 0;
    capacity_words -= item->is_taken ? item->size_words : 0;
    if (!is_settled) {
      g_ptr_array_add(open, item);
      open_words += item->size_words;
    }
  }
  solve_open(open, MIN(capacity_words, open_words));
  double profit = 0;
  for (unsigned i = 0; i < items->len; i++)
    profit += item_at(items, i)->is_taken ? item_at(items, i)->profit : 0;
  return profit;
}

static double density(const struct knapsack_item *item) {
  return item->size_words ? item->profit / item->size_words : INFINITY;
}

/* Keeps the first `count` items that are denser than `pivot`, or for a `sign` of -1 less dense. */
static unsigned keep_side(GArray *items, unsigned count, double pivot, int sign) {
  unsigned kept = 0;
  for (unsigned i = 0; i < count; i++)
    if (sign * density(item_at(items, i)) > sign * pivot)
      *item_at(items, kept++) = *item_at(items, i);
  return kept;
}

/* By selection, which takes linear time (Balas and Zemel, 1980). */
double knapsack_word_price(GArray *items, unsigned capacity_words) {
  for (unsigned count = items->len; count > 0;) {
    double pivot = density(item_at(items, count / 2));
    unsigned denser_words = 0, equal_words = 0;
    for (unsigned i = 0; i < count; i++) {
      const struct knapsack_item *item = item_at(items, i);
      denser_words += density(item) > pivot ? item->size_words : 0;
      equal_words += density(item) == pivot ? item->size_words : 0;
    }
    bool is_denser = denser_words > capacity_words;
    if (!is_denser && denser_words + equal_words > capacity_words)
      return pivot;
    capacity_words -= is_denser ? 0 : denser_words + equal_words;
    count = keep_side(items, count, pivot, is_denser ? 1 : -1);
  }
  return 0;
}
