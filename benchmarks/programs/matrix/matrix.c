/* Matrix arithmetic in Q12: propagates a covariance as a Kalman filter does, factors it into L and
 * U with pivoting, and solves a system with it. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x6652140C;

enum { N = 8, FRACTION_BITS = 12, ONE = 1 << FRACTION_BITS };

static int16_t transition[N][N], covariance[N][N], factors[N][N];
static int16_t noise[N], measured[N], solution[N], order[N];
static int16_t determinant;

static int16_t times(int16_t a, int16_t b) {
  return (int16_t)((int32_t)a * b >> FRACTION_BITS);
}

static int16_t over(int16_t a, int16_t b) {
  return b ? (int16_t)((int32_t)a * ONE / b) : 0;
}

static int16_t magnitude(int16_t a) {
  return a < 0 ? -a : a;
}

static void multiply(int16_t product[N][N], int16_t a[N][N], int16_t b[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      int32_t sum = ONE / 2;
      for (int k = 0; k < N; k++)
        sum += (int32_t)a[i][k] * b[k][j];
      product[i][j] = (int16_t)(sum >> FRACTION_BITS);
    }
}

static void transpose(int16_t to[N][N], int16_t from[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[j][i] = from[i][j];
}

static void propagate(void) {
  int16_t partial[N][N], transposed[N][N];
  multiply(partial, transition, covariance);
  transpose(transposed, transition);
  multiply(covariance, partial, transposed);
  for (int i = 0; i < N; i++)
    covariance[i][i] += noise[i];
}

static void swap(int16_t *a, int16_t *b) {
  int16_t old = *a;
  *a = *b;
  *b = old;
}

static void choose_pivot(int column) {
  int best = column;
  for (int i = column + 1; i < N; i++)
    if (magnitude(factors[i][column]) > magnitude(factors[best][column]))
      best = i;
  if (best == column)
    return;
  for (int j = 0; j < N; j++)
    swap(&factors[best][j], &factors[column][j]);
  swap(&order[best], &order[column]);
  determinant = -determinant;
}

/* The rows start in reverse, so that there is pivoting to do. */
static void factor(void) {
  determinant = ONE;
  for (int i = 0; i < N; i++) {
    order[i] = N - 1 - i;
    for (int j = 0; j < N; j++)
      factors[i][j] = covariance[N - 1 - i][j];
  }
  for (int k = 0; k < N; k++) {
    choose_pivot(k);
    determinant = times(determinant, factors[k][k]);
    for (int i = k + 1; i < N; i++) {
      int16_t ratio = factors[i][k] = over(factors[i][k], factors[k][k]);
      for (int j = k + 1; j < N; j++)
        factors[i][j] -= times(ratio, factors[k][j]);
    }
  }
}

static void solve(void) {
  for (int i = 0; i < N; i++) {
    int16_t rest = measured[order[i]];
    for (int j = 0; j < i; j++)
      rest -= times(factors[i][j], solution[j]);
    solution[i] = rest;
  }
  for (int i = N - 1; i >= 0; i--) {
    int16_t rest = solution[i];
    for (int j = i + 1; j < N; j++)
      rest -= times(factors[i][j], solution[j]);
    solution[i] = over(rest, factors[i][i]);
  }
}

void bench_run(void) {
  propagate();
  factor();
  solve();
}

void bench_prepare(void) {
  for (int i = 0; i < N; i++) {
    bench_fill(transition[i], N, 10);
    transition[i][i] += ONE / 2;
    noise[i] = ONE * 3 / 4 + bench_signed(10);
  }
  bench_fill(measured, N, 13);
}

void bench_report(void) {
  for (int i = 0; i < N; i++)
    bench_digest_all(factors[i], N);
  bench_digest_all(solution, N);
  bench_digest(determinant);
}
