/* From the sections of a build to the functions of the source.
 *
 * A function pays its share of the cycles of whatever it calls that is no such function: outlined
 * code, helpers, the library. It pays for their words too, unless all builds have the same. */
#include "accounts.h"

#include <string.h>

enum { MAX_DEPTH = 8 };

struct accountant {
  struct arena *arena;
  const GPtrArray *functions;
  struct ledger ledger;
  /* By section: */
  bool *is_on_path;
  double *mentions, *incoming_calls;
  /* What is being added up: */
  unsigned workload;
  struct tally *tally;
};

GHashTable *functions_index(struct arena *arena, const GPtrArray *functions) {
  GHashTable *index = arena_table(arena, g_str_hash, g_str_equal);
  FOR_EACH (struct source_function, function, functions)
    g_hash_table_insert(index, (char *)function->symbol, function);
  return index;
}

const struct source_function *function_of_section(GHashTable *index,
                                                  const struct assessed_section *section) {
  if (!section->in_program || g_str_has_prefix(section->name, ".switch") ||
      g_str_has_prefix(section->name, ".const") || g_str_has_prefix(section->name, ".cinit"))
    return NULL;
  g_autofree char *symbol = g_strdup(section->subject);
  char *suffix = strstr(symbol, "$specialized");
  if (suffix)
    *suffix = '\0';
  return g_hash_table_lookup(index, symbol);
}

GPtrArray *functions_present(struct arena *arena, const GPtrArray *functions,
                             const struct assessment *assessment) {
  GHashTable *index = functions_index(arena, functions), *found = arena_table(arena, NULL, NULL);
  FOR_EACH (const struct assessed_section, section, assessment->sections)
    g_hash_table_add(found, (void *)function_of_section(index, section));
  GPtrArray *present = arena_ptr_array(arena);
  FOR_EACH (struct source_function, function, functions)
    if (g_hash_table_contains(found, function))
      g_ptr_array_add(present, function);
  return present;
}

static void find_owners(struct accountant *accountant) {
  struct ledger *ledger = &accountant->ledger;
  GHashTable *index = functions_index(accountant->arena, accountant->functions);
  FOR_EACH (const struct assessed_section, section, ledger->assessment->sections) {
    guint owner;
    bool is_owned = g_ptr_array_find((GPtrArray *)accountant->functions,
                                     function_of_section(index, section), &owner);
    ledger->owners[section->index] = is_owned ? (int)owner : -1;
    ledger->is_common[section->index] = true;
    FOR_EACH (const struct assessed_section, target, section->references)
      accountant->mentions[target->index]++;
  }
}

static char *signature(struct arena *arena, const struct assessed_section *section) {
  return arena_printf(arena, "%s %u", section->name, section->size_words);
}

static void keep_common_with(struct accountant *accountant, const struct assessment *other) {
  struct arena *arena = accountant->arena;
  GHashTable *signatures = arena_table(arena, g_str_hash, g_str_equal);
  FOR_EACH (const struct assessed_section, section, other->sections)
    g_hash_table_add(signatures, signature(arena, section));
  FOR_EACH (const struct assessed_section, section, accountant->ledger.assessment->sections)
    accountant->ledger.is_common[section->index] &=
        g_hash_table_contains(signatures, signature(arena, section));
}

bool is_by_product(const struct ledger *ledger, const struct assessed_section *section) {
  return section->in_program && ledger->owners[section->index] < 0 &&
         !ledger->is_common[section->index];
}

static double words_of(const struct accountant *accountant, const struct assessed_section *section,
                       unsigned depth) {
  double words = section->size_words;
  accountant->is_on_path[section->index] = true;
  FOR_EACH (const struct assessed_section, target, section->references)
    if (is_by_product(&accountant->ledger, target) && !accountant->is_on_path[target->index] &&
        depth < MAX_DEPTH / 2)
      words += words_of(accountant, target, depth + 1) / accountant->mentions[target->index];
  accountant->is_on_path[section->index] = false;
  return words;
}

static void open_accounts(struct accountant *accountant) {
  const struct ledger *ledger = &accountant->ledger;
  FOR_EACH (const struct assessed_section, section, ledger->assessment->sections) {
    if (ledger->owners[section->index] < 0)
      continue;
    struct account *account = &ledger->accounts[ledger->owners[section->index]];
    account->words += words_of(accountant, section, 0);
    account->tallies =
        ARENA_ARRAY(accountant->arena, struct tally, ledger->assessment->workload_count);
  }
}

/* A common section has options of its own, which pay for its staying at home. */
static void add_work(const struct accountant *accountant, const struct assessed_section *section,
                     double share, unsigned depth) {
  const struct assessed_work *work = &section->work[accountant->workload];
  struct tally *tally = accountant->tally;
  bool moves_along = !depth || is_by_product(&accountant->ledger, section);
  tally->cycles[PLACED] += share * work->cycles;
  tally->cycles[HOME] += share * (work->cycles + (moves_along ? work->penalty_cycles : 0));
  accountant->is_on_path[section->index] = true;
  FOR_EACH (const struct assessed_call, call, work->calls) {
    unsigned callee = call->callee->index;
    int owner = accountant->ledger.owners[callee];
    if (owner >= 0)
      tally->calls[owner] += share * call->count;
    else if (!accountant->is_on_path[callee] && depth < MAX_DEPTH)
      add_work(accountant, call->callee, share * call->count / accountant->incoming_calls[callee],
               depth + 1);
  }
  accountant->is_on_path[section->index] = false;
}

static void add_workload(struct accountant *accountant) {
  const struct ledger *ledger = &accountant->ledger;
  const GPtrArray *sections = ledger->assessment->sections;
  accountant->incoming_calls = ARENA_ARRAY(accountant->arena, double, sections->len);
  FOR_EACH (const struct assessed_section, section, sections)
    FOR_EACH (const struct assessed_call, call, section->work[accountant->workload].calls)
      accountant->incoming_calls[call->callee->index] += call->count;
  FOR_EACH (const struct assessed_section, section, sections) {
    const struct assessed_work *work = &section->work[accountant->workload];
    if (ledger->owners[section->index] < 0 || !(work->cycles > 0))
      continue;
    struct tally *tally = accountant->tally =
        &ledger->accounts[ledger->owners[section->index]].tallies[accountant->workload];
    if (!tally->calls)
      tally->calls = ARENA_ARRAY(accountant->arena, double, accountant->functions->len);
    tally->entries += work->entries > 0 ? work->entries : 1;
    add_work(accountant, section, 1, 0);
  }
}

struct ledger ledger_make(struct arena *arena, const GPtrArray *functions,
                          const struct assessment *const assessments[VARIANT_COUNT],
                          enum variant variant) {
  const struct assessment *assessment = assessments[variant];
  guint count = assessment->sections->len;
  struct accountant accountant = {arena,
                                  functions,
                                  {assessment, ARENA_ARRAY(arena, struct account, functions->len),
                                   ARENA_ARRAY(arena, int, count), ARENA_ARRAY(arena, bool, count)},
                                  ARENA_ARRAY(arena, bool, count),
                                  .mentions = ARENA_ARRAY(arena, double, count)};
  find_owners(&accountant);
  for (enum variant other = 0; other < VARIANT_COUNT; other++)
    if (assessments[other])
      keep_common_with(&accountant, assessments[other]);
  open_accounts(&accountant);
  for (; accountant.workload < assessment->workload_count; accountant.workload++)
    add_workload(&accountant);
  return accountant.ledger;
}
