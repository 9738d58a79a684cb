/* Composites that follow indices, of the class Exact. */
#ifndef FOOTHILL_NODES_INDEXED_H
#define FOOTHILL_NODES_INDEXED_H

#define FOOTHILL_INDEX_COMPOSITES(X)

#endif
