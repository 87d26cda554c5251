// What the commands of kerf-bench share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <kerf/kerf.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::bench {

enum class Goal { kCut, kVolume, kWeights, kConnected, kRepartition };

struct Settings {
  std::vector<std::string> operands;
  std::vector<std::string> tools = {"default"};
  std::vector<std::int64_t> parts = {64};
  std::vector<std::int64_t> threads = {0};
  std::int64_t seeds = 3;
  std::int64_t metis_seeds = 5;
  std::int64_t repeats = 5;
  std::vector<std::string> fields;  // Of gpu::Tuning, for the sweep. None means all.
  bool json = false;
  bool ordering = false;
  kerf_device device = KERF_DEVICE_AUTO;
  Goal goal = Goal::kCut;
  Options options;  // The machine and the migration cost.
};

// Runs each tool on a graph and prints a line of JSON per run.
void measure(const Settings& settings);
// Prints such a line for a file of labels.
void score(const Settings& settings);
// Times graphs that are already on the device, and prints a table.
void measure_resident(const Settings& settings);
// Orders graphs, and prints a line of JSON for each with each tool, and one with each preset's ratios to METIS.
void measure_orderings(const Settings& settings);
// Prices a run for a GPU, and prints a table or JSON.
void model_run(const Settings& settings);

class NoGpu : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// These need a GPU, and print lines of JSON.
void describe_device();  // Throws NoGpu.
void sweep(const Settings& settings);
// Runs the longest launch of each of the costliest kernels within gpu::kProfiledRange.
void mark_top_kernels(const Settings& settings);
// Writes a graph as a METIS file, for tools that take nothing else.
void write(const Settings& settings);

// A file, or a recipe such as "grid:256x256x256". The graph is in host memory.
BuiltGraph load(const std::string& name, kerf_device device = KERF_DEVICE_CPU);

// These throw std::invalid_argument.
std::int64_t parse_count(std::string_view text);
kerf_preset parse_preset(const std::string& name);
Options single_gpu_run(const Settings& settings, const std::string& command);

inline Context open_context(kerf_device device, std::int64_t threads = 0) {
  ContextOptions options;
  options.device = device;
  options.threads = static_cast<std::int32_t>(threads);
  return Context(options);
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  [[nodiscard]] double milliseconds() const { return 1e3 * seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace kerf::bench
