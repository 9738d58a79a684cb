/* Multiplies a matrix by a row, in plain C and with every call spelled out. */
#include <acl/acl.h>
#include <aclnnop/aclnn_mul.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  fprintf(stderr, "error %d: %s\n", status, message != NULL ? message : "");
  exit(EXIT_FAILURE);
}

typedef struct Matrix {
  void* data;
  aclTensor* tensor;
} Matrix;

static Matrix upload(const float* values, int64_t rows, int64_t columns) {
  const int64_t shape[] = {rows, columns};
  const int64_t strides[] = {columns, 1};
  const size_t bytes = (size_t)(rows * columns) * sizeof(float);
  Matrix matrix;
  check(aclrtMalloc(&matrix.data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclrtMemcpy(matrix.data, bytes, values, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  matrix.tensor = aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, matrix.data);
  return matrix;
}

static void release(Matrix matrix) {
  check(aclDestroyTensor(matrix.tensor));
  check(aclrtFree(matrix.data));
}

int main(void) {
  aclrtStream stream = NULL;
  check(aclInit(NULL));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));

  float result[6] = {0};
  const Matrix self = upload((const float[]){1, 2, 3, 4, 5, 6}, 2, 3);
  const Matrix other = upload((const float[]){10, 0.5F, -1}, 1, 3);
  const Matrix out = upload(result, 2, 3);

  /* Phase one checks the arguments and plans; phase two runs the plan on a stream. */
  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = NULL;
  void* workspace = NULL;
  check(aclnnMulGetWorkspaceSize(self.tensor, other.tensor, out.tensor, &workspaceSize, &executor));
  if (workspaceSize > 0) check(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclnnMul(workspace, workspaceSize, executor, stream));
  check(aclrtSynchronizeStream(stream));
  check(aclrtMemcpy(result, sizeof result, out.data, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST));

  if (workspace != NULL) check(aclrtFree(workspace));
  release(self);
  release(other);
  release(out);
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());

  const float expected[] = {10, 1, -3, 40, 2.5F, -6};
  int wrong = 0;
  printf("Mul:");
  for (int i = 0; i < 6; ++i) {
    printf(" %g", (double)result[i]);
    wrong |= result[i] != expected[i];
  }
  puts(wrong ? " (wrong)" : "");
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
