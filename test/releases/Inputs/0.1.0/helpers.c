/* Calls of the helpers that compiled code relies on. Returns the first line that is wrong. */
static volatile int i = -700, n = 3;
static volatile long l = -700000, m = 3000;
static volatile long long w = -7000000000, v = 3;
static volatile float f = 7.5F, g = 2.5F;
static struct row { int words[40]; } rows[2] = {{{1}}}, *volatile from = rows, *volatile to = rows + 1;

int wrong_helper(void) {
  if (i / n != -233 || i % n != -1 || (unsigned)i / n != 21612 || (unsigned)i % n != 0)
    return __LINE__;
  if (l * m != -2100000000 || l / m != -233 || l % m != -1000)
    return __LINE__;
  if ((unsigned long)l / m != 1431422 || (unsigned long)l % m != 1296)
    return __LINE__;
  if (l << n != -5600000 || l >> n != -87500 || (unsigned long)l >> n != 536783412)
    return __LINE__;
  if (__builtin_clzl(m) * n != 60 || __builtin_popcountl(m) != 7 || (unsigned)f * n != 21)
    return __LINE__;
  if (w * v != -21000000000 || w / v != -2333333333 || w % v != -1)
    return __LINE__;
  if ((unsigned long long)-w / v != 2333333333 || (unsigned long long)-w % v != 1)
    return __LINE__;
  if (w << n != -56000000000 || w >> n != -875000000 || (unsigned long long)-w >> n != 875000000)
    return __LINE__;
  if (f + g != 10 || f - g != 5 || f * g != 18.75F || f / g != 3 || f < g || g >= f)
    return __LINE__;
  if ((long)-f * n != -21 || (unsigned long)f * n != 21 || l * g != -175e4F)
    return __LINE__;
  if ((long long)-f * v != -21 || (unsigned long long)f * v != 21 || w * g != -175e8F)
    return __LINE__;
  if ((unsigned long)m * g != 7500 || (unsigned long long)v * g != f)
    return __LINE__;
  *to = *from;
  return rows[1].words[0] == 1 ? 0 : __LINE__;
}
