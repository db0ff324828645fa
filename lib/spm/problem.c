/* Building a problem, and judging a placement from its definition alone. */
#include "solver.h"

#include <assert.h>

struct spm_problem *spm_problem_new(void) {
  struct spm_problem *problem = g_new0(struct spm_problem, 1);
  problem->memories = g_array_new(false, false, sizeof(struct spm_memory));
  problem->objects = g_array_new(false, false, sizeof(struct spm_object));
  problem->choices = g_array_new(false, false, sizeof(struct spm_choice));
  problem->conflicts = g_array_new(false, false, sizeof(struct spm_conflict));
  problem->limit_words = SPM_NO_LIMIT;
  return problem;
}

void spm_problem_free(struct spm_problem *problem) {
  if (!problem)
    return;
  g_array_unref(problem->memories);
  g_array_unref(problem->objects);
  g_array_unref(problem->choices);
  g_array_unref(problem->conflicts);
  g_free(problem);
}

unsigned spm_add_memory(struct spm_problem *problem, const char *name, unsigned size_words) {
  struct spm_memory memory = {name, size_words};
  return g_array_append_val(problem->memories, memory)->len - 1;
}

unsigned spm_add_object(struct spm_problem *problem, const char *name, unsigned size_words) {
  struct spm_object object = {name, size_words, problem->choices->len, 0};
  return g_array_append_val(problem->objects, object)->len - 1;
}

unsigned spm_add_choice(struct spm_problem *problem, struct spm_choice choice) {
  struct spm_object *object = spm_object(problem, problem->objects->len - 1);
  assert(object->choice_count < SPM_MAX_CHOICES && choice.memory < (int)problem->memories->len);
  g_array_append_val(problem->choices, choice);
  problem->phase_count = MAX(problem->phase_count, choice.phase);
  return object->choice_count++;
}

void spm_add_conflict(struct spm_problem *problem, struct spm_conflict conflict) {
  assert(conflict.loss >= 0 && conflict.objects[0] != conflict.objects[1]);
  g_array_append_val(problem->conflicts, conflict);
}

int64_t spm_gain(const struct spm_problem *problem, const uint8_t *picks) {
  int64_t gain = 0;
  for (unsigned object = 0; object < problem->objects->len; object++)
    gain += spm_choice(problem, object, picks[object])->gain;
  for (unsigned i = 0; i < problem->conflicts->len; i++) {
    const struct spm_conflict *conflict = spm_conflict(problem, i);
    if (in_set(conflict->choices[0], picks[conflict->objects[0]]) &&
        in_set(conflict->choices[1], picks[conflict->objects[1]]))
      gain -= conflict->loss;
  }
  return gain;
}

static unsigned words_in(const struct spm_problem *problem, const uint8_t *picks, int memory,
                         unsigned phase) {
  unsigned words = 0;
  for (unsigned object = 0; object < problem->objects->len; object++) {
    const struct spm_choice *choice = spm_choice(problem, object, picks[object]);
    if (choice->memory == memory && choice->phase == phase)
      words += spm_object(problem, object)->size_words;
  }
  return words;
}

static bool phase_fits(const struct spm_problem *problem, const uint8_t *picks, unsigned phase) {
  unsigned total_words = 0;
  for (int memory = 0; memory < (int)problem->memories->len; memory++) {
    unsigned words =
        words_in(problem, picks, memory, SPM_STATIC) + words_in(problem, picks, memory, phase);
    if (words > spm_memory(problem, memory)->size_words)
      return false;
    total_words += words;
  }
  return total_words <= problem->limit_words;
}

bool spm_fits(const struct spm_problem *problem, const uint8_t *picks) {
  for (unsigned phase = 1; phase <= MAX(problem->phase_count, 1); phase++)
    if (!phase_fits(problem, picks, phase))
      return false;
  return true;
}
