/* Random numbers, of the class Exact. */
#ifndef FOOTHILL_NODES_RANDOM_H
#define FOOTHILL_NODES_RANDOM_H

#define FOOTHILL_RANDOM_OPS(X)

#endif
