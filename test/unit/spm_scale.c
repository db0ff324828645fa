/* Large problems, and those on which lp_solve alone stalls, end with a small proved gap. */
#include "c2xx/spm.h"

#include <math.h>

struct shape {
  const char *name;
  unsigned object_count, memory_count;
  bool is_correlated;
  unsigned smallest_words; /* of the objects that are not scalars */
  unsigned conflict_count;
};

static double log_uniform(GRand *rand, double low, double high) {
  return exp(g_rand_double_range(rand, log(low), log(high)));
}

static void add_object(struct spm_problem *problem, GRand *rand, const struct shape *shape) {
  int kind = shape->smallest_words > 3 ? 9 : g_rand_int_range(rand, 0, 10);
  unsigned words = kind < 5   ? 1
                   : kind < 7 ? 2
                              : (unsigned)log_uniform(rand, shape->smallest_words, 512);
  int64_t gain = shape->is_correlated ? 10 * words + 10 : (int64_t)log_uniform(rand, 1, 100000);
  spm_add_object(problem, "object", words);
  spm_add_choice(problem, (struct spm_choice){.memory = SPM_HOME});
  for (int memory = 0; memory < (int)shape->memory_count; memory++)
    spm_add_choice(problem, (struct spm_choice){memory, SPM_STATIC, gain * (3 - memory)});
}

/* As between code and its data: part of the gain can be had only once. */
static void add_conflict(struct spm_problem *problem, GRand *rand) {
  int half = (int)problem->objects->len / 2;
  unsigned a = g_rand_int_range(rand, 0, half), b = half + g_rand_int_range(rand, 0, half);
  int64_t loss = MIN(spm_choice(problem, a, 1)->gain, spm_choice(problem, b, 1)->gain) / 16;
  spm_add_conflict(problem, (struct spm_conflict){{a, b}, {~1U, ~1U}, loss});
}

static struct spm_problem *make_problem(const struct shape *shape, unsigned seed) {
  static const unsigned sizes_words[] = {32, 512, 2048};
  g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
  struct spm_problem *problem = spm_problem_new();
  for (unsigned i = 0; i < shape->memory_count; i++)
    spm_add_memory(problem, "memory", sizes_words[shape->memory_count == 1 ? 1 : i]);
  for (unsigned i = 0; i < shape->object_count; i++)
    add_object(problem, rand, shape);
  for (unsigned i = 0; i < shape->conflict_count; i++)
    add_conflict(problem, rand);
  return problem;
}

static void test_shape(gconstpointer data) {
  const struct shape *shape = data;
  for (unsigned seed = 1; seed <= (g_test_thorough() ? 5 : 1); seed++) {
    struct spm_problem *problem = make_problem(shape, seed);
    clock_t start = clock();
    struct spm_solution solution = spm_solve(problem, SPM_EXACT);
    double gap = (double)(solution.bound - solution.gain) / (double)solution.bound;
    g_test_message("gap %.4f%% in %.2f s", 100 * gap, (double)(clock() - start) / CLOCKS_PER_SEC);
    g_assert_true(spm_fits(problem, solution.picks));
    g_assert_cmpint(solution.gain, ==, spm_gain(problem, solution.picks));
    g_assert_cmpfloat(gap, <, 0.005);
    g_free(solution.picks);
    spm_problem_free(problem);
  }
}

int main(int argc, char **argv) {
  static const struct shape shapes[] = {
      {"/spm/scale/one-memory-skewed", 5000, 1, false, 3, 0},
      {"/spm/scale/one-memory-correlated", 5000, 1, true, 3, 0},
      {"/spm/scale/three-memories-skewed", 5000, 3, false, 3, 0},
      {"/spm/scale/three-memories-correlated", 5000, 3, true, 3, 0},
      {"/spm/scale/no-small-objects", 5000, 3, true, 40, 0},
      {"/spm/scale/conflicts-skewed", 5000, 3, false, 3, 10000},
      {"/spm/scale/conflicts-correlated", 5000, 3, true, 3, 10000},
      {"/spm/scale/fifty-correlated", 50, 3, true, 3, 0},
      {"/spm/scale/two-hundred-correlated", 200, 3, true, 3, 0},
  };
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
    g_test_add_data_func(shapes[i].name, &shapes[i], test_shape);
  return g_test_run();
}
