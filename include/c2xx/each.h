/* Loops over arrays of pointers and over linked lists. */
#ifndef C2XX_EACH_H
#define C2XX_EACH_H

/* Walks a GPtrArray, which may grow meanwhile. `item_index` is the position of `item`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(type, item, array)                                                                \
  for (unsigned item##_index = 0, item##_on = 1; item##_on && item##_index < (array)->len;         \
       item##_index++)                                                                             \
    for (type *item = (item##_on = 0, (array)->pdata[item##_index]); !item##_on; item##_on = 1)
#define FOR_EACH_REVERSE(type, item, array)                                                        \
  for (unsigned item##_index = (array)->len, item##_on = 1; item##_on && item##_index-- > 0;)      \
    for (type *item = (item##_on = 0, (array)->pdata[item##_index]); !item##_on; item##_on = 1)

/* Walks a linked list. `item` may be removed; what is inserted right behind it is not visited. */
#define FOR_LIST(type, item, first)                                                                \
  for (type *item = (first), *item##_rest; item && (item##_rest = item->next, 1);                  \
       item = item##_rest)
#define FOR_LIST_REVERSE(type, item, last)                                                         \
  for (type *item = (last), *item##_rest; item && (item##_rest = item->prev, 1); item = item##_rest)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
