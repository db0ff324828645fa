/* Scratchpad placement as a pure problem: objects, memories and gains in, a choice for each object
 * out. The same problem always gives the same result, on any machine and under any load. */
#ifndef C2XX_SPM_H
#define C2XX_SPM_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
  SPM_HOME = -1,  /* as a memory: the object stays where it is, and takes no room */
  SPM_STATIC = 0, /* as a phase: the object is there all the time */
  SPM_MAX_CHOICES = 32,
  SPM_NO_LIMIT = INT32_MAX,
};

struct spm_memory {
  const char *name;
  unsigned size_words;
};

/* Objects of different phases, numbered from 1, may share words. */
struct spm_choice {
  int memory;
  unsigned phase;
  int64_t gain;
};

/* Takes exactly one of its choices, so one without SPM_HOME must be placed. */
struct spm_object {
  const char *name;
  unsigned size_words;
  unsigned first_choice, choice_count;
};

/* `loss` is lost if each of two objects takes a choice of its set (bit 0: its first choice). */
struct spm_conflict {
  unsigned objects[2];
  uint32_t choices[2];
  int64_t loss; /* not negative */
};

/* Sizes, gains and the limit may be changed between solutions. Names are not copied. */
struct spm_problem {
  GArray *memories, *objects, *choices, *conflicts;
  unsigned phase_count;
  unsigned limit_words; /* in use at any one time, in all memories together */
};

struct spm_problem *spm_problem_new(void);
void spm_problem_free(struct spm_problem *problem);

/* Each returns the number of what it adds. Memories are best added fastest first. A choice belongs
 * to the last object, and is numbered within it. */
unsigned spm_add_memory(struct spm_problem *problem, const char *name, unsigned size_words);
unsigned spm_add_object(struct spm_problem *problem, const char *name, unsigned size_words);
unsigned spm_add_choice(struct spm_problem *problem, struct spm_choice choice);
void spm_add_conflict(struct spm_problem *problem, struct spm_conflict conflict);

static inline struct spm_memory *spm_memory(const struct spm_problem *problem, unsigned memory) {
  return &g_array_index(problem->memories, struct spm_memory, memory);
}

static inline struct spm_object *spm_object(const struct spm_problem *problem, unsigned object) {
  return &g_array_index(problem->objects, struct spm_object, object);
}

static inline struct spm_choice *spm_choice(const struct spm_problem *problem, unsigned object,
                                            unsigned choice) {
  return &g_array_index(problem->choices, struct spm_choice,
                        spm_object(problem, object)->first_choice + choice);
}

static inline struct spm_conflict *spm_conflict(const struct spm_problem *problem, unsigned index) {
  return &g_array_index(problem->conflicts, struct spm_conflict, index);
}

/* `picks` holds each object's choice. */
int64_t spm_gain(const struct spm_problem *problem, const uint8_t *picks);
bool spm_fits(const struct spm_problem *problem, const uint8_t *picks);

enum spm_method {
  SPM_EXACT,     /* never behind the others */
  SPM_QUICK,     /* the same, with a hundredth of the search */
  SPM_GREEDY,    /* in order of gain for each word */
  SPM_FIRST_FIT, /* in order of number, each into the first memory where it gains and has room */
};

struct spm_solution {
  uint8_t
      *picks; /* NULL if no room was found for the objects that must be placed; else g_free it */
  int64_t gain;
  int64_t bound; /* proved: no placement gains more. Optimal if it equals `gain`. */
};

struct spm_solution spm_solve(const struct spm_problem *problem, enum spm_method method);

/* The model in lp_solve's LP format. The caller frees it. */
char *spm_format_model(const struct spm_problem *problem);

/* One of a row of things, of which any runs may be taken. */
struct spm_link {
  unsigned size_words;
  double gain;
  unsigned exit_words;          /* added if it is taken and the next is not */
  double exit_loss, entry_loss; /* in that case, and in the opposite one */
  bool is_taken;                /* the result */
};

/* The best choices of links for all capacities up to the one given. It keeps the array. */
struct spm_chain *spm_chain_solve(GArray *links, unsigned capacity_words);
void spm_chain_free(struct spm_chain *chain);
double spm_chain_gain(const struct spm_chain *chain, unsigned words);
/* Marks the links of the best choice within `words`, and returns how many of those it leaves. */
unsigned spm_chain_take(struct spm_chain *chain, unsigned words);

/* Something to be given an address. */
struct spm_piece {
  unsigned size_words;
  unsigned alignment_words; /* a power of two, or 0 */
  unsigned page_words;      /* unless 0: lies within one such page, or starts on one if larger */
  unsigned group;           /* pieces of a group stay together, unless that would leave a hole */
  unsigned address;         /* the result */
};

/* Lays the pieces out from `origin` with little padding. Returns the address after the last. */
unsigned spm_pack(struct spm_piece *pieces, unsigned count, unsigned origin);

#endif
