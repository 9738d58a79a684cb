/* Composites that check the data. */
#ifndef FOOTHILL_NODES_CHECKS_H
#define FOOTHILL_NODES_CHECKS_H
/* clang-format off */

#define FOOTHILL_CHECK_COMPOSITES(X) \
  /* (holds: BOOL of rank 1, not empty; FoothillRequirement): true, of rank 0. A false element is FOOTHILL_FAULT, as a \
   * bad index is. The requirement only words the message. */ \
  X(94, CHECK, Check, EXACT, (holds), (), (requirement))

typedef enum FoothillRequirement {
  FOOTHILL_REQUIREMENT_FINITE = 0,
  FOOTHILL_REQUIREMENT_PROBABILITY = 1, /* from 0 to 1 */
  FOOTHILL_REQUIREMENT_WEIGHT = 2,      /* finite and not negative */
  FOOTHILL_REQUIREMENT_SOME_WEIGHT = 3, /* a row has a weight above 0 */
  FOOTHILL_REQUIREMENT_DEVIATION = 4,   /* not negative */
  FOOTHILL_REQUIREMENT_MARKS = 5,       /* a token of a routing map has as many marks as rows */
  FOOTHILL_REQUIREMENT_SEQUENCE = 6     /* a sequence's length and counts fit its tokens */
} FoothillRequirement;

#endif
