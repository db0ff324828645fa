/* What the compiler must know of a link before it compiles the whole program for it. */
#include "input/input.h"

#include "c2xx/files.h"
#include "c2xx/text.h"
#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static GPtrArray *sorted_names(struct arena *arena, GHashTable *set) {
  GPtrArray *names = arena_ptr_array(arena);
  GHashTableIter iterator;
  void *name;
  for (g_hash_table_iter_init(&iterator, set); g_hash_table_iter_next(&iterator, &name, NULL);)
    g_ptr_array_add(names, name);
  text_sort(names);
  return names;
}

/* A weak definition is a reference too: the program may replace it. The compiler knows how the
 * runtime's start-up code calls main. */
static void add_references(struct arena *arena, GHashTable *names, const struct coff_object *coff,
                           bool is_member, bool is_runtime) {
  FOR_EACH (struct coff_symbol, symbol, coff->symbols) {
    if (is_runtime && g_str_equal(symbol->name, "_main"))
      continue;
    if (symbol->place == COFF_UNDEFINED || symbol->storage_class == COFF_CLASS_WEAK ||
        (is_member && coff_symbol_is_global(symbol)))
      g_hash_table_add(names, arena_strdup(arena, symbol->name));
  }
}

/* The compiled program may pull members that its parts did not, such as arithmetic helpers. */
static void add_library_references(struct link *link, GHashTable *names, GHashTable *ir_contents) {
  FOR_EACH (struct coff_archive, archive, link->libraries) {
    FOR_EACH (struct coff_member, member, archive->members) {
      if (g_hash_table_contains(ir_contents, member->data))
        continue;
      g_autoptr(coff_object) coff = coff_archive_load(&SILENT_DIAGNOSTICS, archive, member);
      if (coff)
        add_references(link->arena, names, coff, true,
                       g_str_equal(file_base_name(archive->name), RUNTIME_LIBRARY_NAME));
    }
  }
}

static void add_commanded_names(struct link *link, GHashTable *names) {
  const struct settings *settings = &link->settings;
  FOR_EACH (struct expression, use, link->script->symbol_uses)
    g_hash_table_add(names, (char *)use->name);
  for (guint i = 0; i < settings->required_names->len; i++)
    g_hash_table_add(names, settings->required_names->pdata[i]);
  if (link->entry)
    g_hash_table_add(names, (char *)link->entry->name);
  for (unsigned level = 1; level <= INTERRUPT_LEVELS; level++) {
    if (defaults_handler(link, level))
      g_hash_table_add(names, (char *)defaults_handler(link, level)->name);
  }
}

static GPtrArray *replaced_names(struct link *link, const struct object *object) {
  GPtrArray *names = arena_ptr_array(link->arena);
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (object_definition_is_replaced(object, symbol))
      g_ptr_array_add(names, (char *)symbol->name);
  }
  return names;
}

static void add_synonyms(GPtrArray *synonyms, struct object *object) {
  g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (!coff_symbol_is_global(symbol) || symbol->place != COFF_IN_SECTION ||
        object_definition_is_replaced(object, symbol) ||
        object_own_definition(object, symbol).is_load_label)
      continue;
    char *place = g_strdup_printf("%u %d", symbol->section->index, (int)symbol->value);
    char *first = g_hash_table_lookup(firsts, place);
    g_hash_table_insert(firsts, place, first ? first : (char *)symbol->name);
    if (first) {
      g_ptr_array_add(synonyms, first);
      g_ptr_array_add(synonyms, (char *)symbol->name);
    }
  }
}

static void survey_objects(struct link *link, struct link_survey *survey) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) ir_contents = g_hash_table_new(NULL, NULL);
  survey->ir_objects = arena_ptr_array(link->arena);
  survey->synonyms = arena_ptr_array(link->arena);
  FOR_EACH (struct object, object, link->objects) {
    if (object_has_ir(link, object)) {
      struct link_ir_object found = {object->name, object->contents, replaced_names(link, object)};
      g_ptr_array_add(survey->ir_objects, arena_copy(link->arena, &found, sizeof found));
      g_hash_table_add(ir_contents, object->contents);
    } else {
      add_references(link->arena, names, object->coff, object->library_name,
                     object_is_runtime(object));
      add_synonyms(survey->synonyms, object);
    }
  }
  add_library_references(link, names, ir_contents);
  add_commanded_names(link, names);
  survey->outside_names = sorted_names(link->arena, names);
  g_hash_table_remove_all(names);
  unmaskable_find(link, names);
  survey->unmaskable_names = sorted_names(link->arena, names);
}

/* Half of the largest DARAM range: a stack may lie there too, and delay lines are not split. */
static unsigned spare_daram_words(const struct link *link) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  ranges_of_kind(link, SPACE_DATA, MEMORY_DARAM, names);
  unsigned words = 0;
  FOR_EACH (struct range, range, link->script->ranges) {
    if (g_ptr_array_find(names, range->name, NULL))
      words = MAX(words, range->size_words / 2);
  }
  return link->has_default_memory && !link->listed_rule_count ? words : 0;
}

static bool may_run_in(const struct link *link, const char *section, const struct range *range,
                       bool if_unsaid) {
  FOR_EACH (struct rule, rule, link->script->rules) {
    const GPtrArray *names = rule_run_target(rule)->range_names;
    if (rule->kind == RULE_SECTION && g_str_equal(rule->name, section) && names->len)
      return g_ptr_array_find_with_equal_func((GPtrArray *)names, range->name, g_str_equal, NULL);
  }
  return if_unsaid;
}

/* All that may come to lie beside the compiled variables. */
static long other_words(struct link *link, const struct range *range) {
  enum { USUAL_ELASTIC_WORDS = 0x400 };
  const struct settings *settings = &link->settings;
  long words = 0,
       stack = link->has_default_memory ? link->device->link.stack_words : USUAL_ELASTIC_WORDS;
  if (may_run_in(link, ".stack", range, true))
    words += settings->stack_words < 0 ? stack : settings->stack_words;
  FOR_EACH (struct input_section, section, link->sections) {
    if (!section->is_kept || !section->object->coff || object_has_ir(link, section->object))
      continue;
    if (section_is(section, ".sysmem"))
      words += settings->heap_words < 0 ? USUAL_ELASTIC_WORDS : settings->heap_words;
    if (!section->words || section->is_data || section_is(section, ".const") ||
        section_is(section, ".data"))
      words += section->size_words;
  }
  return words;
}

static unsigned ram_words(struct link *link) {
  long words = 0;
  FOR_EACH (struct range, range, link->script->ranges) {
    if (range->page == SPACE_DATA && may_run_in(link, ".bss", range, false))
      words = MAX(words, (long)range->size_words - other_words(link, range));
  }
  return (unsigned)words;
}

/* A library counts too: nothing refers to I$$SAVE until the program is compiled. */
static bool is_replaced(const struct link *link, const char *name) {
  FOR_EACH (struct coff_archive, archive, link->libraries) {
    if (coff_archive_find(archive, name) &&
        !g_str_equal(file_base_name(archive->name), RUNTIME_LIBRARY_NAME))
      return true;
  }
  const struct symbol *symbol = symbol_find(link, name);
  return symbol && symbol->strength && !(symbol->object && object_is_runtime(symbol->object));
}

static bool has_standard_runtime(const struct link *link) {
  return !is_replaced(link, "_memcpy") && !is_replaced(link, "_memset") &&
         !is_replaced(link, "I$$SAVE") && !is_replaced(link, "I$$REST");
}

static bool is_named(const struct link *link, const char *name) {
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
      if (symbol->place == COFF_UNDEFINED && g_str_equal(symbol->name, name) &&
          !object_is_runtime(object))
        return true;
    }
  }
  FOR_EACH (struct expression, use, link->script->symbol_uses) {
    if (g_str_equal(use->name, name))
      return true;
  }
  return false;
}

static bool measures_variables(const GPtrArray *rules, bool is_measured) {
  FOR_EACH (const struct rule, rule, rules) {
    bool has_symbols = is_measured || rule->symbols->len;
    if (rule->kind != RULE_SECTION) {
      if (measures_variables(rule->members, has_symbols))
        return true;
    } else if (coff_section_name_matches(rule->name, ".bss")) {
      FOR_EACH (const struct step, step, rule->steps)
        has_symbols |= step->assignment && step->assignment->name;
      if (has_symbols)
        return true;
    }
  }
  return false;
}

/* Old projects may branch to main by themselves, count on a loader, or clear .bss once more. */
static bool initializes_before_main(const struct link *link) {
  if (is_named(link, "_main") || is_named(link, ".bss") || is_named(link, "end") ||
      measures_variables(link->script->rules, false))
    return false;
  return link->entry && g_str_equal(link->entry->name, "_c_int0") &&
         !is_replaced(link, "_c_int0") && !link->settings.loader_initializes;
}

const struct link_survey *link_survey(const struct link_request *request, struct diagnostics *diag,
                                      struct arena *arena) {
  struct diagnostics errors_only = *diag;
  errors_only.no_warnings = true;
  struct link *link = link_open(request, &errors_only, arena, true);
  struct link_survey *survey = ARENA_NEW(arena, struct link_survey);
  if (!link_failed(link)) {
    replaced_check(link);
    survey_objects(link, survey);
    survey->has_standard_runtime = has_standard_runtime(link);
    survey->initializes_before_main = initializes_before_main(link);
    defaults_add_commands(link);
    survey->ram_words = survey->initializes_before_main ? ram_words(link) : 0;
    survey->daram_words = spare_daram_words(link);
  }
  diag->errors = errors_only.errors;
  return link_failed(link) ? NULL : survey;
}
