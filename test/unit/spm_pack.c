/* Pieces get addresses that keep their rules, with no overlap and little padding. */
#include "c2xx/spm.h"

enum { PAGE_WORDS = 128, MAX_PIECES = 24, ORIGIN = 0x260 };

static void test_free_piece_bridges_to_next_page(void) {
  struct spm_piece pieces[] = {{.size_words = 100, .page_words = PAGE_WORDS},
                               {.size_words = 100, .page_words = PAGE_WORDS},
                               {.size_words = 56}};
  g_assert_cmpuint(spm_pack(pieces, G_N_ELEMENTS(pieces), 0), ==, 256);
}

static void test_pads_when_nothing_bridges(void) {
  struct spm_piece pieces[] = {{.size_words = 100, .page_words = PAGE_WORDS},
                               {.size_words = 100, .page_words = PAGE_WORDS}};
  g_assert_cmpuint(spm_pack(pieces, G_N_ELEMENTS(pieces), 0), ==, 228);
}

static void check_piece(const struct spm_piece *piece, unsigned end) {
  g_assert_cmpuint(piece->address, >=, ORIGIN);
  g_assert_cmpuint(piece->address + piece->size_words, <=, end);
  if (piece->alignment_words)
    g_assert_cmpuint(piece->address % piece->alignment_words, ==, 0);
  if (piece->page_words && piece->address % PAGE_WORDS)
    g_assert_cmpuint(piece->address % PAGE_WORDS + piece->size_words, <=, PAGE_WORDS);
}

static void test_random_pieces_keep_their_rules(void) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  for (unsigned round = 0; round < 500; round++) {
    struct spm_piece pieces[MAX_PIECES];
    unsigned count = round % MAX_PIECES;
    for (unsigned i = 0; i < count; i++) {
      unsigned kind = g_rand_int_range(rand, 0, 8);
      pieces[i] = (struct spm_piece){g_rand_int_range(rand, 1, 200), kind == 0 ? 16 : 0,
                                     kind < 4 ? PAGE_WORDS : 0, kind % 3, 0};
    }
    unsigned end = spm_pack(pieces, count, ORIGIN);
    for (unsigned i = 0; i < count; i++) {
      check_piece(&pieces[i], end);
      for (unsigned j = 0; j < i; j++)
        g_assert_true(pieces[i].address + pieces[i].size_words <= pieces[j].address ||
                      pieces[j].address + pieces[j].size_words <= pieces[i].address);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/spm/pack/bridge", test_free_piece_bridges_to_next_page);
  g_test_add_func("/spm/pack/padding", test_pads_when_nothing_bridges);
  g_test_add_func("/spm/pack/random", test_random_pieces_keep_their_rules);
  return g_test_run();
}
