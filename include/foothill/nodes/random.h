/* Random numbers, of the class Exact. */
#ifndef FOOTHILL_NODES_RANDOM_H
#define FOOTHILL_NODES_RANDOM_H
/* clang-format off */

#define FOOTHILL_RANDOM_OPS(X) \
  /* (seed, offset: I64 of rank 0): U32 of rank 1. Elements 4n to 4n + 3 are Philox4x32-10 of the 128-bit counter n + \
   * offset * 2^64, under the key seed. Lower words come first. */ \
  X(65, RANDOM_BITS, RandomBits, EXACT, (seed, offset), (), ())

#define FOOTHILL_RANDOM_COMPOSITES(X) \
  /* (seed, offset: I64 of rank 0; limit: 0 to 2^24): U8 of rank 1, in a multiple of 16 bytes. Bit i, lowest first, is \
   * whether the upper 24 bits of element i of RandomBits are below the limit. */ \
  X(93, RANDOM_MASK, RandomMask, EXACT, (seed, offset), (), (limit)) \
  /* (picks: I64 of rank 1, not empty, with picks[i] from 0 to i): the list that grows as each i in turn takes place \
   * picks[i], and what stood there moves to the end. */ \
  X(121, SHUFFLE, Shuffle, EXACT, (picks), (), ())

#endif
