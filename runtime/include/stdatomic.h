/* Atomics (C11 7.17), for one core.
 *
 * What takes more than one instruction runs with interrupts masked, so it is safe between tasks and
 * ISRs, but not against NMI. Every operation is sequentially consistent, whatever order it names.
 */
#ifndef __C2XX_STDATOMIC_H
#define __C2XX_STDATOMIC_H

#include <c2xx.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
} memory_order;

typedef _Atomic(_Bool) atomic_bool;
typedef _Atomic(char) atomic_char;
typedef _Atomic(signed char) atomic_schar;
typedef _Atomic(unsigned char) atomic_uchar;
typedef _Atomic(short) atomic_short;
typedef _Atomic(unsigned short) atomic_ushort;
typedef _Atomic(int) atomic_int;
typedef _Atomic(unsigned) atomic_uint;
typedef _Atomic(long) atomic_long;
typedef _Atomic(unsigned long) atomic_ulong;
typedef _Atomic(long long) atomic_llong;
typedef _Atomic(unsigned long long) atomic_ullong;
typedef _Atomic(__CHAR16_TYPE__) atomic_char16_t;
typedef _Atomic(__CHAR32_TYPE__) atomic_char32_t;
typedef _Atomic(wchar_t) atomic_wchar_t;
typedef _Atomic(int_least8_t) atomic_int_least8_t;
typedef _Atomic(uint_least8_t) atomic_uint_least8_t;
typedef _Atomic(int_least16_t) atomic_int_least16_t;
typedef _Atomic(uint_least16_t) atomic_uint_least16_t;
typedef _Atomic(int_least32_t) atomic_int_least32_t;
typedef _Atomic(uint_least32_t) atomic_uint_least32_t;
typedef _Atomic(int_least64_t) atomic_int_least64_t;
typedef _Atomic(uint_least64_t) atomic_uint_least64_t;
typedef _Atomic(int_fast8_t) atomic_int_fast8_t;
typedef _Atomic(uint_fast8_t) atomic_uint_fast8_t;
typedef _Atomic(int_fast16_t) atomic_int_fast16_t;
typedef _Atomic(uint_fast16_t) atomic_uint_fast16_t;
typedef _Atomic(int_fast32_t) atomic_int_fast32_t;
typedef _Atomic(uint_fast32_t) atomic_uint_fast32_t;
typedef _Atomic(int_fast64_t) atomic_int_fast64_t;
typedef _Atomic(uint_fast64_t) atomic_uint_fast64_t;
typedef _Atomic(intptr_t) atomic_intptr_t;
typedef _Atomic(uintptr_t) atomic_uintptr_t;
typedef _Atomic(size_t) atomic_size_t;
typedef _Atomic(ptrdiff_t) atomic_ptrdiff_t;
typedef _Atomic(intmax_t) atomic_intmax_t;
typedef _Atomic(uintmax_t) atomic_uintmax_t;

typedef struct {
  atomic_bool __is_set;
} atomic_flag;

/* No operation ever waits for another. */
#define ATOMIC_BOOL_LOCK_FREE 2
#define ATOMIC_CHAR_LOCK_FREE 2
#define ATOMIC_CHAR16_T_LOCK_FREE 2
#define ATOMIC_CHAR32_T_LOCK_FREE 2
#define ATOMIC_WCHAR_T_LOCK_FREE 2
#define ATOMIC_SHORT_LOCK_FREE 2
#define ATOMIC_INT_LOCK_FREE 2
#define ATOMIC_LONG_LOCK_FREE 2
#define ATOMIC_LLONG_LOCK_FREE 2
#define ATOMIC_POINTER_LOCK_FREE 2
#define atomic_is_lock_free(object) ((void)(object), (_Bool)1)

#define ATOMIC_FLAG_INIT                                                                           \
  { 0 }
#define ATOMIC_VAR_INIT(value) (value)
#define kill_dependency(value) (value)

#define atomic_signal_fence(order)                                                                 \
  __extension__({                                                                                  \
    (void)(order);                                                                                 \
    __asm__("");                                                                                   \
  })
#define atomic_thread_fence(order) atomic_signal_fence(order)

#define atomic_load(object) ((void)0, *(object))
#define atomic_store(object, value) ((void)(*(object) = (value)))
#define atomic_init(object, value) atomic_store(object, value)

/* Runs `update` with interrupts masked, on `*__object` and its value `__old`, and gives `result`.
 */
#define __atomic_type(object) __typeof__(atomic_load(object))
#define __atomic_update(object, operand, update, result)                                           \
  __extension__({                                                                                  \
    __auto_type __atomic = (object);                                                               \
    __auto_type __operand = (operand);                                                             \
    volatile __atomic_type(__atomic) *__object = (volatile void *)__atomic;                        \
    unsigned __state = __disable_interrupts();                                                     \
    __auto_type __old = *__object;                                                                 \
    update;                                                                                        \
    __restore_interrupts(__state);                                                                 \
    result;                                                                                        \
  })

#define __atomic_fetch(object, operator, operand)                                                  \
  __atomic_update(object, operand, *__object = __old operator __operand, __old)
#define atomic_exchange(object, value)                                                             \
  __atomic_update(object, (__atomic_type(object))(value), *__object = __operand, __old)

/* Values compare by their words, and a struct has no padding. */
static __inline __attribute__((__always_inline__)) _Bool __atomic_same(const void *a, const void *b,
                                                                       size_t words) {
  unsigned difference = 0;
  if (words == sizeof(long))
    return *(const long *)a == *(const long *)b;
  while (words--)
    difference |= ((const unsigned *)a)[words] ^ ((const unsigned *)b)[words];
  return !difference;
}

#define atomic_compare_exchange_strong(object, expected, value)                                    \
  __extension__({                                                                                  \
    __atomic_type(object) *__expected = (expected);                                                \
    _Bool __is_same;                                                                               \
    __atomic_update(object, (__atomic_type(object))(value),                                        \
                    if ((__is_same = __atomic_same(&__old, __expected, sizeof __old))) *__object = \
                        __operand;                                                                 \
                    else *__expected = __old, __is_same);                                          \
  })
#define atomic_compare_exchange_weak(object, expected, value)                                      \
  atomic_compare_exchange_strong(object, expected, value)

#define atomic_fetch_add(object, operand) __atomic_fetch(object, +, operand)
#define atomic_fetch_sub(object, operand) __atomic_fetch(object, -, operand)
#define atomic_fetch_or(object, operand) __atomic_fetch(object, |, operand)
#define atomic_fetch_xor(object, operand) __atomic_fetch(object, ^, operand)
#define atomic_fetch_and(object, operand) __atomic_fetch(object, &, operand)

#define atomic_flag_test_and_set(flag) atomic_exchange(&(flag)->__is_set, 1)
#define atomic_flag_clear(flag) atomic_store(&(flag)->__is_set, 0)

#define atomic_load_explicit(object, order) ((void)(order), atomic_load(object))
#define atomic_store_explicit(object, value, order) ((void)(order), atomic_store(object, value))
#define atomic_exchange_explicit(object, value, order)                                             \
  ((void)(order), atomic_exchange(object, value))
#define atomic_compare_exchange_strong_explicit(object, expected, value, order, on_failure)        \
  ((void)(order), (void)(on_failure), atomic_compare_exchange_strong(object, expected, value))
#define atomic_compare_exchange_weak_explicit(object, expected, value, order, on_failure)          \
  atomic_compare_exchange_strong_explicit(object, expected, value, order, on_failure)
#define atomic_fetch_add_explicit(object, operand, order)                                          \
  ((void)(order), atomic_fetch_add(object, operand))
#define atomic_fetch_sub_explicit(object, operand, order)                                          \
  ((void)(order), atomic_fetch_sub(object, operand))
#define atomic_fetch_or_explicit(object, operand, order)                                           \
  ((void)(order), atomic_fetch_or(object, operand))
#define atomic_fetch_xor_explicit(object, operand, order)                                          \
  ((void)(order), atomic_fetch_xor(object, operand))
#define atomic_fetch_and_explicit(object, operand, order)                                          \
  ((void)(order), atomic_fetch_and(object, operand))
#define atomic_flag_test_and_set_explicit(flag, order)                                             \
  ((void)(order), atomic_flag_test_and_set(flag))
#define atomic_flag_clear_explicit(flag, order) ((void)(order), atomic_flag_clear(flag))

#endif
