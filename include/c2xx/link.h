/* The linker: objects, libraries and command files in; an image and its map out (docs/linking.md).
 */
#ifndef C2XX_LINK_H
#define C2XX_LINK_H

#include "c2xx/arena.h"
#include "c2xx/device.h"
#include "c2xx/diag.h"

enum link_input_kind {
  LINK_FILE,     /* an object, a library or a command file, told apart by its contents */
  LINK_LIBRARY,  /* as -lNAME: looked for in the search folders too */
  LINK_ARGUMENT, /* one argument of dsplnk's command line: an option, its value or a file */
};

struct link_input {
  enum link_input_kind kind;
  const char *name; /* may have the wrong case, backslashes or a stale drive and folder */
  GBytes *contents; /* of a LINK_FILE in memory, which then answers to its base name; or NULL */
  const char *source_path; /* of an object in memory, for messages; no output may replace it */
};

/* See place.h. */
struct place_options;

/* What a link shows that is only tried, even if it fails. */
struct link_trial {
  unsigned program_words; /* as in struct link_totals; 0 if it failed before any layout */
  bool overflows;         /* something had no room in its memory */
  /* The caller's array, for the bound that each deadline is held against; 0 if there is none. */
  uint64_t *bound_cycles;
};

/* What is left zero takes its default. What is set here wins over options among the inputs. Any
 * file named rts2xx.lib means ours, which is also searched last without being named. */
struct link_request {
  const struct link_input *inputs;
  unsigned input_count;
  const struct device *device;       /* required */
  bool infers_device;                /* nobody has named it: a MEMORY directive may show another */
  const char *base_folder;           /* relative names start here; default: the current folder */
  const char *const *search_folders; /* for libraries and other inputs; NULL-terminated */
  const char *output_path;           /* default: -o among the inputs, else a.out */
  const char *map_path;
  const char *entry_symbol;
  unsigned stack_words, heap_words;
  bool is_c_program; /* as -c, unless it has an entry symbol, or vectors and no main */
  bool no_runtime;   /* do not search rts2xx.lib unless it is named */
  bool keep_unused;  /* keep discardable sections that nothing refers to */
  /* An object that stands for all those in link_survey.ir_objects, which are then left out. */
  GBytes *whole_program;
  const GPtrArray *whole_program_parts;  /* those, of struct link_ir_object */
  const struct place_options *placement; /* NULL: sections stay where the commands put them */
  struct link_trial *trial;              /* if set, the link fills it in and writes no file */
};

/* Words of the image. */
struct link_totals {
  unsigned program_words; /* all that is loaded into program space */
  unsigned data_words;    /* all that takes data space, stack and heap included */
  unsigned stack_words, heap_words;
};

/* Links and writes the image and the map. After an error it returns false and leaves an older image
 * whole. `totals` may be NULL. */
bool link_run(const struct link_request *request, struct diagnostics *diag,
              struct link_totals *totals);

struct link_ir_object {
  const char *name;
  GBytes *contents;          /* the whole COFF object */
  GPtrArray *replaced_names; /* of its definitions that have yielded to others */
};

/* What compiling the whole program needs to know before the link. */
struct link_survey {
  /* Of struct link_ir_object, in link order: the objects and needed library members that carry
   * link-time IR, but for those that a SECTIONS directive names. */
  GPtrArray *ir_objects;
  /* Sorted names that other objects, any library member or the commands refer to. */
  GPtrArray *outside_names;
  /* Pairs of names that an object without IR defines at one address. */
  GPtrArray *synonyms;
  /* Sorted names that an unmaskable vector may lead to. */
  GPtrArray *unmaskable_names;
  /* The words that sections named .bss:daram:NAME are sure to get. */
  unsigned daram_words;
  /* The words that the variables of the objects with IR have room for, at least. It is 0 unless
   * `initializes_before_main`. */
  unsigned ram_words;
  /* Nothing but the runtime defines memcpy, memset, I$$SAVE or I$$REST. */
  bool has_standard_runtime;
  /* The program is entered through the runtime's start-up code alone, that applies .cinit, and
   * the program cannot know the bounds of .bss to clear it afterwards. */
  bool initializes_before_main;
};

/* Reads the inputs as link_run would, reporting errors but no warnings. The result lives in
 * `arena`, or is NULL after an error. */
const struct link_survey *link_survey(const struct link_request *request, struct diagnostics *diag,
                                      struct arena *arena);

/* The commands c2xx-ld and dsplnk. Each returns its exit status. */
int link_command(char **argv);
int link_ti_command(char **argv);

#endif
