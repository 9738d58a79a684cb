/* Attention and its rotations. */
#ifndef FOOTHILL_NODES_ATTENTION_H
#define FOOTHILL_NODES_ATTENTION_H

#define FOOTHILL_ATTENTION_COMPOSITES(X)

#endif
