// npu-smi: lists Foothill's devices in the layout of the driver's tool, which build scripts read by line and column.
#include <acl/acl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kUsageStatus = 2, kMebibyteShift = 20 };

// The library has already logged the cause.
static void require(bool succeeded) {
  if (!succeeded) exit(EXIT_FAILURE);
}

static void printRule(char stroke) {
  const int widths[] = {27, 15, 52};
  for (size_t column = 0; column < sizeof widths / sizeof *widths; ++column) {
    putchar('+');
    for (int i = 0; i < widths[column]; ++i) putchar(stroke);
  }
  puts("+");
}

static void printRow(const char* number, const char* name, const char* state, const char* first, const char* second,
                     const char* third) {
  printf("| %-5s %-19s | %-13s | %-11s %-17s %-21s|\n", number, name, state, first, second, third);
}

static void printDevice(int32_t device, const char* chip) {
  size_t freeBytes = 0;
  size_t totalBytes = 0;
  require(aclrtSetDevice(device) == ACL_SUCCESS);
  require(aclrtGetMemInfo(ACL_HBM_MEM, &freeBytes, &totalBytes) == ACL_SUCCESS);
  require(aclrtResetDevice(device) == ACL_SUCCESS);

  char number[16];
  char memory[48];
  snprintf(number, sizeof number, "%d", device);
  snprintf(memory, sizeof memory, "%zu / %zu", (totalBytes - freeBytes) >> kMebibyteShift,
           totalBytes >> kMebibyteShift);
  printRow(number, chip, "OK", "NA", "NA", "0 / 0");
  printRow("0", "", "NA", "NA", "0 / 0", memory);
  printRule('=');
}

// Scripts take the chip's name from the third field of line 7.
static void printTable(int32_t devices, const char* chip) {
  printRule('-');
  printf("| %-94s |\n", "npu-smi (Foothill)               Version: " FOOTHILL_VERSION);
  printRule('-');
  printRow("NPU", "Name", "Health", "Power(W)", "Temp(C)", "Hugepages-Usage(page)");
  printRow("Chip", "", "Bus-Id", "AICore(%)", "Memory-Usage(MB)", "HBM-Usage(MB)");
  printRule('=');
  for (int32_t device = 0; device < devices; ++device) printDevice(device, chip);
}

static void printList(int32_t devices) {
  printf("\t%-31s: %d\n", "Total Count", devices);
  for (int32_t device = 0; device < devices; ++device) {
    printf("\n\t%-31s: %d\n\t%-31s: 1\n", "NPU ID", device, "Chip Count");
  }
}

static void printMapping(int32_t devices, const char* chip) {
  printf("\t%-31s%-31s%-31s%s\n", "NPU ID", "Chip ID", "Chip Logic ID", "Chip Name");
  for (int32_t device = 0; device < devices; ++device) printf("\t%-31d%-31d%-31dAscend %s\n", device, 0, device, chip);
}

int main(int argc, char** argv) {
  const bool lists = argc == 3 && strcmp(argv[2], "-l") == 0;
  const bool maps = argc == 3 && strcmp(argv[2], "-m") == 0;
  if ((argc != 2 && !lists && !maps) || strcmp(argv[1], "info") != 0) {
    fputs(
        "Foothill's npu-smi has three commands:\n"
        "  npu-smi info      a table of the devices\n"
        "  npu-smi info -l   their number and ids\n"
        "  npu-smi info -m   the chip of each\n",
        stderr);
    return kUsageStatus;
  }

  // It shows the whole machine, keeps the log out of its table, and must not empty the trace of the user's program.
  const char* const ignored[] = {"ASCEND_RT_VISIBLE_DEVICES", "ASCEND_GLOBAL_LOG_LEVEL", "ASCEND_LOG_PRINT_TO_STDOUT",
                                 "ASCEND_SLOG_PRINT_TO_STDOUT", "FOOTHILL_TRACE"};
  for (size_t i = 0; i < sizeof ignored / sizeof *ignored; ++i) unsetenv(ignored[i]);

  uint32_t count = 0;
  require(aclrtGetDeviceCount(&count) == ACL_SUCCESS);
  const int32_t devices = (int32_t)count;
  const char* chip = aclrtGetSocName() + strlen("Ascend");
  if (lists) {
    printList(devices);
  } else if (maps) {
    printMapping(devices, chip);
  } else {
    printTable(devices, chip);
  }
  return EXIT_SUCCESS;
}
