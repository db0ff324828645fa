/* The links that succeed and then fail on the chip: two sections in one physical RAM, words that
 * nothing will load, a section in the wrong space, and memory that the device does not have. */
#include "layout.h"

#include "sections.h"
#include "startup/startup.h"
#include "symbols.h"

#include <string.h>

/* Part of a segment, at its load or run address, that lies in one window. */
struct stretch {
  const struct segment *segment;
  const struct device_window *window; /* NULL: no memory */
  struct address start;
  unsigned size_words;
  bool is_filled; /* by loading the image, or by our start-up */
};

static const char *name_of(const struct segment *segment) {
  return segment->output->rule->name;
}

static bool is_used_by_start_up(const struct link *link, const struct segment *segment) {
  FOR_EACH (struct input_section, input, segment->inputs)
    if (input->size_words && (input->is_zeroed || input->has_cinit || section_is(input, ".stack") ||
                              section_is(input, ".sysmem")))
      return link->boot_table != NULL;
  return boot_copies(link, segment);
}

static void add_stretches(const struct link *link, GArray *stretches, const struct segment *segment,
                          struct address start, bool is_filled) {
  for (unsigned end = start.word + segment->size_words; start.word < end;) {
    struct stretch stretch = {.segment = segment, .start = start, .is_filled = is_filled};
    stretch.window = memory_run_at(link, start, end - start.word, &stretch.size_words);
    g_array_append_val(stretches, stretch);
    start.word += stretch.size_words;
  }
}

static GArray *stretches_of(const struct link *link) {
  GArray *stretches = arena_array(link->arena, sizeof(struct stretch));
  FOR_EACH (struct segment, segment, link->segments) {
    if (!segment_is_real(segment) || segment->run.page >= SPACE_COUNT)
      continue;
    bool is_loaded = segment_is_loaded(segment);
    add_stretches(link, stretches, segment, segment->run,
                  (is_loaded && !segment_loads_apart(segment)) ||
                      is_used_by_start_up(link, segment));
    if (segment_loads_apart(segment) && segment->load.page < SPACE_COUNT)
      add_stretches(link, stretches, segment, segment->load, is_loaded);
  }
  return stretches;
}

static void check_existence(struct link *link, const GArray *stretches) {
  const struct segment *reported = NULL;
  for (guint i = 0; i < stretches->len; i++) {
    const struct stretch *stretch = &g_array_index(stretches, struct stretch, i);
    if (stretch->window || stretch->segment == reported)
      continue;
    reported = stretch->segment;
    diag_warning(link->diag, output_location(reported->output),
                 "'%s' lies at %s address 0x%04X, where %s has no memory; name the chip with "
                 "--device or C2XX_DEVICE",
                 name_of(reported), space_name(stretch->start.page), stretch->start.word,
                 link->device->name);
  }
}

static unsigned physical_start(const struct stretch *stretch) {
  return stretch->start.word - stretch->window->origin + stretch->window->offset_words;
}

static bool stretches_clash(const struct stretch *a, const struct stretch *b) {
  if (!a->window || !b->window || a->window == b->window || a->window->memory != b->window->memory)
    return false;
  if (a->segment->output->is_moved && a->segment->output->is_overlaid &&
      b->segment->output->is_moved && b->segment->output->is_overlaid)
    return false;
  return windows_exclude_each_other(a->window, b->window) ||
         MAX(physical_start(a), physical_start(b)) <
             MIN(physical_start(a) + a->size_words, physical_start(b) + b->size_words);
}

/* Otherwise the program puts one of them there itself, presumably once the other is dead. Start-up
 * maps B0 for code, whoever loads that. */
static bool clash_is_ours(const struct link *link, const struct stretch *a,
                          const struct stretch *b) {
  return (a->is_filled && b->is_filled) ||
         (link->boot_table && windows_exclude_each_other(a->window, b->window));
}

static void report_clash(struct link *link, const struct stretch *a, const struct stretch *b,
                         bool is_error) {
  (is_error ? diag_error : diag_warning)(
      link->diag, output_location(a->segment->output),
      "'%s' at %s 0x%04X and '%s' at %s 0x%04X claim the same physical memory, %s of %s",
      name_of(a->segment), space_name(a->start.page), a->start.word, name_of(b->segment),
      space_name(b->start.page), b->start.word, a->window->memory->name, link->device->name);
  diag_note(link->diag, NOWHERE, "%s; if the program takes care of that, say --allow-shared-ram",
            windows_exclude_each_other(a->window, b->window)
                ? "it is in one space at a time, as a whole"
                : "both addresses reach the same words");
}

/* The first earlier stretch that clashes with `a`, by our doing or not; or NULL. */
static const struct stretch *find_clash(const struct link *link, const GArray *stretches,
                                        const struct stretch *a, bool is_ours) {
  for (const struct stretch *b = (struct stretch *)stretches->data; b < a; b++)
    if (!link->settings.allows_shared_ram && stretches_clash(a, b) &&
        clash_is_ours(link, a, b) == is_ours)
      return b;
  return NULL;
}

static void check_shared_ram(struct link *link, const GArray *stretches) {
  bool has_warned = false;
  for (guint i = 0; i < stretches->len; i++) {
    const struct stretch *a = &g_array_index(stretches, struct stretch, i);
    const struct stretch *b = find_clash(link, stretches, a, true);
    if (b) {
      report_clash(link, a, b, true);
    } else if (!has_warned && (b = find_clash(link, stretches, a, false))) {
      report_clash(link, a, b, false);
      has_warned = true;
    }
  }
}

bool layout_has_memory(const struct link *link) {
  const GArray *stretches = stretches_of(link);
  for (guint i = 0; i < stretches->len; i++)
    if (!g_array_index(stretches, struct stretch, i).window)
      return false;
  return true;
}

bool layout_overlaps_itself(struct link *link, bool warns) {
  const GArray *stretches = stretches_of(link);
  for (guint i = 0; i < stretches->len; i++) {
    const struct stretch *a = &g_array_index(stretches, struct stretch, i);
    const struct stretch *b = find_clash(link, stretches, a, true);
    if (b && warns)
      report_clash(link, a, b, false);
    if (b)
      return true;
  }
  return false;
}

static bool is_of_kind(const struct link *link, struct address address, enum memory_kind kind) {
  const struct device_window *window = memory_window_at(link, address);
  return window && window->memory->kind == kind;
}

static bool runs_from_flash(const struct link *link) {
  const struct output_section *text = output_find(link, ".text");
  if (link->entry && link->entry->section)
    return is_of_kind(link, section_load_address(link->entry->section), MEMORY_FLASH);
  return text && text->size_words && is_of_kind(link, text->load, MEMORY_FLASH);
}

static bool has_contents(const struct segment *segment) {
  FOR_EACH (struct input_section, input, segment->inputs) {
    if (input->words && input->size_words)
      return true;
  }
  return false;
}

/* A program with start-up code of its own can copy .const only if it asks where that is. */
static bool is_const_never_copied(const struct link *link, const struct segment *segment) {
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; section->is_kept && i < section->relocations->len; i++) {
      const struct relocation *relocation = relocation_at(section, i);
      if (relocation->to_load_address && relocation->section->segment == segment)
        return false;
    }
  }
  return !symbol_is_wanted(link, "__const_load") && !segment->output->rule->symbols->len;
}

/* The space through which the program reaches a standard section, or SPACE_COUNT. */
static enum space space_of_use(const struct input_section *section) {
  if (section_is(section, ".text") || section_is(section, ".switch") ||
      section_is(section, ".cinit"))
    return SPACE_PROGRAM;
  if (section_is(section, ".bss") || section_is(section, ".stack") ||
      section_is(section, ".sysmem"))
    return SPACE_DATA;
  return SPACE_COUNT;
}

/* Returns whether it has warned. Pages above the three spaces are the user's own overlays. */
static bool check_space(struct link *link, const struct segment *segment) {
  FOR_EACH (struct input_section, input, segment->inputs) {
    enum space space = space_of_use(input);
    unsigned page = section_is(input, ".cinit") ? segment->load.page : segment->run.page;
    if (!input->size_words || space == SPACE_COUNT || page >= SPACE_COUNT || page == space)
      continue;
    diag_warning(
        link->diag, output_location(segment->output),
        "'%s' lies in %s space, but the program uses it in %s space; it belongs on PAGE %u",
        name_of(segment), space_name(page), space_name(space), space);
    return true;
  }
  return false;
}

static void check_loading(struct link *link) {
  bool is_standalone = runs_from_flash(link);
  FOR_EACH (struct segment, segment, link->segments) {
    if (!segment_is_real(segment) || check_space(link, segment) || !segment_is_loaded(segment) ||
        !has_contents(segment))
      continue;
    bool is_in_ram = segment->load.page == SPACE_DATA ||
                     is_of_kind(link, segment->load, MEMORY_SARAM) ||
                     is_of_kind(link, segment->load, MEMORY_DARAM);
    if (is_standalone && is_in_ram) {
      diag_warning(
          link->diag, output_location(segment->output),
          "nothing will load the %u words of '%s' into RAM when the program runs from flash",
          segment->size_words, name_of(segment));
      diag_note(link->diag, NOWHERE,
                "to have start-up copy them, write %s: load = FLASH PAGE 0, run = RAM PAGE %u",
                name_of(segment), segment->run.page);
    } else if (!boot_copies(link, segment) && segment_loads_apart(segment) &&
               !strcmp(name_of(segment), ".const") && is_const_never_copied(link, segment)) {
      diag_warning(link->diag, output_location(segment->output),
                   "nothing will load '.const': this start-up code does not copy it");
    }
    if (boot_copies(link, segment) && is_of_kind(link, segment->run, MEMORY_FLASH))
      diag_error(link->diag, output_location(segment->output),
                 "start-up cannot copy '%s' into flash, at 0x%04X", name_of(segment),
                 segment->run.word);
  }
  if (is_standalone && link->cinit && link->settings.loader_initializes)
    diag_warning(link->diag, NOWHERE,
                 "with -cr, nothing will initialize variables when the program runs from flash");
}

static void check_delay_lines(struct link *link) {
  FOR_EACH (struct input_section, section, link->sections) {
    if (!section->output || !section_is(section, DELAY_LINE_SECTION))
      continue;
    struct address first = section_run_address(section), last = first;
    last.word += MAX(section->size_words, 1) - 1;
    if (!is_of_kind(link, first, MEMORY_DARAM) || !is_of_kind(link, last, MEMORY_DARAM))
      diag_error(link->diag, output_location(section->segment->output),
                 "the delay line %s must lie in DARAM, but '%s' puts it at 0x%04X",
                 section_title(link, section), name_of(section->segment), first.word);
  }
}

static const struct input_section *section_of_name(const struct link *link,
                                                   const struct object *object, const char *name) {
  FOR_EACH (struct input_section, section, object->sections) {
    if (!g_strcmp0(coff_section_subject(section->name), name))
      return section;
  }
  const struct symbol *symbol = symbol_find(link, name);
  return symbol ? symbol->section : NULL;
}

static void check_constant_use(struct link *link, const struct object *object,
                               const struct note *note) {
  if (note->kind != NOTE_USE || note->count <= 0)
    return;
  const struct input_section *user = section_of_name(link, object, note->subject);
  const struct input_section *used = section_of_name(link, object, note->object);
  if (!user || !user->output || !used || !used->output || !section_is(used, ".const") ||
      used->segment->run.page != SPACE_PROGRAM)
    return;
  diag_warning(link->diag, output_location(used->output),
               "%s reads %s as data, but '%s' stays in program space", note->subject,
               section_title(link, used), name_of(used->segment));
  diag_note(link->diag, NOWHERE,
            "qualify it __flash, or write %s: load = FLASH PAGE 0, run = RAM PAGE 1",
            name_of(used->segment));
}

/* Constants may stay in program space for routines that read them with TBLR, but not for C. */
static void check_constants(struct link *link) {
  const struct output_section *constants = output_find(link, ".const");
  if (!constants || constants->run.page != SPACE_PROGRAM)
    return;
  unsigned warnings = link->diag->warnings;
  FOR_EACH (struct object, object, link->objects) {
    for (guint i = 0; i < object->notes->len && link->diag->warnings == warnings; i++)
      check_constant_use(link, object, object->notes->pdata[i]);
  }
}

void layout_check(struct link *link) {
  const GArray *stretches = stretches_of(link);
  check_existence(link, stretches);
  check_shared_ram(link, stretches);
  check_loading(link);
  check_delay_lines(link);
  check_constants(link);
}
