// The processes of a distributed call, and what passes between them.
//
// Every operation is collective and begins with a barrier, a sum of a fixed size. A rank that fails anywhere need not
// know what the others do next: it answers their next barrier with its fault, and all give up together. Nothing is
// allocated between a barrier and the transfer that follows it.
#pragma once

#include <kerf/distributed.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exec/device.hpp"

namespace kerf {

enum class Combiner { kSum, kMax, kMin };

// Consecutive items of an array, which go to one rank or come from it.
struct Segment {
  int rank = 0;
  Index begin = 0;
  Index count = 0;
};
using Segments = std::vector<Segment>;

// One after another, for the ranks whose count is above 0.
Segments segments_of(const std::vector<Index>& counts);
inline Index total_of(const Segments& segments) {
  return segments.empty() ? 0 : segments.back().begin + segments.back().count;
}

// Rank r owns the ids from [r] up to [r + 1].
using Distribution = std::vector<Index>;
Distribution even_distribution(Index ids, int ranks);

struct RankFault {
  int rank = 0;
  int code = 0;
  std::string cause;

  [[nodiscard]] std::string message() const { return "rank " + std::to_string(rank) + ": " + cause; }
};

class Ranks {
 public:
  explicit Ranks(const kerf_transport& transport) : transport_(transport) {}

  [[nodiscard]] int own() const { return transport_.rank; }
  [[nodiscard]] int count() const { return transport_.ranks; }

  // From now on `exchange` takes that device's memory, and the device counts the traffic. Null for the host.
  void attach(Device* device, bool is_gpu) {
    device_ = device;
    is_gpu_ = is_gpu;
    is_staged_ = is_gpu && (transport_.takes_device_memory == 0 || !device->make_memory_shareable());
  }

  void barrier() { reduce({}); }
  void reduce(std::span<Sum> values, Combiner combiner = Combiner::kSum);
  Sum reduce_one(Sum value, Combiner combiner = Combiner::kSum);
  // Of values from 0 to 2^61, where the sum stops.
  std::vector<Sum> saturated_sums(const std::vector<Sum>& values);
  // Ids for each rank's own count of them.
  Distribution distribution(Index own_count);
  // What arrives if every rank sends its segments.
  Segments arrivals(const Segments& sent);
  // Both ends of a transfer list it, even if it is empty. The counts of `received` are its room, and become what came.
  void exchange(const void* from, const Segments& sent, void* to, Segments& received, Index item_bytes);

  // Throws Failure (kBadArgument) on a rank where one of the named values is not rank 0's.
  void require_same(const std::vector<std::pair<const char*, Sum>>& values);

  // Ends a stretch of work, with a `code` of 0 if this rank has done it. All ranks get the fault of the lowest that
  // failed.
  std::optional<RankFault> conclude(int code, std::string_view cause);

 private:
  static constexpr int kBarrierWords = 256;  // The first counts the faults, and the others carry a short sum.

  void all_reduce(std::span<Sum> values, bool takes_maximum);
  void check(int status);
  void learn_fault(int code, std::string_view cause);

  kerf_transport transport_;
  Device* device_ = nullptr;
  bool is_gpu_ = false;
  bool is_staged_ = false;  // Packets pass through the host.
  std::optional<RankFault> fault_;
};

}  // namespace kerf
