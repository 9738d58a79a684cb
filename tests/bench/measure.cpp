#include "tests/bench/measure.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "tests/bench/peak.h"

namespace foothill::bench {
namespace {

using namespace std::chrono_literals;

// A sample repeats a short call until it has lasted about this long.
constexpr double kSampleSeconds = 1e-3;
// A longer call moves more than the caches hold.
constexpr double kCachedSeconds = 5e-3;
// The loop's own set-up would outweigh fewer bytes than this.
constexpr size_t kLeastStreamedBytes = size_t{16} << 10;

struct Settings {
  int threads = 1;
  const char* backend = "cpu";
  bool checked = false;
};

// Runs `work` in a fresh process. This one never starts the library, so the worker reads the settings anew.
template <class Work>
auto inWorker(const std::string& name, const Settings& settings, const Work& work) {
  using Result = std::optional<decltype(work())>;
  void* shared = mmap(nullptr, sizeof(Result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  auto* result = new (shared) Result;
  std::fflush(nullptr);
  const pid_t worker = fork();
  if (worker == 0) {
    setenv("FOOTHILL_BACKEND", settings.backend, 1);
    setenv("FOOTHILL_NUM_THREADS", std::to_string(settings.threads).c_str(), 1);
    setenv("FOOTHILL_CHECK", settings.checked ? "1" : "0", 1);
    // By default OpenMP's threads spin for 200 ms, on the cores that the next contestant needs.
    setenv("KMP_BLOCKTIME", "1", 1);
    // Outputs that PyTorch allocates then reuse their pages, as ours do.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    try {
      mustSucceed(aclrtSetDevice(0));
      pytorch::setThreads(settings.threads);
      *result = work();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
    }
    _exit(0);
  }
  int status = 0;
  if (worker < 0 || waitpid(worker, &status, 0) != worker || status != 0) {
    std::fprintf(stderr, "%s: the worker process failed, with wait status %d\n", name.c_str(), status);
  }
  const Result copy = *result;
  munmap(shared, sizeof(Result));
  return copy;
}

Job built(const Build& build) {
  Job job;
  build(job);
  return job;
}

std::optional<Job> builtIfPresent(const Build& build) try { return built(build); } catch (const MissingOperator&) {
  return std::nullopt;
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

class Contestant {
 public:
  // The result goes to `best`, unless that already holds a better one.
  Contestant(std::function<void()> run, double& best) : run_(std::move(run)), best_(&best) {
    estimate_ = time(1);
    if (estimate_ < kSampleSeconds) estimate_ = time(10);
  }

  void sample(int threads) {
    if (threads > 1) std::this_thread::sleep_for(2ms);  // The last contestant's threads stop spinning.
    // An untimed run fills the caches and wakes this contestant's own threads.
    if (threads > 1 || estimate_ < kCachedSeconds) run_();
    estimate_ = time(static_cast<int>(kSampleSeconds / estimate_) + 1);
    samples_.push_back(estimate_);
  }

  void finish() {
    const double seconds = median(samples_);
    if (*best_ == 0 || seconds < *best_) *best_ = seconds;
  }

 private:
  [[nodiscard]] double time(int repeats) const {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) run_();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
  }

  std::function<void()> run_;
  double* best_;
  double estimate_ = 0;
  std::vector<double> samples_;
};

void addLimit(std::vector<Contestant>& contestants, const Job& job, int threads, double& best) {
  if (const double operations = job.yardsticks.operations; operations > 0) {
    contestants.emplace_back([=] { multiplyAndAdd(operations, threads); }, best);
    return;
  }
  if (!job.canStream() || job.bytesMoved() < kLeastStreamedBytes) return;
  for (const LoopStyle style : kLoopStyles) {
    contestants.emplace_back([&job, style, threads] { job.runStreaming(style, threads); }, best);
  }
}

Timing race(const Job& job, const Baseline& baseline, int threads, int rounds) {
  Timing timing{.bytes = job.canStream() ? job.bytesMoved() : 0, .operations = job.yardsticks.operations};
  std::vector<Contestant> contestants;
  contestants.emplace_back([&] { job.runFoothill(); }, timing.foothill);
  if (job.hasPyTorchEquivalent() && job.yardsticks.timesPyTorch) {
    contestants.emplace_back([&] { job.runPyTorch(); }, timing.pytorch);
  }
  if (job.yardsticks.oneDnn) {
    for (const auto& way : job.yardsticks.oneDnn(threads)) contestants.emplace_back(way, timing.oneDnn);
  }
  addLimit(contestants, job, threads, timing.limit);
  const Job other = baseline.build ? built(baseline.build) : Job();
  if (baseline.build) contestants.emplace_back([&] { other.runFoothill(); }, timing.baseline);

  for (int round = 0; round < rounds; ++round) {
    // Each starts some rounds, so that none always inherits the same neighbour's cache.
    std::ranges::reverse(contestants);
    for (Contestant& contestant : contestants) contestant.sample(threads);
  }
  for (Contestant& contestant : contestants) contestant.finish();
  return timing;
}

std::optional<uint64_t> referenceDigest(const Case& timed) {
  return inWorker(timed.name, {.backend = "reference"}, [&] { return built(timed.build).digest(); });
}

void requireDigest(const Job& job, uint64_t digest) {
  if (job.digest() != digest) throw std::runtime_error("the result differs from the reference backend's");
}

double timeAlone(const Job& job, int threads) {
  constexpr int kSamples = 7;
  double seconds = 0;
  Contestant contestant([&] { job.runFoothill(); }, seconds);
  for (int sample = 0; sample < kSamples; ++sample) contestant.sample(threads);
  contestant.finish();
  return seconds;
}

// A process checks or does not, so here the contestants are processes that take turns.
std::optional<Timing> measureChecked(const Case& timed, int threads, int turns) {
  const std::optional<uint64_t> digest = referenceDigest(timed);
  if (!digest) return std::nullopt;
  Timing timing;
  std::vector<double> samples[2];
  for (int turn = 0; turn < 2 * turns; ++turn) {
    const bool checked = turn % 2 == 0;
    const std::optional<Timing> alone = inWorker(timed.name, {.threads = threads, .checked = checked}, [&] {
      const Job job = built(timed.build);
      requireDigest(job, *digest);
      return Timing{.foothill = timeAlone(job, threads), .bytes = job.bytesMoved()};
    });
    if (!alone) return std::nullopt;
    timing.bytes = alone->bytes;
    samples[turn % 2].push_back(alone->foothill);
  }
  timing.foothill = median(samples[0]);
  if (!timed.baseline.name.empty()) timing.baseline = median(samples[1]);
  return timing;
}

}  // namespace

std::optional<Timing> measure(const Case& timed, int threads, bool quick) {
  if (timed.checked) return measureChecked(timed, threads, quick ? 1 : 5);
  // A result is checked against PyTorch's or, where there is none and it is exact, against the reference backend's.
  std::optional<uint64_t> digest;
  const auto attempt = [&] {
    return inWorker(timed.name, {threads}, [&] {
      const std::optional<Job> job = builtIfPresent(timed.build);
      if (!job) return Timing{.isMissing = true};
      if (job->hasPyTorchEquivalent()) {
        job->checkAgainstPyTorch();
      } else if (job->yardsticks.tolerance == 0) {
        if (!digest) return Timing{};
        requireDigest(*job, *digest);
      }
      return race(*job, timed.baseline, threads, quick ? 5 : 21);
    });
  };
  const std::optional<Timing> timing = attempt();
  if (!timing || timing->foothill > 0 || timing->isMissing) return timing;
  digest = referenceDigest(timed);
  return digest ? attempt() : std::nullopt;
}

std::optional<double> measureAlone(const Case& timed, int threads) {
  return inWorker(timed.name, {.threads = threads, .checked = timed.checked}, [&] {
    const std::optional<Job> job = builtIfPresent(timed.build);
    return job ? timeAlone(*job, threads) : 0;
  });
}

std::optional<double> measureIdleLoad(const Case& before, int threads) {
  return inWorker(before.name, {threads}, [&] {
    const Job job = built(before.build);
    std::this_thread::sleep_for(500ms);  // PyTorch's threads spin for a while after they start.
    job.runFoothill();
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(1s);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  });
}

}  // namespace foothill::bench
