/* The SECTIONS directive. Nearly all of its punctuation is optional, so a rule is a name and then
 * properties in any order; it ends at the first word that is no property. */
#include "parser.h"

#include "c2xx/coff.h"
#include "c2xx/device.h"

#include <string.h>

/* A rule being read. PAGE, ALIGN and BLOCK belong to the target named last. */
struct reading {
  struct parser *parser;
  struct rule *rule;
  struct target *target;
};

struct rule *script_new_rule(struct script *script, const char *name, struct location where) {
  struct rule *rule = ARENA_NEW(script->arena, struct rule);
  rule->where = where;
  rule->name = name;
  rule->load = (struct target){.page = NO_PAGE, .range_names = arena_ptr_array(script->arena)};
  rule->run = (struct target){.page = NO_PAGE, .range_names = arena_ptr_array(script->arena)};
  rule->steps = arena_ptr_array(script->arena);
  rule->members = arena_ptr_array(script->arena);
  rule->symbols = arena_ptr_array(script->arena);
  return rule;
}

static void parse_section_names(struct parser *parser, GPtrArray *names) {
  while (scan_until(parser, ")")) {
    const char *name = scan_word(parser, ",;(){}");
    if (name)
      g_ptr_array_add(names, (char *)name);
    else
      script_expected(parser, "a section name or ')'");
  }
}

static void parse_inputs(struct parser *parser, struct step *step) {
  static const char stops[] = ",;(){}<>=";
  step->is_library = scan_mark(parser, "-l");
  step->file = *parser->cursor.at == '(' ? "*" : scan_word(parser, stops);
  if (!step->file) {
    script_expected(parser, "a file name, '*', an assignment or '}'");
    return;
  }
  if (scan_mark(parser, "<")) {
    step->member = scan_word(parser, stops);
    scan_expected_mark(parser, ">");
  }
  step->section_names = arena_ptr_array(parser->script->arena);
  if (scan_mark(parser, "("))
    parse_section_names(parser, step->section_names);
  g_ptr_array_add(parser->script->input_steps, step);
  if (parser->script->input_steps->len > SCRIPT_MAX_INPUT_STEPS)
    script_error(parser, step->where, "SECTIONS names more than %d inputs", SCRIPT_MAX_INPUT_STEPS);
}

static void parse_steps(struct parser *parser, struct rule *rule) {
  while (scan_until(parser, "}")) {
    struct step *step = ARENA_NEW(parser->script->arena, struct step);
    step->where = scan_location(parser);
    step->assignment = script_parse_assignment(parser);
    if (!step->assignment)
      parse_inputs(parser, step);
    g_ptr_array_add(rule->steps, step);
  }
}

static bool scan_type(struct parser *parser, struct rule *rule) {
  if (scan_keyword(parser, "COPY"))
    rule->type_flags = COFF_COPY;
  else if (scan_keyword(parser, "DSECT"))
    rule->type_flags = COFF_DSECT;
  else if (scan_keyword(parser, "NOLOAD"))
    rule->type_flags = COFF_NOLOAD;
  else
    return false;
  return true;
}

/* After an opening parenthesis: whether it holds the attributes of a range. */
static bool attributes_are_next(const struct parser *parser) {
  size_t length = strspn(parser->cursor.at, "RWIXrwix");
  return length && strchr(") ", parser->cursor.at[length]);
}

static bool address_is_next(struct parser *parser) {
  struct text_cursor start = parser->cursor;
  bool is_address = scan_mark(parser, "(") && !attributes_are_next(parser);
  const char *name = scan_name(parser);
  parser->cursor = start;
  return is_address || (name && (g_ascii_isdigit(*name) ||
                                 g_hash_table_contains(parser->script->constants, name)));
}

static void parse_address(struct reading *reading) {
  reading->target->is_given = reading->target->has_address = true;
  reading->target->address =
      script_parse_constant(reading->parser, "an address", ISA_SPACE_WORDS - 1);
}

static bool parse_qualifier(struct reading *reading);

/* What follows "load", "run" or ">". */
static void parse_target(struct reading *reading, struct target *target) {
  struct parser *parser = reading->parser;
  reading->target = target;
  if (target->has_address || target->range_names->len)
    script_error(parser, scan_location(parser), "'%s' already has a place to %s",
                 reading->rule->name, target == &reading->rule->run ? "run" : "load");
  target->is_given = true;
  scan_mark(parser, "=");
  target->may_split = scan_mark(parser, ">>");
  scan_mark(parser, ">");
  if (address_is_next(parser)) {
    parse_address(reading);
  } else if (scan_mark(parser, "(")) {
    target->attributes = script_parse_attributes(parser);
  } else if (!parse_qualifier(reading)) {
    do {
      const char *name = scan_name(parser);
      if (name)
        g_ptr_array_add(target->range_names, (char *)name);
      else
        script_expected(parser, "an address or the name of a memory range");
    } while (scan_mark(parser, "|"));
  }
}

/* A keyword before a colon is the name of the next section. */
static bool scan_property(struct parser *parser, const char *keyword) {
  struct text_cursor start = parser->cursor;
  if (scan_keyword(parser, keyword) && *parser->cursor.at != ':')
    return true;
  parser->cursor = start;
  return false;
}

static unsigned parse_power_of_two(struct parser *parser, const char *what) {
  scan_mark(parser, "=");
  struct location where = scan_location(parser);
  unsigned words = script_parse_constant(parser, what, ISA_SPACE_WORDS / 2);
  if (!words || words & (words - 1))
    script_error(parser, where, "%s must be a power of two, not %u", what, words);
  return words;
}

static bool scan_page_property(struct parser *parser, int *page) {
  struct text_cursor start = parser->cursor;
  bool names_section = scan_name(parser) && *parser->cursor.at == ':';
  parser->cursor = start;
  return !names_section && scan_page(parser, page);
}

static bool parse_qualifier(struct reading *reading) {
  struct parser *parser = reading->parser;
  if (scan_property(parser, "align"))
    reading->target->alignment_words = parse_power_of_two(parser, "an alignment");
  else if (scan_property(parser, "block"))
    reading->target->block_words = parse_power_of_two(parser, "a block size");
  else
    return scan_page_property(parser, &reading->target->page);
  return true;
}

/* "KEYWORD(", unless that starts the next section, as in "end (NOLOAD)". */
static bool scan_operator(struct parser *parser, const char *keyword) {
  struct text_cursor start = parser->cursor;
  if (scan_keyword(parser, keyword) && scan_mark(parser, "(") &&
      !scan_type(parser, &(struct rule){0}))
    return true;
  parser->cursor = start;
  return false;
}

static bool parse_rule_symbol(struct parser *parser, struct rule *rule) {
  static const struct {
    const char *keyword;
    enum measure measure;
    bool of_load;
  } kinds[] = {{"LOAD_START", MEASURE_START, true}, {"RUN_START", MEASURE_START, false},
               {"LOAD_END", MEASURE_END, true},     {"RUN_END", MEASURE_END, false},
               {"LOAD_SIZE", MEASURE_SIZE, true},   {"RUN_SIZE", MEASURE_SIZE, false},
               {"START", MEASURE_START, true},      {"END", MEASURE_END, true},
               {"SIZE", MEASURE_SIZE, true}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    if (!scan_operator(parser, kinds[i].keyword))
      continue;
    struct rule_symbol symbol = {.measure = kinds[i].measure, .of_load = kinds[i].of_load};
    symbol.where = scan_location(parser);
    symbol.name = scan_name(parser);
    if (!symbol.name)
      script_expected(parser, "a symbol");
    scan_expected_mark(parser, ")");
    script_define(parser->script, symbol.name, symbol.where);
    g_ptr_array_add(rule->symbols, arena_copy(parser->script->arena, &symbol, sizeof symbol));
    return true;
  }
  return false;
}

static void parse_braces(struct parser *parser, struct rule *rule) {
  script_descend(parser);
  if (rule->kind == RULE_SECTION)
    parse_steps(parser, rule);
  else
    script_parse_rules(parser, rule->members);
  parser->nesting--;
}

static bool parse_property(struct reading *reading) {
  struct parser *parser = reading->parser;
  struct rule *rule = reading->rule;
  if (scan_mark(parser, "{")) {
    parse_braces(parser, rule);
  } else if (*parser->cursor.at == '>') {
    bool load_is_placed = rule->load.has_address || rule->load.range_names->len;
    parse_target(reading, load_is_placed ? &rule->run : &rule->load);
  } else if (scan_property(parser, "load")) {
    parse_target(reading, &rule->load);
  } else if (scan_property(parser, "run")) {
    parse_target(reading, &rule->run);
  } else if (scan_property(parser, "fill") || *parser->cursor.at == '=') {
    scan_mark(parser, "=");
    rule->fill = script_parse_fill(parser);
    rule->has_fill = true;
  } else if (scan_property(parser, "type") || *parser->cursor.at == '(') {
    scan_mark(parser, "=");
    bool is_parenthesized = scan_mark(parser, "(");
    if (!scan_type(parser, rule))
      script_expected(parser, "COPY, DSECT or NOLOAD");
    if (is_parenthesized)
      scan_expected_mark(parser, ")");
  } else if (g_ascii_isdigit(*parser->cursor.at)) {
    parse_address(reading);
  } else {
    return scan_mark(parser, ",") || scan_mark(parser, ":") || parse_qualifier(reading) ||
           parse_rule_symbol(parser, rule);
  }
  return true;
}

/* A colon ends the name, but for that of ".text:_f". A name with any other must be quoted. */
static const char *scan_rule_name(struct parser *parser) {
  const char *name = scan_word(parser, ",;:(){}<>=|");
  if (!name || strncmp(parser->cursor.at, ":_", 2) != 0)
    return name;
  scan_mark(parser, ":");
  return arena_printf(parser->script->arena, "%s:%s", name, scan_name(parser));
}

static struct rule *parse_rule(struct parser *parser) {
  struct rule *rule = script_new_rule(parser->script, NULL, scan_location(parser));
  if (scan_keyword(parser, "GROUP"))
    rule->kind = RULE_GROUP;
  else if (scan_keyword(parser, "UNION"))
    rule->kind = RULE_UNION;
  if (rule->kind != RULE_SECTION)
    rule->name = rule->kind == RULE_GROUP ? "GROUP" : "UNION";
  else if (!(rule->name = scan_rule_name(parser)))
    script_expected(parser, "the name of an output section, or '}'");

  struct reading reading = {parser, rule, &rule->load};
  while (parse_property(&reading))
    continue;
  if (rule->kind != RULE_SECTION && !rule->members->len)
    script_error(parser, rule->where, "%s needs sections between braces", rule->name);
  return rule;
}

void script_parse_rules(struct parser *parser, GPtrArray *rules) {
  while (scan_until(parser, "}")) {
    struct assignment *assignment = script_parse_assignment(parser);
    if (assignment)
      g_ptr_array_add(parser->script->assignments, assignment);
    else if (++parser->script->rule_count > SCRIPT_MAX_RULES)
      script_error(parser, scan_location(parser), "more than %d output sections", SCRIPT_MAX_RULES);
    else
      g_ptr_array_add(rules, parse_rule(parser));
  }
}
