/* Usage: dlopen_client LIBRARY...
 *
 * Finds the toolkit as torch_npu does: with its own declarations, opening each library by its bare name and taking a
 * function from the first that has it. Squares a tensor twice, each time closing the libraries while the work is still
 * queued. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_LIBRARIES = 8, FLOAT = 0, ND = 2, TO_DEVICE = 1, TO_HOST = 2 };

static void* libraries[MAX_LIBRARIES];
static int libraryCount;
static char** names;

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "dlopen_client: %s\n", what);
  exit(1);
}

static void* find(const char* name) {
  void* function = NULL;
  for (int i = 0; i < libraryCount && function == NULL; ++i) function = dlsym(libraries[i], name);
  require(function != NULL, name);
  return function;
}

#define CALL(name, parameters, ...) require(((int(*) parameters)find(#name))(__VA_ARGS__) == 0, #name " failed")

static void openAll(void) {
  for (int i = 0; i < libraryCount; ++i) {
    libraries[i] = dlopen(names[i], RTLD_LAZY);
    require(libraries[i] != NULL, dlerror());
  }
}

static void closeAll(int backwards) {
  for (int i = 0; i < libraryCount; ++i) dlclose(libraries[backwards ? libraryCount - 1 - i : i]);
}

static void waitAtGate(void* gate) {
  char byte = 0;
  require(read(*(int*)gate, &byte, 1) == 1, "the gate broke");
}

static void square(int closesBackwards) {
  int gate[2];
  require(pipe(gate) == 0, "no pipe");
  openAll();
  float values[] = {2, 3};
  const int64_t shape[] = {2};
  void* data = NULL;
  CALL(aclrtSetDevice, (int32_t), 0);
  CALL(aclrtMalloc, (void**, size_t, int), &data, sizeof values, 0);
  CALL(aclrtMemcpy, (void*, size_t, const void*, size_t, int), data, sizeof values, values, sizeof values, TO_DEVICE);

  typedef void* CreateTensor(const int64_t*, uint64_t, int, const int64_t*, int64_t, int, const int64_t*, uint64_t,
                             void*);
  void* tensor = ((CreateTensor*)find("aclCreateTensor"))(shape, 1, FLOAT, NULL, 0, ND, shape, 1, data);
  uint64_t workspaceSize = 0;
  void* executor = NULL;
  void* workspace = NULL;
  CALL(aclnnInplaceMulGetWorkspaceSize, (void*, void*, uint64_t*, void**), tensor, tensor, &workspaceSize, &executor);
  if (workspaceSize > 0) CALL(aclrtMalloc, (void**, size_t, int), &workspace, workspaceSize, 0);
  CALL(aclrtLaunchHostFunc, (void*, void (*)(void*), void*), NULL, waitAtGate, gate);
  CALL(aclnnInplaceMul, (void*, uint64_t, void*, void*), workspace, workspaceSize, executor, NULL);
  CALL(aclDestroyTensor, (void*), tensor);
  closeAll(closesBackwards);

  require(write(gate[1], "", 1) == 1, "the gate does not open");
  openAll();
  CALL(aclrtSynchronizeStream, (void*), NULL);
  CALL(aclrtMemcpy, (void*, size_t, const void*, size_t, int), values, sizeof values, data, sizeof values, TO_HOST);
  require(values[0] == 4 && values[1] == 9, "the result is wrong");
  closeAll(closesBackwards);
}

int main(int argc, char** argv) {
  libraryCount = argc - 1;
  require(libraryCount <= MAX_LIBRARIES, "too many libraries");
  names = argv + 1;
  square(0);
  square(1);
  return 0;
}
