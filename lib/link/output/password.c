/* The security password of the LF240xA. Whatever is programmed into its four words locks the flash,
 * and a chip whose password nobody knows cannot be read or erased again. */
#include "output.h"

#include "layout/layout.h"
#include "sections.h"

static const struct device *lockable(const struct link *link) {
  return link->lockable_device ? link->lockable_device : link->device;
}

static const uint16_t *loaded_word(const struct coff_object *image, unsigned address) {
  FOR_EACH (struct coff_section, section, image->sections) {
    if (coff_section_is_loaded(section) && section->page == SPACE_PROGRAM &&
        address - section->load_address < section->size_words)
      return &section->words[address - section->load_address];
  }
  return NULL;
}

/* Erased flash reads FFFF. */
static uint16_t password_word(const struct link *link, const struct coff_object *image,
                              unsigned i) {
  const uint16_t *word = loaded_word(image, lockable(link)->password_origin + i);
  return word ? *word : UINT16_MAX;
}

static bool password_locks(const struct link *link, const struct coff_object *image) {
  for (unsigned i = 0; i < lockable(link)->password_words; i++) {
    uint16_t word = password_word(link, image, i);
    if (word != password_word(link, image, 0) || (word && word != UINT16_MAX))
      return true;
  }
  return false;
}

const char *image_password(const struct link *link, const struct coff_object *image) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool is_set = false;
  for (unsigned i = 0; i < lockable(link)->password_words; i++) {
    is_set |= loaded_word(image, lockable(link)->password_origin + i) != NULL;
    g_string_append_printf(text, "%04X ", password_word(link, image, i));
  }
  g_string_append_printf(text, "at 0x%04X, which %s", lockable(link)->password_origin,
                         password_locks(link, image) ? "locks the flash" : "leaves the flash open");
  return is_set ? arena_strdup(link->arena, text->str) : NULL;
}

static bool holds_address(const struct input_section *section, unsigned start, struct span words) {
  for (unsigned word = MAX(start, words.start); word < words.end; word++) {
    if (relocation_find(section, word - start))
      return true;
  }
  return false;
}

/* A password is meant if it is a section of its own, or the end of the vectors. Anything else that
 * covers those words got there by accident. */
static const struct input_section *password_intruder(const struct link *link) {
  struct span password = {lockable(link)->password_origin,
                          lockable(link)->password_origin + lockable(link)->password_words};
  FOR_EACH (struct input_section, section, link->sections) {
    if (!section->output || !section->words || !segment_is_loaded(section->segment))
      continue;
    struct address start = section_load_address(section);
    unsigned end = start.word + section->size_words;
    if (start.page != SPACE_PROGRAM || MAX(start.word, password.start) >= MIN(end, password.end))
      continue;
    bool is_standard = section_is(section, ".text") || section_is(section, ".cinit") ||
                       section_is(section, ".switch");
    bool is_meant = end <= password.end && !is_standard &&
                    !holds_address(section, start.word, password) &&
                    (start.word >= password.start || (!start.word && end == password.end));
    if (!is_meant)
      return section;
  }
  return NULL;
}

void password_check(struct link *link, const struct coff_object *image) {
  const char *password = image_password(link, image);
  const struct input_section *intruder = password ? password_intruder(link) : NULL;
  unsigned origin = lockable(link)->password_origin, end = origin + lockable(link)->password_words;
  if (intruder && password_locks(link, image) && link_infers_device(link)) {
    diag_warning(link->diag, output_location(intruder->output),
                 "on an LF240xA, %s would set the security password %s",
                 section_title(link, intruder), password);
    diag_note(link->diag, NOWHERE,
              "for such a chip, start the range of '%s' at 0x%04X; name any other with C2XX_DEVICE "
              "or --device",
              intruder->output->rule->name, end);
  } else if (intruder && password_locks(link, image)) {
    diag_error(link->diag, output_location(intruder->output),
               "%s covers the security password at 0x%04X-0x%04X, and would lock the flash",
               section_title(link, intruder), origin, end - 1);
    diag_note(link->diag, NOWHERE,
              "start the range of '%s' at 0x%04X; or if the chip is no %s, name it with --device",
              intruder->output->rule->name, end, link->device->name);
  } else if (password && password_locks(link, image)) {
    diag_warning(link->diag, NOWHERE, "the image sets the password %s", password);
  } else if (password && !link->diag->no_warnings) {
    link->diag->last_was_dropped = false;
    diag_note(link->diag, NOWHERE, "the image sets the password %s", password);
  }
}
