/* On small random problems the solver finds, and proves, what trying every placement finds. */
#include "c2xx/spm.h"

enum { MAX_OBJECTS = 9, MAX_PLACEMENTS = 4000 };

struct shape {
  const char *name;
  unsigned problem_count;
  bool has_conflicts, has_phases;
};

static int pick(GRand *rand, int low, int high) {
  return g_rand_int_range(rand, low, high + 1);
}

static void add_object(struct spm_problem *problem, GRand *rand, unsigned phase_count, int scale) {
  int size_words = pick(rand, 0, 2) ? pick(rand, 1, 20) : 1;
  int gain = scale * (pick(rand, 0, 1) ? pick(rand, 0, 200) : 10 * size_words + 10);
  spm_add_object(problem, "object", size_words);
  if (pick(rand, 0, 19))
    spm_add_choice(problem, (struct spm_choice){.memory = SPM_HOME});
  unsigned phase = pick(rand, 0, (int)phase_count);
  for (int memory = 0; memory < (int)problem->memories->len; memory++) {
    if (memory == 0 || pick(rand, 0, 3))
      spm_add_choice(problem, (struct spm_choice){memory, SPM_STATIC,
                                                  gain * pick(rand, 1, 2) - pick(rand, 0, 20)});
    if (phase != SPM_STATIC)
      spm_add_choice(problem, (struct spm_choice){memory, phase, gain - size_words});
  }
}

static void add_conflict(struct spm_problem *problem, GRand *rand, int scale) {
  struct spm_conflict conflict = {.loss = scale * pick(rand, 0, 150)};
  for (unsigned side = 0; side < 2; side++) {
    conflict.objects[side] = pick(rand, 0, (int)problem->objects->len - 1);
    conflict.choices[side] =
        pick(rand, 1, (1 << spm_object(problem, conflict.objects[side])->choice_count) - 1);
  }
  if (conflict.objects[0] != conflict.objects[1])
    spm_add_conflict(problem, conflict);
}

static struct spm_problem *make_problem(const struct shape *shape, unsigned seed) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
  struct spm_problem *problem = spm_problem_new();
  for (int count = pick(rand, 1, 3); count > 0; count--)
    spm_add_memory(problem, "memory", pick(rand, 0, 40));
  if (!pick(rand, 0, 2))
    problem->limit_words = pick(rand, 0, 50);
  int scale = pick(rand, 0, 3) ? 1 : 10007;
  unsigned phase_count = shape->has_phases ? pick(rand, 2, 3) : 0, placements = 1;
  while (problem->objects->len < MAX_OBJECTS && placements * 4 <= MAX_PLACEMENTS) {
    add_object(problem, rand, phase_count, scale);
    placements *= spm_object(problem, problem->objects->len - 1)->choice_count;
  }
  for (int count = shape->has_conflicts ? pick(rand, 1, 12) : 0; count > 0; count--)
    add_conflict(problem, rand, scale);
  return problem;
}

static bool next_placement(const struct spm_problem *problem, uint8_t *picks) {
  for (unsigned object = 0; object < problem->objects->len; object++) {
    if (++picks[object] < spm_object(problem, object)->choice_count)
      return true;
    picks[object] = 0;
  }
  return false;
}

/* INT64_MIN if nothing fits. */
static int64_t search(const struct spm_problem *problem) {
  uint8_t picks[MAX_OBJECTS] = {0};
  int64_t best = INT64_MIN;
  do {
    int64_t gain = spm_gain(problem, picks);
    if (gain > best && spm_fits(problem, picks))
      best = gain;
  } while (next_placement(problem, picks));
  return best;
}

static void check(const struct spm_problem *problem, enum spm_method method, int64_t best) {
  struct spm_solution solution = spm_solve(problem, method);
  g_assert_cmpint(solution.picks != NULL, ==, best != INT64_MIN);
  if (!solution.picks)
    return;
  g_assert_true(spm_fits(problem, solution.picks));
  g_assert_cmpint(solution.gain, ==, spm_gain(problem, solution.picks));
  g_assert_cmpint(solution.bound, >=, best);
  if (method == SPM_EXACT) {
    g_assert_cmpint(solution.gain, ==, best);
    g_assert_cmpint(solution.bound, ==, best);
  }
  g_free(solution.picks);
}

static void test_shape(gconstpointer data) {
  const struct shape *shape = data;
  for (unsigned seed = 0; seed < shape->problem_count * (g_test_thorough() ? 50 : 1); seed++) {
    struct spm_problem *problem = make_problem(shape, seed);
    int64_t best = search(problem);
    check(problem, SPM_EXACT, best);
    check(problem, SPM_QUICK + seed % 3, best);
    spm_problem_free(problem);
  }
}

int main(int argc, char **argv) {
  static const struct shape shapes[] = {{"/spm/exhaustive/knapsacks", 1000, false, false},
                                        {"/spm/exhaustive/conflicts", 1000, true, false},
                                        {"/spm/exhaustive/phases", 1000, true, true}};
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
    g_test_add_data_func(shapes[i].name, &shapes[i], test_shape);
  return g_test_run();
}
