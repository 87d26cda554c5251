#include "metis_baseline/metis_baseline.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <span>
#include <string>
#include <system_error>

namespace kerf::baseline {
namespace {

using Int = std::int32_t;
using PartGraph = int (*)(const Int* vertices, const Int* constraints, const Int* offsets, const Int* neighbours,
                          const Int* vertex_weights, const Int* vertex_sizes, const Int* edge_weights, const Int* parts,
                          const float* targets, const float* tolerances, const Int* options, Int* objective,
                          Int* labels);

// The layout and codes of METIS 5.1.0.
constexpr std::size_t kOptionCount = 40;
constexpr std::size_t kObjectiveOption = 1;
constexpr std::size_t kSeedOption = 8;
constexpr std::size_t kFewNeighboursOption = 10;
constexpr std::size_t kContiguousOption = 11;
constexpr int kMetisOk = 1;
constexpr int kMetisBadInput = -2;
constexpr int kMetisOutOfMemory = -3;

// Symbol names do not change with the index width, but the number of bytes that this call sets does.
bool has_32_bit_indices(void* library) {
  std::array<Int, 2 * kOptionCount> options{};
  reinterpret_cast<int (*)(Int*)>(dlsym(library, "METIS_SetDefaultOptions"))(options.data());
  return options.back() == 0;
}

// METIS adds weights up in 32 bits without a check.
void require_narrow_totals(const std::vector<Int>& weights, std::size_t stride, const char* what) {
  std::vector<std::int64_t> totals(stride);
  for (std::size_t i = 0; i < weights.size(); ++i) totals[i % stride] += weights[i];
  if (*std::ranges::max_element(totals) > std::numeric_limits<Int>::max()) refuse_too_wide(what);
}

std::vector<float> target_fractions(const std::vector<double>& targets, std::size_t constraints) {
  std::vector<double> totals(constraints);
  for (std::size_t i = 0; i < targets.size(); ++i) totals[i % constraints] += targets[i];
  std::vector<float> fractions;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] <= 0) throw MetisFailed("METIS takes no target weight of 0");
    fractions.push_back(static_cast<float>(targets[i] / totals[i % constraints]));
  }
  return fractions;
}

std::vector<float> tolerance_ratios(const std::vector<double>& imbalance, std::size_t constraints) {
  if (imbalance.size() > 1 && imbalance.size() != constraints) {
    throw MetisFailed("METIS needs one tolerance, or one per constraint");
  }
  std::vector<float> ratios;
  for (std::size_t c = 0; c < constraints && !imbalance.empty(); ++c) {
    ratios.push_back(static_cast<float>(1 + imbalance[c % imbalance.size()]));
  }
  return ratios;
}

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

// What the child hands back, in memory that both processes see.
class SharedReply {
 public:
  struct Header {
    double seconds;
    int status;
  };

  explicit SharedReply(std::size_t vertices)
      : vertices_(vertices),
        memory_(mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
  }
  SharedReply(const SharedReply&) = delete;
  SharedReply& operator=(const SharedReply&) = delete;
  ~SharedReply() { munmap(memory_, bytes()); }

  [[nodiscard]] Header& header() const { return *static_cast<Header*>(memory_); }
  [[nodiscard]] std::span<Int> labels() const { return {reinterpret_cast<Int*>(&header() + 1), vertices_}; }

 private:
  [[nodiscard]] std::size_t bytes() const { return sizeof(Header) + vertices_ * sizeof(Int); }

  std::size_t vertices_;
  void* memory_;
};

// The body must not use OpenMP or CUDA: neither survives a fork.
template <class Body>
void run_in_child(Body&& body) {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process for METIS");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    body();
    _exit(0);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) throw MetisFailed(std::string("METIS crashed: ") + strsignal(WTERMSIG(status)));
}

void require_success(int status) {
  if (status == kMetisOk) return;
  if (status == kMetisBadInput) throw MetisFailed("METIS refused the options");
  if (status == kMetisOutOfMemory) throw MetisFailed("METIS ran out of memory");
  throw MetisFailed("METIS failed with status " + std::to_string(status));
}

}  // namespace

void refuse_too_wide(const char* what) { throw MetisFailed(std::string("METIS's 32 bits cannot hold the ") + what); }

Metis::Metis() {
  const char* chosen = std::getenv("KERF_METIS_LIBRARY");
  const std::string name = chosen != nullptr && *chosen != '\0' ? chosen : "libmetis.so.5";
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw MetisUnavailable(std::string("cannot load METIS (") + dlerror() +
                           "); install Debian's libmetis5, or name the library in KERF_METIS_LIBRARY");
  }
  part_graph_kway_ = dlsym(library, "METIS_PartGraphKway");
  part_graph_recursive_ = dlsym(library, "METIS_PartGraphRecursive");
  node_nd_ = dlsym(library, "METIS_NodeND");
  // kerf's own drop-in brings libkerf with it.
  if (part_graph_kway_ == nullptr || part_graph_recursive_ == nullptr || node_nd_ == nullptr ||
      dlsym(library, "kerf_version") != nullptr) {
    throw MetisUnavailable(name + " is not METIS itself; name the real library in KERF_METIS_LIBRARY");
  }
  if (dlsym(library, "METIS_CacheFriendlyReordering") != nullptr || !has_32_bit_indices(library)) {
    throw MetisUnavailable(name + " is not METIS 5.1.0 with 32-bit indices; name that in KERF_METIS_LIBRARY");
  }
  // PartGraphKway reaches PartGraphRecursive through the global symbol, so a preloaded drop-in would do part of its
  // work.
  const void* global = dlsym(RTLD_DEFAULT, "METIS_PartGraphRecursive");
  if (global != nullptr && global != part_graph_recursive_) {
    throw MetisUnavailable("another library in this process replaces METIS's functions; unset LD_PRELOAD");
  }
}

MetisResult Metis::partition(const MetisGraph& graph, const MetisOptions& options) const {
  const std::size_t count = graph.offsets.empty() ? 0 : graph.offsets.size() - 1;
  // METIS divides by zero on these.
  if (options.parts == 1 || count == 0) return {std::vector<Int>(count, 0), 0};

  const auto constraints = static_cast<std::size_t>(graph.constraints);
  require_narrow_totals(graph.edge_weights, 1, "total edge weight");
  require_narrow_totals(graph.vertex_weights, constraints, "total vertex weight");
  require_narrow_totals(graph.vertex_sizes, 1, "total vertex size");
  const std::vector<float> targets = target_fractions(options.targets, constraints);
  const std::vector<float> tolerances = tolerance_ratios(options.imbalance, constraints);
  std::array<Int, kOptionCount> settings{};
  settings.fill(-1);
  settings[kObjectiveOption] = options.minimise_volume ? 1 : 0;
  settings[kSeedOption] = options.seed;
  settings[kFewNeighboursOption] = options.few_neighbours ? 1 : 0;
  settings[kContiguousOption] = options.connected ? 1 : 0;

  const SharedReply reply(count);
  run_in_child([&] {
    const auto vertices = static_cast<Int>(count);
    Int objective = 0;
    const auto start = std::chrono::steady_clock::now();
    reply.header().status = reinterpret_cast<PartGraph>(options.recursive ? part_graph_recursive_ : part_graph_kway_)(
        &vertices, &graph.constraints, graph.offsets.data(), graph.neighbours.data(),
        data_or_null(graph.vertex_weights), data_or_null(graph.vertex_sizes), data_or_null(graph.edge_weights),
        &options.parts, data_or_null(targets), data_or_null(tolerances), settings.data(), &objective,
        reply.labels().data());
    reply.header().seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
  require_success(reply.header().status);
  const std::span<const Int> labels = reply.labels();
  if (std::ranges::any_of(labels, [&](Int part) { return part < 0 || part >= options.parts; })) {
    throw MetisFailed("METIS returned a part that is out of range");
  }
  return {{labels.begin(), labels.end()}, reply.header().seconds};
}

MetisResult Metis::order(const MetisGraph& graph, std::int32_t seed) const {
  using NodeND = int (*)(const Int* vertices, const Int* offsets, const Int* neighbours, const Int* weights,
                         const Int* options, Int* order, Int* positions);
  const std::size_t count = graph.offsets.empty() ? 0 : graph.offsets.size() - 1;
  if (count == 0) return {};
  std::vector<Int> weights;
  for (std::size_t i = 0; i < graph.vertex_weights.size(); i += graph.constraints)
    weights.push_back(graph.vertex_weights[i]);
  require_narrow_totals(weights, 1, "total vertex weight");
  std::array<Int, kOptionCount> settings{};
  settings.fill(-1);
  settings[kSeedOption] = seed;

  const SharedReply reply(count);
  run_in_child([&] {
    const auto vertices = static_cast<Int>(count);
    std::vector<Int> order(count);
    const auto start = std::chrono::steady_clock::now();
    reply.header().status =
        reinterpret_cast<NodeND>(node_nd_)(&vertices, graph.offsets.data(), graph.neighbours.data(),
                                           data_or_null(weights), settings.data(), order.data(), reply.labels().data());
    reply.header().seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
  require_success(reply.header().status);
  return {{reply.labels().begin(), reply.labels().end()}, reply.header().seconds};
}

}  // namespace kerf::baseline
