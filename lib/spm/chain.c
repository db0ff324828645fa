/* The knapsack of a chain: links that lie side by side, where each run of taken links costs extra.
 *
 * With best[i][w][t] the most that the first i links gain in w words, t saying whether link i is
 * taken, each link has four transitions. That takes time and bits in proportion to links times
 * words, and gives the best choice for every capacity at once. */
#include "c2xx/spm.h"

#include <math.h>

enum { LEFT, TAKEN, STATES };

struct spm_chain {
  GArray *links;
  unsigned row_words; /* one more than the capacity */
  double *best;       /* [words][state], after the last link */
  uint8_t *came_from; /* [link][words]: bit N is the state before, for state N */
};

static const struct spm_link *link_at(const struct spm_chain *chain, unsigned index) {
  static const struct spm_link none;
  return index < chain->links->len ? &g_array_index(chain->links, struct spm_link, index) : &none;
}

/* What it takes to go on to link `index` in `state`, from the link before it in `before`. */
static unsigned step_words(const struct spm_chain *chain, unsigned index, int before, int state) {
  return state == TAKEN    ? link_at(chain, index)->size_words
         : before == TAKEN ? link_at(chain, index - 1)->exit_words
                           : 0;
}

static double step_gain(const struct spm_chain *chain, unsigned index, int before, int state) {
  const struct spm_link *last = link_at(chain, index - 1);
  double loss = before == state ? 0 : before == TAKEN ? last->exit_loss : last->entry_loss;
  return (state == TAKEN ? link_at(chain, index)->gain : 0) - loss;
}

static void add_link(struct spm_chain *chain, unsigned index, double *next) {
  uint8_t *came_from = &chain->came_from[(size_t)index * chain->row_words];
  for (unsigned i = 0; i < STATES * chain->row_words; i++)
    next[i] = -INFINITY;
  for (int state = LEFT; state < STATES; state++)
    for (int before = LEFT; before < STATES; before++) {
      unsigned step = step_words(chain, index, before, state);
      double gain = step_gain(chain, index, before, state);
      for (unsigned words = step; words < chain->row_words; words++) {
        double sum = chain->best[STATES * (words - step) + before] + gain;
        if (sum > next[STATES * words + state]) {
          next[STATES * words + state] = sum;
          came_from[words] |= before << state;
        }
      }
    }
  memcpy(chain->best, next, STATES * chain->row_words * sizeof *next);
}

/* One more link, which is left, ends the last run. */
struct spm_chain *spm_chain_solve(GArray *links, unsigned capacity_words) {
  unsigned row_words = capacity_words + 1;
  struct spm_chain *chain = g_new(struct spm_chain, 1);
  *chain = (struct spm_chain){g_array_ref(links), row_words, g_new0(double, STATES *row_words),
                              g_new0(uint8_t, (size_t)(links->len + 1) * row_words)};
  g_autofree double *next = g_new(double, STATES *row_words);
  for (unsigned words = 0; words < row_words; words++)
    chain->best[STATES * words + TAKEN] = -INFINITY;
  for (unsigned i = 0; i <= links->len; i++)
    add_link(chain, i, next);
  return chain;
}

void spm_chain_free(struct spm_chain *chain) {
  g_array_unref(chain->links);
  g_free(chain->best);
  g_free(chain->came_from);
  g_free(chain);
}

double spm_chain_gain(const struct spm_chain *chain, unsigned words) {
  return chain->best[STATES * words + LEFT];
}

unsigned spm_chain_take(struct spm_chain *chain, unsigned words) {
  int state = LEFT;
  for (unsigned i = chain->links->len + 1; i-- > 0;) {
    int before = chain->came_from[(size_t)i * chain->row_words + words] >> state & 1;
    if (i < chain->links->len)
      g_array_index(chain->links, struct spm_link, i).is_taken = state == TAKEN;
    words -= step_words(chain, i, before, state);
    state = before;
  }
  return words;
}
