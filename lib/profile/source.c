/* Counters by function of the source, and the mean of several runs. */
#include "c2xx/profile.h"

enum { MAX_NAMES_SHOWN = 3 };

struct source_profile *source_profile_new(void) {
  struct arena *arena = arena_new();
  struct source_profile *profile = ARENA_NEW(arena, struct source_profile);
  *profile = (struct source_profile){.arena = arena,
                                     .functions = arena_ptr_array(arena),
                                     .by_id = arena_table(arena, g_str_hash, g_str_equal),
                                     .by_name = arena_table(arena, g_str_hash, g_str_equal)};
  return profile;
}

void source_profile_free(struct source_profile *profile) {
  if (profile)
    arena_free(profile->arena);
}

struct source_counts *source_profile_add(struct source_profile *profile, const char *id) {
  struct arena *arena = profile->arena;
  struct source_counts *function = g_hash_table_lookup(profile->by_id, id);
  if (function)
    return function;
  function = ARENA_NEW(arena, struct source_counts);
  *function = (struct source_counts){.id = arena_strdup(arena, id),
                                     .counter_names = arena_ptr_array(arena),
                                     .counters = arena_table(arena, g_str_hash, g_str_equal)};
  g_ptr_array_add(profile->functions, function);
  g_hash_table_insert(profile->by_id, (char *)function->id, function);
  g_hash_table_insert(profile->by_name, arena_strndup(arena, id, strcspn(id, ":")), function);
  return function;
}

void source_profile_count(struct source_profile *profile, const char *id, const char *counter,
                          double count) {
  struct source_counts *function = source_profile_add(profile, id);
  double *sum = g_hash_table_lookup(function->counters, counter);
  if (!sum) {
    char *name = arena_strdup(profile->arena, counter);
    sum = ARENA_NEW(profile->arena, double);
    g_hash_table_insert(function->counters, name, sum);
    g_ptr_array_add(function->counter_names, name);
  }
  *sum += count;
}

const struct source_counts *source_profile_find(const struct source_profile *profile,
                                                const char *id) {
  return g_hash_table_lookup(profile->by_id, id);
}

const struct source_counts *source_profile_find_namesake(const struct source_profile *profile,
                                                         const char *id) {
  g_autofree char *name = g_strndup(id, strcspn(id, ":"));
  return g_hash_table_lookup(profile->by_name, name);
}

double source_count(const struct source_counts *function, const char *counter) {
  const double *count = g_hash_table_lookup(function->counters, counter);
  return count ? *count : SOURCE_NOT_COUNTED;
}

static void add_run(struct source_profile *mean, const struct source_profile *run, double weight) {
  mean->work += weight * run->work;
  FOR_EACH (const struct source_counts, function, run->functions) {
    source_profile_add(mean, function->id)->serves_interrupt |= function->serves_interrupt;
    FOR_EACH (const char, name, function->counter_names)
      source_profile_count(mean, function->id, name, weight * source_count(function, name));
  }
}

struct source_profile *source_profile_load(struct diagnostics *diag, const GPtrArray *paths) {
  struct source_profile *mean = source_profile_new();
  unsigned errors = diag->errors;
  FOR_EACH (const char, path, paths) {
    struct profile *profile = profile_load(diag, path);
    if (profile)
      add_run(mean, profile->source, 1.0 / paths->len);
    profile_free(profile);
  }
  if (diag->errors != errors || !mean->functions->len)
    g_clear_pointer(&mean, source_profile_free);
  return mean;
}

void source_profile_warn_stale(struct diagnostics *diag, struct location where,
                               const GPtrArray *names) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(names->len, MAX_NAMES_SHOWN); i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
  if (names->len > MAX_NAMES_SHOWN)
    g_string_append_printf(list, " and %u more", names->len - MAX_NAMES_SHOWN);
  if (names->len)
    diag_warning(diag, where, "the profile is stale: it has no counts for the present code of %s",
                 list->str);
}
