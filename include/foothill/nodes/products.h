/* Matrix products. Floating ones are of the class Accumulated, and integer ones Exact. */
#ifndef FOOTHILL_NODES_PRODUCTS_H
#define FOOTHILL_NODES_PRODUCTS_H

#define FOOTHILL_PRODUCT_OPS(X)                                                                                   \
  /* (a: [..., M, K], b: [..., K, N], and perhaps a bias that broadcasts to the output): a b + bias. Leading axes \
   * broadcast. Either all share one dtype, or each of them and the output is any of F16, BF16 and F32. */        \
  X(MATMUL, Matmul)

#define FOOTHILL_PRODUCT_COMPOSITES(X)

#endif
