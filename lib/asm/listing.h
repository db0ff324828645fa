/* The listing. These do nothing unless the pass is final and a listing is wanted. */
#ifndef C2XX_ASM_LISTING_H
#define C2XX_ASM_LISTING_H

#include "values.h"

void as_start_listing(struct assembler *as, const char *source_name);
void as_list_before(struct assembler *as);
/* Shows this in place of the current address. */
void as_list_value(struct assembler *as, struct value value);
/* Shows the word before, to which the statement adds. */
void as_list_last_word(struct assembler *as);
void as_list_use(struct assembler *as, struct symbol *symbol);
void as_list_message(struct assembler *as, const char *severity, const char *text);
void as_list_after(struct assembler *as, const struct directive *directive, bool was_skipped);
void as_finish_listing(struct assembler *as);
extern const struct directive as_listing_directives[];

#endif
