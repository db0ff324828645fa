/* Code that runs from RAM may be there because flash cannot be read meanwhile. What the compiler
 * made it call, such as I$$DIV, must then be in RAM too. Such a section gets copies of its own:
 * code in flash may need the same helpers before anything has been copied. */
#include "input.h"

#include "layout/layout.h"
#include "sections.h"

#include <string.h>

static bool is_helper_name(const char *name) {
  return strstr(name, "$$") || g_str_has_prefix(name, "___");
}

static bool is_runtime_code(const struct input_section *section) {
  return section && object_is_runtime(section->object) && section_is(section, ".text");
}

static bool rule_runs_apart(const struct rule *rule, const struct input_section *section,
                            bool parent_does) {
  bool runs_apart = parent_does || (rule->load.is_given && rule->run.is_given);
  if (rule->kind != RULE_SECTION) {
    FOR_EACH (const struct rule, member, rule->members) {
      if (rule_runs_apart(member, section, runs_apart))
        return true;
    }
    return false;
  }
  bool takes_it = section_is(section, rule->name);
  FOR_EACH (const struct step, step, rule->steps) {
    for (guint i = 0; !step->assignment && i < step->section_names->len; i++)
      takes_it |= section_is(section, step->section_names->pdata[i]);
  }
  return runs_apart && takes_it;
}

/* A loader may put a section straight into RAM, so its name counts too. */
static bool runs_from_ram(const struct link *link, const struct input_section *section) {
  if (!section->is_kept || !section->words || section->is_data || !section->object->is_compiled ||
      section->name[0] == '\0' || section_is(section, ".text") || section_is(section, ".cinit"))
    return false;
  FOR_EACH (const struct rule, rule, link->script->rules) {
    if (rule_runs_apart(rule, section, false))
      return true;
  }
  return coff_section_name_matches(section->name + (*section->name == '.'), "ramfuncs");
}

struct copier {
  struct link *link;
  GHashTable *copies; /* by their names and the index of the original */
};

static struct input_section *copy_of(struct copier *copier, const struct input_section *user,
                                     struct input_section *helper) {
  struct link *link = copier->link;
  const char *subject = coff_section_subject(helper->name);
  char *name = arena_printf(link->arena, "%.*s:%s", (int)strcspn(user->name, ":"), user->name,
                            subject ? subject : helper->object->file_name);
  char *key = arena_printf(link->arena, "%s %u", name, helper->index);
  struct input_section *copy = g_hash_table_lookup(copier->copies, key);
  if (copy)
    return copy;
  copy = section_add(link, user->object, name);
  copy->is_kept = true;
  copy->words = helper->words;
  copy->size_words = helper->size_words;
  copy->alignment_words = helper->alignment_words;
  g_array_append_vals(copy->relocations, helper->relocations->data, helper->relocations->len);
  g_hash_table_insert(copier->copies, key, copy);
  for (guint i = 0; i < copy->relocations->len; i++) {
    struct relocation *relocation = relocation_at(copy, i);
    if (is_runtime_code(relocation->section))
      relocation->section = copy_of(copier, user, relocation->section);
  }
  return copy;
}

void helpers_copy(struct link *link) {
  g_autoptr(GHashTable) copies = g_hash_table_new(g_str_hash, g_str_equal);
  struct copier copier = {link, copies};
  for (guint index = 0, count = link->sections->len; index < count; index++) {
    struct input_section *user = link->sections->pdata[index];
    bool needs_copies = runs_from_ram(link, user);
    for (guint i = 0; needs_copies && i < user->relocations->len; i++) {
      struct relocation *relocation = relocation_at(user, i);
      if (is_runtime_code(relocation->section) && relocation->symbol &&
          is_helper_name(relocation->symbol->name))
        relocation->section = copy_of(&copier, user, relocation->section);
    }
  }
}
