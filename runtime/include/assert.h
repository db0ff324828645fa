/* Diagnostics (C11 7.2). No include guard: each inclusion looks at NDEBUG again. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)                                                                          \
  ((condition) ? (void)0                                                                           \
               : _nassert(__FILE__ ":" __C2XX_TEXT(__LINE__) ": failed: " #condition "\n"))
#endif

#define static_assert _Static_assert

#define __C2XX_TEXT(macro) __C2XX_QUOTE(macro)
#define __C2XX_QUOTE(text) #text

/* Writes the message to the standard error stream and aborts. */
void _nassert(const char *message) __attribute__((__noreturn__));
/* The same, if the condition is zero. */
void _assert(int condition, const char *message);
