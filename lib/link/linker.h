/* The linker's model of a link, and the steps that link.c runs over it.
 *
 * Objects bring input sections. The commands gather those into output sections, and a layout gives
 * each output section one or more segments: runs of words with a load and a run address. A layout
 * can be made again from scratch, which is how placement and the linker's own tables settle. All of
 * it lives in the link's arena. Addresses and sizes count words. */
#ifndef C2XX_LINK_LINKER_H
#define C2XX_LINK_LINKER_H

#include "c2xx/coff.h"
#include "c2xx/link.h"
#include "script/script.h"

struct span {
  unsigned start, end; /* end is one past the last word */
};

struct address {
  unsigned page, word; /* pages 0 to 2 are the values of enum space */
};

struct object {
  struct coff_object *coff; /* NULL for the object that holds what the linker makes */
  const char *name;         /* for messages: "lib/main.obj", "rts2xx.lib(boot.obj)" */
  const char *file_name;    /* without folder or library */
  const char *library_name; /* without folder, or NULL */
  GPtrArray *sections;      /* of struct input_section, by their COFF index */
  struct symbol **symbols;  /* by their COFF index; NULL unless global */
  GBytes *contents;         /* of its file or member */
};

/* Of two definitions, the stronger one stands. */
enum strength {
  UNDEFINED,
  DEFINED_BY_LINKER,
  DEFINED_WEAKLY,
  DEFINED_BY_LIBRARY,
  DEFINED_BY_OBJECT,
  DEFINED_BY_COMMANDS,
};

struct symbol {
  const char *name;
  enum strength strength;
  struct object *object;         /* that defines it; NULL if the commands or the linker do */
  bool is_wanted;                /* by a reference that counts: kept, and not weak */
  bool is_load_label;            /* follows its section's load address */
  struct input_section *section; /* if NULL, `value` is absolute */
  int32_t value;                 /* else it is the offset in the section */
  struct output_section *output; /* in which an assignment defined it, or NULL */
};

/* The field is to hold `addend` plus the address of `section`, if that is set, else of `symbol`, if
 * that is set. Once symbols are resolved, whatever points into a section has `section` set. */
struct relocation {
  unsigned offset_words;
  enum coff_relocation_type type;
  struct input_section *section;
  struct symbol *symbol;
  int32_t addend;
  bool to_load_address;
  bool is_weak; /* if the symbol stays undefined, it is 0 */
};

struct input_section {
  const char *name;
  struct object *object;
  unsigned index; /* in link.sections */
  unsigned size_words, alignment_words;
  const uint16_t *words; /* before relocation; NULL if uninitialized or empty */
  GArray *relocations;   /* of struct relocation */
  bool is_blocked;       /* lies within one data page, or starts one */
  bool is_discardable, is_kept;
  bool is_zeroed;      /* by the boot table */
  bool is_data;        /* initialized, and meant for data space */
  bool has_cinit;      /* a .cinit:NAME section initializes it */
  bool placed_by_user; /* a command names its file, or its whole BASE:NAME */

  struct output_section *home;   /* that the commands chose; NULL unless it is kept */
  struct output_section *output; /* `home`, unless placement moved it */

  struct segment *segment; /* in the latest layout */
  unsigned offset_words;   /* in the segment */
};

/* A rule of SECTIONS with the inputs that it took. */
struct output_section {
  struct rule *rule;
  GPtrArray *members;  /* of a GROUP or UNION: struct output_section */
  GPtrArray **taken;   /* for each of the rule's steps, its input sections */
  GPtrArray *rest;     /* the inputs that came by their name alone; they follow the steps */
  bool is_listed;      /* by the user, as opposed to a default or placement */
  bool is_packed;      /* the inputs of `rest` may fill the gaps that earlier ones left */
  bool is_moved;       /* made by output_add_moved() */
  bool is_vacated;     /* a moved one has taken its name and all its inputs */
  uint32_t type_flags; /* of its rule, or of the GROUP around that */
  bool is_overlaid;    /* shares its run addresses with others, so start-up does not copy it */

  /* In the latest layout. */
  GPtrArray *segments; /* one, unless it is split; none for a GROUP or UNION */
  struct address load, run;
  unsigned size_words;
  bool has_run, has_load;
};

struct segment {
  struct output_section *output;
  struct address load, run;
  unsigned size_words;
  GPtrArray *inputs; /* by address */
  bool is_initialized;
  uint16_t *words;           /* relocated, once the layout is final; NULL if uninitialized */
  struct coff_section *coff; /* in the image, once that is made */
};

/* The input section that brings .stack or .sysmem to its size. */
struct elastic {
  struct input_section *filler; /* NULL if the program has no such section */
  unsigned wanted_words;        /* in all */
  unsigned other_words;         /* of the other inputs */
  bool may_shrink;              /* no option gave the size */
};

struct cinit_record {
  unsigned address, size_words;
  unsigned offset_words; /* of its first data word */
};

/* What the options of the request and of the command files come to. */
struct settings {
  const char *output_path, *map_path, *entry_symbol;
  GPtrArray *search_folders, *required_names, *global_names; /* of strings: -i, -u, -g */
  GHashTable *ignored_options;                               /* those already mentioned */
  long stack_words, heap_words;                              /* -1: not given */
  uint16_t fill;
  bool is_c_program, loader_initializes, is_relocatable;
  bool strips_symbols, hides_globals, warns_of_unlisted, keeps_unused, allows_shared_ram;
};

struct link {
  const struct link_request *request;
  const struct device *device;
  struct diagnostics *diag;
  unsigned earlier_errors; /* that `diag` held at the start */
  struct arena *arena;
  struct settings settings;
  struct script *script;      /* all command files, and then the defaults */
  unsigned listed_rule_count; /* the rules that are the user's come first */
  bool has_default_memory;

  GPtrArray *objects, *libraries; /* of struct object and struct coff_archive, in link order */
  GPtrArray *input_paths;         /* canonical, of the files read */
  bool runtime_comes_first;       /* it was named before any object */
  struct object *own_object;      /* holds the sections that the linker makes */
  GPtrArray *sections;            /* of struct input_section: all, kept or not, in link order */
  GPtrArray *symbols;             /* the global ones, as first named */
  GHashTable *symbols_by_name;
  struct symbol *entry; /* or NULL */

  GPtrArray *outputs;               /* of struct output_section, but for members of others */
  GHashTable *outputs_by_name;      /* members too */
  struct input_section *boot_table; /* NULL unless start-up code calls it */
  struct input_section *cinit;      /* the records that the linker rewrote, and the final zero */
  GPtrArray *cinit_sources;         /* the input sections with records */
  bool rewrites_cinit;              /* then these are not kept: `cinit` replaces them */
  GArray *cinit_records;            /* of struct cinit_record: those in `cinit` */
  struct elastic stack, heap;

  /* The latest layout. */
  GPtrArray *segments;
  struct free_memory *free_memory;
  unsigned stack_words, heap_words;
};

/* link.c */

static inline bool link_failed(const struct link *link) {
  return link->diag->errors > link->earlier_errors;
}

/* Reads the inputs and decides what is kept. The link lives in `arena`. */
struct link *link_open(const struct link_request *request, struct diagnostics *diag,
                       struct arena *arena, bool keeps_all);

/* paths.c */

/* The existing file that `name` means, or NULL. `near` is the command file that names it, if any.
 */
const char *path_find_input(struct link *link, const char *name, const char *near);
/* Where to write the file that an option calls `name`. */
const char *path_for_output(struct link *link, const char *name);

/* options.c */

/* An input, or else an option whose value is the input's name. */
struct item {
  const struct option *option;
  struct link_input input;
  struct location where;
};

void settings_start(struct link *link);
/* From struct word to struct item. The caller applies the options as it reaches them. */
GPtrArray *link_options_parse(struct link *link, GPtrArray *words);
void link_option_apply(struct link *link, const struct option *option, struct word value);
/* Lets the request override what the options said. */
void settings_finish(struct link *link);

/* inputs.c */

#define RUNTIME_LIBRARY_NAME "rts2xx.lib"

/* Reads every command file and object, and opens every library. */
void inputs_read(struct link *link);
/* Whether the step's file, library and member fit the object. */
bool step_names_object(const struct step *step, const struct object *object);
/* Whether the whole program may stand for it: it carries IR, and no rule names its file. */
bool object_has_ir(const struct link *link, const struct object *object);

/* objects.c */

/* Takes over `coff`. */
struct object *object_new(struct link *link, struct coff_object *coff, GBytes *contents,
                          const char *file_name, const char *library_name);
/* Adds the object's sections and symbols to the link. */
void object_add(struct link *link, struct object *object);

/* A new, empty and kept input section of the linker's own object, in no output section yet. */
struct input_section *section_new(struct link *link, const char *name);
static inline bool section_is(const struct input_section *section, const char *base) {
  return coff_section_name_matches(section->name, base);
}
bool section_is_vectors(const struct input_section *section);

static inline struct address section_run_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->run.page, segment->run.word + section->offset_words};
}

static inline struct address section_load_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->load.page, segment->load.word + section->offset_words};
}

/* extents.c */

/* Grows the sections of arrays that are indexed past their ends. */
void extents_apply(struct link *link);

/* relocation.c */

int relocation_compare_offsets(gconstpointer a, gconstpointer b);

static inline struct relocation *relocation_at(const struct input_section *section, unsigned i) {
  return &g_array_index(section->relocations, struct relocation, i);
}

/* The relocation of the word at `offset_words`, or NULL. They must be sorted, as an object's are.
 */
const struct relocation *relocation_find(const struct input_section *section,
                                         unsigned offset_words);
/* What the field is to hold in the latest layout. */
int32_t relocation_value(const struct relocation *relocation);
/* Copies the section's words to `words`, relocated for the latest layout. */
void section_relocate(const struct input_section *section, struct diagnostics *diag,
                      uint16_t *words);

/* symbols.c */

/* The global symbol, or NULL if nothing names it. */
struct symbol *symbol_find(const struct link *link, const char *name);
/* The same, if it has a definition. */
struct symbol *symbol_find_defined(const struct link *link, const char *name);
struct symbol *symbol_intern(struct link *link, const char *name);
/* Offers a definition, which stands if it is the strongest so far. */
void symbol_define(struct link *link, const struct symbol *definition);
/* Its value in the latest layout. */
int32_t symbol_value(const struct symbol *symbol);

/* Defines .text, etext, cinit and the like, where the inputs do not. */
void standard_symbols_define(struct link *link);
/* Gives those their values in the latest layout. */
void standard_symbols_update(struct link *link);
/* The value of `cinit`: where the first record is loaded, or -1. */
int32_t cinit_address(const struct link *link);

/* resolve.c */

/* Chooses the entry point, pulls library members and decides which sections are kept. */
void resolve_sections(struct link *link);
/* Reports each undefined symbol that is needed, and points relocations at their sections. */
void resolve_relocations(struct link *link);
bool link_has_vectors(const struct link *link);

/* defaults.c */

enum { INTERRUPT_LEVELS = 6, VECTOR_WORDS = 2 };

bool defaults_supply_vectors(const struct link *link);
/* The function named for that level of interrupt, or NULL. */
struct symbol *defaults_handler(const struct link *link, unsigned level);
/* Adds the device's MEMORY and SECTIONS, if the commands have no MEMORY. */
void defaults_add_commands(struct link *link);
/* Adds the vectors, the stack and the heap. */
void defaults_add_sections(struct link *link);

/* outputs.c */

/* Gives each kept input section its output section. */
void outputs_gather(struct link *link);
/* The output section of that name, also within a GROUP or UNION, or NULL. */
struct output_section *output_find(const struct link *link, const char *name);
/* Its input sections, and those of its members, in order. The caller frees the array. */
GPtrArray *output_inputs(const struct output_section *output);
/* Its rule, if the user wrote that. */
static inline struct location output_location(const struct output_section *output) {
  return output->is_listed ? output->rule->where : NOWHERE;
}
/* Whether a rule of the user's would take a section of this name. */
bool rules_list_section(const struct link *link, const struct input_section *section);

/* For placement: an empty output section that runs at `run`, which need not lie in a MEMORY range.
 * It is allocated before all that have no fixed address, and these then avoid its words in both
 * spaces. It loads where its first input's home does, and start-up copies it, unless the caller
 * sets is_overlaid; overlaid ones may overlap each other. While empty, it leaves no trace. */
struct output_section *output_add_moved(struct link *link, const char *name, struct address run);
/* Appends `input` to `output`. Inputs keep that order, each at the next address that its alignment
 * and blocking allow. To undo it, set input->output = input->home. */
void output_take(struct output_section *output, struct input_section *input);

/* targets.c */

/* Gives the targets of all rules their pages, and checks the names of their ranges. */
void targets_resolve(struct link *link);
/* Of struct range: where the target may lie, best first. The caller frees the array. */
GPtrArray *target_ranges(const struct link *link, const struct target *target);

/* The first range that holds the address, or NULL. */
const struct range *range_at(const struct link *link, struct address address);
/* Appends the names of the ranges that lie wholly in memory of that kind. */
void ranges_of_kind(const struct link *link, enum space space, enum memory_kind kind,
                    GPtrArray *names);

static inline const struct target *rule_run_target(const struct rule *rule) {
  return rule->run.is_given ? &rule->run : &rule->load;
}

static inline bool rule_loads_apart(const struct rule *rule) {
  return rule->run.is_given && rule->load.is_given;
}

/* arrange.c */

/* The first address from `word` on that is aligned, and from which `size_words` cross no multiple
 * of `block_words` unless they start at one. Either demand may be 0. */
unsigned address_next(unsigned word, unsigned size_words, unsigned alignment_words,
                      unsigned block_words);
/* The first address from `word` on at which the section may start. */
unsigned section_next_start(const struct input_section *section, unsigned word);
/* Lays the contents of `output` out from the run address `start`, performing its assignments, and
 * sets its size. Any earlier arrangement is forgotten. */
void arrange_output(struct link *link, struct diagnostics *diag, struct output_section *output,
                    struct address start);
/* For a split section: makes a segment in `room` of those of `inputs` that fit, and removes them
 * from the array. Returns NULL if none does. */
struct segment *arrange_part(struct link *link, struct output_section *output, GPtrArray *inputs,
                             unsigned page, struct span room);
void assignment_perform(struct link *link, struct diagnostics *diag,
                        const struct assignment *assignment, struct output_section *output,
                        unsigned *dot);

/* allocate.c */

/* Gives every output section its addresses, for the present sizes of the input sections. */
void allocate_outputs(struct link *link, struct diagnostics *diag);

/* overflow.c */

/* Says that `output` found no room for `size_words` in `target`, of which `free_words` were left.
 */
void overflow_report(const struct link *link, struct diagnostics *diag,
                     const struct output_section *output, const struct target *target,
                     unsigned size_words, unsigned free_words);
/* The name by which a user knows the section: "_table", or "main.obj (.bss)". */
const char *section_title(const struct link *link, const struct input_section *section);

/* layout.c */

/* Allocates all output sections and sizes the linker's tables, from scratch. Returns whether all
 * fit; says why not if `report` is set. */
bool link_layout(struct link *link, bool report);

/* Whether it takes memory: a DSECT or COPY section does not. */
static inline bool segment_is_real(const struct segment *segment) {
  return segment->size_words && !(segment->output->type_flags & (COFF_DSECT | COFF_COPY));
}

static inline bool segment_is_loaded(const struct segment *segment) {
  return segment->size_words && segment->is_initialized && !segment->output->type_flags;
}

static inline bool segment_loads_apart(const struct segment *segment) {
  return segment->load.page != segment->run.page || segment->load.word != segment->run.word;
}

/* memory.c */

/* Makes all of the MEMORY ranges free. */
void memory_reset(struct link *link);
/* Of struct span, ascending: the words of the page's MEMORY ranges that the latest layout left
 * free, also as seen from the other space. */
const GArray *memory_free_spans(const struct link *link, unsigned page);
/* The same, but for the words that are taken only through the other space, or are the password. */
const GArray *memory_unclaimed_spans(const struct link *link, unsigned page);
/* With `in_both_spaces`, nothing else will be put there through the other space either. */
void memory_claim(struct link *link, struct address start, unsigned size_words,
                  bool in_both_spaces);
/* The memory that answers at `address` when the image runs, or NULL. */
const struct device_window *memory_window_at(const struct link *link, struct address address);
/* The same, and how many of the `size_words` from there lie in that window. */
const struct device_window *memory_run_at(const struct link *link, struct address address,
                                          unsigned size_words, unsigned *run_words);

/* Whether no setting of the switches opens both, as with B0 and CNF. */
static inline bool windows_exclude_each_other(const struct device_window *a,
                                              const struct device_window *b) {
  return a->needs_on & b->needs_off || a->needs_off & b->needs_on;
}

/* cinit.c */

/* Adds link->cinit, if there are any records. */
void cinit_prepare(struct link *link);
/* Under -cr, makes .cinit a section that takes no memory. */
void cinit_leave_to_loader(struct link *link);
/* Fills link->cinit for the latest layout, and returns the spans that start-up must zero. */
GArray *cinit_build(struct link *link);

/* boot.c */

/* Fills link->boot_table for the latest layout. */
void boot_table_build(struct link *link, const GArray *zero_spans);
/* Whether start-up copies the segment to where it runs. */
bool boot_copies(const struct link *link, const struct segment *segment);

/* image.c */

/* The executable, for the latest layout. It lives as long as the link. */
struct coff_object *image_make(struct link *link);
/* For -r: one object that holds all the inputs. */
struct coff_object *partial_object_make(struct link *link);

/* image_symbols.c */

/* Where an input section lies in an output file; no section if it was dropped. */
struct destination {
  struct coff_section *section;
  unsigned run_word, load_word;
};

/* `destinations` is indexed like link->sections. Returns a table from each global struct symbol
 * that was written to its struct coff_symbol. */
GHashTable *image_add_symbols(struct link *link, struct coff_object *image,
                              const struct destination *destinations);

/* checks.c */

/* Reports what would fail on the chip. */
void layout_check(struct link *link);

/* password.c */

/* Refuses an accidental password, and prints any other. */
void password_check(struct link *link, const struct coff_object *image);
/* The password as text, or NULL if the image leaves those words alone. */
const char *image_password(const struct link *link, const struct coff_object *image);

/* stack/ */

/* Warns of stacks that can overflow or cannot be bounded, and returns the table for the map. */
const char *stacks_check(struct link *link);
/* The most words of the software stack that main and the handlers can use in the latest layout, or
 * 0 unless that is certain. */
unsigned stacks_needed_words(struct link *link);

/* map.c */

GString *map_make(const struct link *link, const struct coff_object *image,
                  const char *stack_table);

#endif
