/* From kept input sections to addresses: output sections, their places, and what is free. */
#ifndef C2XX_LINK_LAYOUT_H
#define C2XX_LINK_LAYOUT_H

#include "c2xx/timing.h"
#include "model.h"

/* defaults.c */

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
const struct range *range_among(const GPtrArray *ranges, struct address address);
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
/* The name by which a user knows the section: "_table in main.obj", or "the stack". */
const char *section_title(const struct link *link, const struct input_section *section);

/* layout.c */

/* Allocates all output sections and sizes the linker's tables, from scratch. Returns whether all
 * fit; says why not if `report` is set. */
bool link_layout(struct link *link, bool report);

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

/* How the timing function sees a block of the memory, which may be NULL. */
struct timing_place memory_timing_place(const struct device_memory *memory, unsigned block);

/* Whether no setting of the switches opens both, as with B0 and CNF. */
static inline bool windows_exclude_each_other(const struct device_window *a,
                                              const struct device_window *b) {
  return a->needs_on & b->needs_off || a->needs_off & b->needs_on;
}

/* checks.c */

/* Reports what would fail on the chip. */
void layout_check(struct link *link);
/* Whether the device has memory under all sections. */
bool layout_has_memory(const struct link *link);
/* Whether loading and start-up would put two sections into the same words of the device. */
bool layout_overlaps_itself(struct link *link, bool warns);

/* infer_device.c */

/* Given a layout for the default device, chooses one that suits it, and lays the link out for that.
 */
void device_infer(struct link *link);

#endif
