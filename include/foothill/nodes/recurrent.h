/* Composites that carry a state from step to step. They compute in F32, and are of the class Accumulated. */
#ifndef FOOTHILL_NODES_RECURRENT_H
#define FOOTHILL_NODES_RECURRENT_H
/* clang-format off */

#define FOOTHILL_RECURRENT_COMPOSITES(X) \
  /* (terms: [T, B, some H], weight: a matrix, h and c: [B, H], active: BOOL [T, B]; cell: FoothillCell) -> \
   * (h: [T, B, H], gates: [T, B, some H], c: [T, B, H], or [0] without that input): what the cell gives at each step, \
   * from the last to the first if reversed. A row that is not active keeps its h and c, and has gates of 0. */ \
  X(101, RECURRENCE, Recurrence, ACCUMULATED, (terms, weight, h), (c, bias, active), (cell, reversed, present)) \
  /* (query and key: [T, Nk, Dk], value: [T, Nv, Dv], beta: [T, Nv], decay: [T, Nv, 1 or Dk], initial: F16, BF16 or F32 \
   * [B, Nv, Dv, Dk], ends: I64 [B], which never fall and reach T) -> (out: [T, Nv, Dv], states, like initial): for \
   * each head, s begins as initial[b] at the first token of sequence b. Then s *= decay, s += beta (value - s key) \
   * key^T and out = s query. states has s after each token if everyToken is 1, and else after each sequence. \
   * Nv / Nk heads in a row share a query and a key. */ \
  X(102, DELTA_RULE, DeltaRule, ACCUMULATED, (query, key, value, beta, decay, initial, ends), (), (everyToken)) \
  /* (x, m, v, grad: one shape of F16, BF16 or F32; the rest: F32 of rank 0) -> the next x, m and v of AdamW, after \
   * `steps` earlier steps. With g = grad, or -grad if maximize, and c = 1 - beta^(steps + 1): m += (1 - beta1) (g - m); \
   * v = beta2 v + (1 - beta2) g^2; x = (1 - lr decay) x - lr / c1 m / (sqrt(v / c2) + eps). */ \
  X(126, ADAM_STEP, AdamStep, FUNCTION, (x, m, v, grad, steps, lr, decay, beta1, beta2, eps), (), (maximize))

/* t0, t1... are the parts of a step's terms, H wide, and p0, p1... those of h weight + bias. */
typedef enum FoothillCell {
  /* gates = (i, f, g, o) = sigmoid(t + p), but tanh for g; c = f c + i g; h = o tanh(c) */
  FOOTHILL_CELL_LSTM = 0,
  /* gates = (r, z, n, p2) with r = sigmoid(t0 + p0), z = sigmoid(t1 + p1), n = tanh(t2 + r p2); h = n + z (h - n) */
  FOOTHILL_CELL_GRU = 1,
  /* With a = h + t0 and b = c + t1 a: gates = (t3 b, t4 b, t5 b, t6 a); c = t2 b; h = gates weight */
  FOOTHILL_CELL_LSTM_GRADIENT = 2,
  /* With a = h + t0: gates = (t2 a, t3 a, t4 a); h = gates weight + t1 a */
  FOOTHILL_CELL_GRU_GRADIENT = 3
} FoothillCell;

#endif
