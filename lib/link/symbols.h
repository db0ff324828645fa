/* The global symbols, and those among them that the linker defines. */
#ifndef C2XX_LINK_SYMBOLS_H
#define C2XX_LINK_SYMBOLS_H

#include "model.h"

/* The global symbol, or NULL if nothing names it. */
struct symbol *symbol_find(const struct link *link, const char *name);
/* The same, if it has a definition. */
struct symbol *symbol_find_defined(const struct link *link, const char *name);
bool symbol_is_wanted(const struct link *link, const char *name);
struct symbol *symbol_intern(struct link *link, const char *name);
/* Offers a definition, which stands if it is the strongest so far. */
void symbol_define(struct link *link, const struct symbol *definition);
/* `object`, which defines `name`; or if that is the whole program, the part of it that did. */
const struct object *symbol_origin(const struct link *link, const struct object *object,
                                   const char *name);
/* The same for the function or variable that the section holds. */
const struct object *section_origin(const struct link *link, const struct input_section *section);
/* Its value in the latest layout. */
int32_t symbol_value(const struct symbol *symbol);

/* Defines .text, etext, cinit and the like, where the inputs do not. */
void standard_symbols_define(struct link *link);
/* Gives those their values in the latest layout. */
void standard_symbols_update(struct link *link);
/* The value of `cinit`: where the first record is loaded, or -1. */
int32_t cinit_address(const struct link *link);

#endif
