/* Reads the patterns and code of rules.def, once for each module. */
#include "grammar.h"

#include <stdlib.h>
#include <string.h>

const struct place_info place_infos[PLACE_COUNT] = {
#define X(name, words, kind) {#name, words, kind},
    PLACES(X)
#undef X
};

static const struct rule_text {
  enum place place;
  const char *pattern, *code;
} rule_texts[] = {
#define RULE(place, pattern, code) {PLACE_##place, pattern, code},
#include "rules.def"
#undef RULE
};

static const char *const form_names[ISA_OP_COUNT] = {
#define ISA_FORM(name, ...) #name,
#include "c2xx/isa.def"
#undef ISA_FORM
};

#define PREDICATE(name, expression)                                                                \
  static bool is_##name(const struct node *node) {                                                 \
    return expression;                                                                             \
  }
PREDICATE(nsw, node->facts.wrap &NO_SIGNED_WRAP)
PREDICATE(nuw, node->facts.wrap &NO_UNSIGNED_WRAP)
PREDICATE(s16, fits_signed(node, WORD_BITS))
PREDICATE(u16, fits_unsigned(node, WORD_BITS))
PREDICATE(s31, node->facts.min > INT32_MIN)
PREDICATE(bool, fits_unsigned(node, 1))
PREDICATE(near_pair, difference_fits(node))
PREDICATE(frame, node->op == OP_FRAME)
PREDICATE(n, node->op == OP_CONST)
PREDICATE(s13, is_n(node) && fits_signed(node, 13))
PREDICATE(adrk, is_n(node) && is_near(node->value))
PREDICATE(bit, is_n(node) && is_power_of_two(node->value))
PREDICATE(subk, is_n(node) && is_one_operand(node->value))

static const struct predicate {
  const char *name;
  bool (*holds)(const struct node *node);
} predicates[] = {{"nsw", is_nsw},   {"nuw", is_nuw},        {"pos", is_nonnegative},
                  {"s16", is_s16},   {"u16", is_u16},        {"s31", is_s31},
                  {"bool", is_bool}, {"frame", is_frame},    {"k", is_link_constant},
                  {"n", is_n},       {"s13", is_s13},        {"bit", is_bit},
                  {"subk", is_subk}, {"near", is_near_pair}, {"adrk", is_adrk}};

struct reader {
  struct arena *arena;
  const char *text, *at;
  char word[32];
};

static _Noreturn void bad_rule(const struct reader *r) {
  internal_error("cannot read the selection rule \"%s\" before \"%s\"", r->text, r->at);
}

static bool accept(struct reader *r, char c) {
  r->at += strspn(r->at, " ");
  bool found = *r->at == c;
  r->at += found;
  return found;
}

static const char *read_word(struct reader *r) {
  size_t length = 0;
  for (r->at += strspn(r->at, " "); g_ascii_isalnum(*r->at) || *r->at == '_'; r->at++)
    r->word[length++] = *r->at;
  r->word[length] = '\0';
  return r->word;
}

/* The index of `name` in a table whose rows start with a name, or -1. */
#define FIND(table, name) find(table, G_N_ELEMENTS(table), sizeof *(table), name)
static int find(const void *table, size_t count, size_t row_bytes, const char *name) {
  for (size_t i = 0; i < count; i++) {
    const char *other = *(const char *const *)((const char *)table + i * row_bytes);
    if (*other == *name && !strcmp(other, name))
      return (int)i;
  }
  return -1;
}

static int require(const struct reader *r, int index) {
  if (index < 0)
    bad_rule(r);
  return index;
}

static void read_pattern_name(struct reader *r, struct pattern *pattern) {
  const char *word = read_word(r);
  int index;
  char *end;
  if (g_ascii_isdigit(word[word[0] == 'n'])) {
    pattern->kind = PATTERN_RANGE;
    pattern->is_literal = word[0] != 'n';
    pattern->first = strtoul(word + !pattern->is_literal, &end, 10);
    pattern->last = *end ? strtoul(end + 1, NULL, 10) : pattern->first;
  } else if (g_ascii_isupper(word[0])) {
    *pattern = (struct pattern){.kind = PATTERN_OP, .what = require(r, FIND(op_infos, word))};
  } else if ((index = FIND(place_infos, word)) >= 0) {
    *pattern = (struct pattern){.kind = PATTERN_PLACE, .what = index};
  } else {
    *pattern = (struct pattern){.kind = PATTERN_LEAF,
                                .is_leaf = predicates[require(r, FIND(predicates, word))].holds};
  }
}

static struct pattern *read_pattern(struct reader *r) {
  struct pattern *pattern = ARENA_NEW(r->arena, struct pattern);
  read_pattern_name(r, pattern);
  if (accept(r, '.'))
    pattern->holds = predicates[require(r, FIND(predicates, read_word(r)))].holds;
  if (accept(r, '(')) {
    pattern->kids[0] = read_pattern(r);
    pattern->kids[1] = accept(r, ',') ? read_pattern(r) : NULL;
    require(r, accept(r, ')') - 1);
  }
  return pattern;
}

static void read_variable(struct reader *r, struct argument *argument) {
  static const struct {
    const char *name;
    unsigned source, index;
  } names[] = {{"1", FROM_LEAF, 0},      {"2", FROM_LEAF, 1},      {"3", FROM_LEAF, 2},
               {"t", FROM_TEMPORARY, 0}, {"u", FROM_TEMPORARY, 1}, {"d", FROM_DESTINATION, 0},
               {"sp", FROM_STACK, 0}};
  static const char *const parts[] = {"", "lo", "hi", "u", "up", "bit"};
  int index = require(r, FIND(names, read_word(r)));
  argument->source = names[index].source;
  argument->index = names[index].index;
  if (accept(r, '.'))
    argument->part = require(r, FIND(parts, read_word(r)));
}

static int read_number(struct reader *r) {
  const char *word = read_word(r);
  for (const struct isa_condition_name *it = isa_conditions; g_ascii_isupper(*word) && it->name;
       it++) {
    if (!strcmp(it->name, word))
      return it->value;
  }
  return (int)strtol(word, NULL, 10);
}

/* [number] [-] [$variable] [- number] */
static struct argument read_argument(struct reader *r) {
  struct argument argument = {.bias = read_number(r)};
  argument.sign = accept(r, '-') ? -1 : 1;
  if (accept(r, '$'))
    read_variable(r, &argument);
  if (accept(r, '-'))
    argument.bias -= read_number(r);
  return argument;
}

static void read_suffix(struct reader *r, struct rule *rule, struct step *step) {
  const char *word = read_word(r);
  if (!strcmp(word, "sx") || !strcmp(word, "zx"))
    step->sxm = *word == 's' ? NEED_SET : NEED_CLEAR;
  else if (!strcmp(word, "sat"))
    step->saturates = true;
  else
    rule->carry = require(r, FIND(place_infos, word));
}

static void read_step(struct reader *r, struct rule *rule, struct step *step) {
  const char *name = read_word(r);
  if (g_ascii_isupper(*name))
    step->op = require(r, FIND(form_names, name));
  else if (!(step->macro = find_macro(name)))
    bad_rule(r);
  while (accept(r, '.'))
    read_suffix(r, rule, step);
  for (bool more = *r->at && *r->at != ';'; more; more = accept(r, ','))
    step->arguments[step->argument_count++] = read_argument(r);
}

static struct rule *read_rule(struct arena *arena, const struct rule_text *text) {
  struct rule *rule = ARENA_NEW(arena, struct rule);
  struct reader r = {.arena = arena, .text = text->pattern, .at = text->pattern};
  rule->place = text->place;
  rule->pattern = read_pattern(&r);
  rule->carry = PLACE_NONE;
  rule->has_fixed_cost = true;
  for (r.text = r.at = text->code; *r.at; accept(&r, ';')) {
    struct step *step = &rule->steps[rule->step_count++];
    read_step(&r, rule, step);
    rule->has_fixed_cost &= !step->macro || !step->macro->depends_on_numbers;
  }
  if (rule->has_fixed_cost) {
    struct cursor price = {0};
    expand_rule(&(struct expansion){.at = &price}, rule);
    rule->words = price.words;
    rule->cycles = price.cycles;
  }
  return rule;
}

const struct grammar *grammar_of(struct module *module) {
  if (module->grammar)
    return module->grammar;
  struct grammar *grammar = module->grammar = ARENA_NEW(module->arena, struct grammar);
  grammar->leaves = arena_ptr_array(module->arena);
  grammar->chains = arena_ptr_array(module->arena);
  for (unsigned op = 0; op < OP_KINDS; op++)
    grammar->by_op[op] = arena_ptr_array(module->arena);
  for (unsigned i = 0; i < G_N_ELEMENTS(rule_texts); i++) {
    struct rule *rule = read_rule(module->arena, &rule_texts[i]);
    const struct pattern *top = rule->pattern;
    g_ptr_array_add(top->kind == PATTERN_OP      ? grammar->by_op[top->what]
                    : top->kind == PATTERN_PLACE ? grammar->chains
                                                 : grammar->leaves,
                    rule);
  }
  return grammar;
}
