/* A placement that is changed one object at a time. Each change updates the words in use and what
 * every other choice would gain, so that heuristics can ask for both in constant time. */
#include "solver.h"

static void index_conflicts(struct draft *draft) {
  const struct spm_problem *problem = draft->problem;
  draft->first_conflict = g_new0(unsigned, problem->objects->len + 1);
  draft->conflicts = g_new(unsigned, 2 * problem->conflicts->len);
  for (unsigned i = 0; i < 2 * problem->conflicts->len; i++)
    draft->first_conflict[spm_conflict(problem, i / 2)->objects[i % 2]]++;
  for (unsigned object = 1; object <= problem->objects->len; object++)
    draft->first_conflict[object] += draft->first_conflict[object - 1];
  for (unsigned i = 0; i < 2 * problem->conflicts->len; i++)
    draft->conflicts[--draft->first_conflict[spm_conflict(problem, i / 2)->objects[i % 2]]] = i / 2;
}

struct draft *draft_new(const struct spm_problem *problem) {
  struct draft *draft = g_new0(struct draft, 1);
  draft->problem = problem;
  draft->picks = g_new(uint8_t, problem->objects->len + 1);
  memset(draft->picks, UNPICKED, problem->objects->len);
  draft->used_words = g_new0(int, (problem->memories->len + 1) * (problem->phase_count + 1));
  draft->gains = g_new(int64_t, problem->choices->len);
  for (unsigned i = 0; i < problem->choices->len; i++)
    draft->gains[i] = g_array_index(problem->choices, struct spm_choice, i).gain;
  index_conflicts(draft);
  for (unsigned object = 0; object < problem->objects->len; object++)
    draft_pick(draft, object, draft_home(draft, object));
  return draft;
}

void draft_free(struct draft *draft) {
  g_free(draft->picks);
  g_free(draft->used_words);
  g_free(draft->gains);
  g_free(draft->first_conflict);
  g_free(draft->conflicts);
  g_free(draft);
}

unsigned draft_home(const struct draft *draft, unsigned object) {
  for (unsigned choice = 0; choice < spm_object(draft->problem, object)->choice_count; choice++)
    if (spm_choice(draft->problem, object, choice)->memory == SPM_HOME)
      return choice;
  return UNPICKED;
}

static int *used_words(const struct draft *draft, int memory) {
  return &draft->used_words[(memory - ALL_MEMORIES) * (draft->problem->phase_count + 1)];
}

static void count_words(struct draft *draft, unsigned object, unsigned pick, int sign) {
  if (pick == UNPICKED)
    return;
  const struct spm_choice *choice = spm_choice(draft->problem, object, pick);
  if (choice->memory == SPM_HOME)
    return;
  int words = sign * (int)spm_object(draft->problem, object)->size_words;
  used_words(draft, choice->memory)[choice->phase] += words;
  used_words(draft, ALL_MEMORIES)[choice->phase] += words;
}

static void update_rivals(struct draft *draft, unsigned object, unsigned from, unsigned to) {
  for (unsigned i = draft->first_conflict[object]; i < draft->first_conflict[object + 1]; i++) {
    const struct spm_conflict *conflict = spm_conflict(draft->problem, draft->conflicts[i]);
    unsigned side = conflict->objects[1] == object;
    int change = in_set(conflict->choices[side], to) - in_set(conflict->choices[side], from);
    const struct spm_object *rival = spm_object(draft->problem, conflict->objects[!side]);
    for (unsigned choice = 0; change && choice < rival->choice_count; choice++)
      if (in_set(conflict->choices[!side], choice))
        draft->gains[rival->first_choice + choice] -= change * conflict->loss;
  }
}

int64_t draft_change(const struct draft *draft, unsigned object, unsigned choice) {
  const int64_t *gains = &draft->gains[spm_object(draft->problem, object)->first_choice];
  unsigned pick = draft->picks[object];
  return (choice == UNPICKED ? 0 : gains[choice]) - (pick == UNPICKED ? 0 : gains[pick]);
}

void draft_pick(struct draft *draft, unsigned object, unsigned choice) {
  unsigned before = draft->picks[object];
  if (choice == before)
    return;
  draft->gain += draft_change(draft, object, choice);
  count_words(draft, object, before, -1);
  count_words(draft, object, choice, 1);
  update_rivals(draft, object, before, choice);
  draft->picks[object] = choice;
}

void draft_load(struct draft *draft, const uint8_t *picks) {
  for (unsigned object = 0; object < draft->problem->objects->len; object++)
    draft_pick(draft, object, picks[object]);
}

struct draft *draft_copy(const struct draft *draft) {
  struct draft *copy = draft_new(draft->problem);
  draft_load(copy, draft->picks);
  return copy;
}

void draft_keep_better(struct draft *draft, struct draft *other) {
  if (draft_is_valid(other) && (other->gain > draft->gain || !draft_is_valid(draft)))
    draft_load(draft, other->picks);
  draft_free(other);
}

/* The most words that are in use together with those of `phase`. */
static int peak_words(const struct draft *draft, int memory, unsigned phase) {
  const int *used = used_words(draft, memory);
  int words = 0;
  for (unsigned other = 1; other <= draft->problem->phase_count; other++)
    if (phase == SPM_STATIC || phase == other)
      words = MAX(words, used[other]);
  return used[SPM_STATIC] + words;
}

int draft_room(const struct draft *draft, int memory, unsigned phase) {
  return MIN((int)spm_memory(draft->problem, memory)->size_words - peak_words(draft, memory, phase),
             (int)draft->problem->limit_words - peak_words(draft, ALL_MEMORIES, phase));
}

bool draft_try(struct draft *draft, unsigned object, unsigned choice) {
  const struct spm_choice *wanted = spm_choice(draft->problem, object, choice);
  count_words(draft, object, draft->picks[object], -1);
  bool fits = wanted->memory == SPM_HOME || draft_room(draft, wanted->memory, wanted->phase) >=
                                                (int)spm_object(draft->problem, object)->size_words;
  count_words(draft, object, draft->picks[object], 1);
  if (fits)
    draft_pick(draft, object, choice);
  return fits;
}

bool draft_is_valid(const struct draft *draft) {
  for (int memory = 0; memory < (int)draft->problem->memories->len; memory++)
    if (draft_room(draft, memory, SPM_STATIC) < 0)
      return false;
  return !memchr(draft->picks, UNPICKED, draft->problem->objects->len);
}
