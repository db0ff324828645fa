/* The order in which an arena lets go. */
#include "c2xx/arena.h"

struct watcher {
  const int *watched;
  int seen;
};

static void look(void *object) {
  struct watcher *watcher = object;
  watcher->seen = *watcher->watched;
}

/* The block is large, so that reading it after its release faults even without a sanitizer. */
static void test_destructors_may_use_later_memory(void) {
  struct watcher watcher = {0};
  struct arena *arena = arena_new();
  arena_own(arena, &watcher, look);
  int *later = ARENA_ARRAY(arena, int, 1 << 20);
  *later = 7;
  watcher.watched = later;
  arena_free(arena);
  g_assert_cmpint(watcher.seen, ==, 7);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/arena/destructors-may-use-later-memory", test_destructors_may_use_later_memory);
  return g_test_run();
}
