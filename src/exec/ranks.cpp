#include "exec/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "core/failure.hpp"

namespace kerf {
namespace {

// The packets of one side of an exchange, in place or in host memory of their own.
class Packets {
 public:
  Packets(const void* array, const Segments& segments, Index item_bytes, int own_rank, kerf_memory memory,
          bool staged) {
    for (const Segment& segment : segments) {
      std::byte* const place = static_cast<std::byte*>(const_cast<void*>(array)) + segment.begin * item_bytes;
      const kerf_packet packet{place, segment.count * item_bytes, segment.rank, staged ? KERF_MEMORY_HOST : memory};
      if (segment.rank == own_rank) {
        own = packet;
        continue;
      }
      places.push_back(place);
      remote.push_back(packet);
      if (staged) remote.back().data = staging_.emplace_back(new std::byte[packet.bytes]).get();
    }
  }

  kerf_packet own{};
  std::vector<kerf_packet> remote;
  std::vector<void*> places;

 private:
  std::vector<std::unique_ptr<std::byte[]>> staging_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised.
};

void complement(std::span<Sum> values) {
  for (Sum& value : values) value = ~value;
}

}  // namespace

Segments segments_of(const std::vector<Index>& counts) {
  Segments segments;
  for (int rank = 0; rank < std::ssize(counts); ++rank) {
    if (counts[rank] > 0) segments.push_back({rank, total_of(segments), counts[rank]});
  }
  return segments;
}

Distribution even_distribution(Index ids, int ranks) {
  Distribution starts;
  for (Index rank = 0; rank <= ranks; ++rank) starts.push_back(ids / ranks * rank + ids % ranks * rank / ranks);
  return starts;
}

void Ranks::check(int status) {
  if (status == 0) return;
  fault_ = {own(), KERF_IO_ERROR, "communication with the other ranks failed, with code " + std::to_string(status)};
  throw std::runtime_error(fault_->message());
}

void Ranks::all_reduce(std::span<Sum> values, bool takes_maximum) {
  if (device_ != nullptr) device_->note_traffic({.collectives = 1});
  check(transport_.all_reduce(transport_.user, values.data(), std::ssize(values), takes_maximum ? 1 : 0));
}

void Ranks::reduce(std::span<Sum> values, Combiner combiner) {
  const bool rides_along = combiner == Combiner::kSum && values.size() < kBarrierWords;
  std::array<Sum, kBarrierWords> words{};
  if (rides_along) std::ranges::copy(values, words.begin() + 1);
  if (!fault_) all_reduce(words, false);
  if (words[0] > 0) learn_fault(0, "");
  if (fault_) throw std::runtime_error(fault_->message());
  if (rides_along) {
    std::copy_n(words.begin() + 1, values.size(), values.begin());
    return;
  }
  if (combiner == Combiner::kMin) complement(values);
  all_reduce(values, combiner != Combiner::kSum);
  if (combiner == Combiner::kMin) complement(values);
}

Sum Ranks::reduce_one(Sum value, Combiner combiner) {
  reduce({&value, 1}, combiner);
  return value;
}

std::vector<Sum> Ranks::saturated_sums(const std::vector<Sum>& values) {
  constexpr Sum kHalf = Sum{1} << 31U;
  constexpr Sum kMost = Sum{1} << 61U;
  std::vector<Sum> halves;
  for (const Sum value : values) halves.insert(halves.end(), {value / kHalf, value % kHalf});
  reduce(halves);
  std::vector<Sum> sums;
  for (std::size_t i = 0; i < halves.size(); i += 2) {
    sums.push_back(std::min(std::min(halves[i], kMost / kHalf) * kHalf + halves[i + 1], kMost));
  }
  return sums;
}

Distribution Ranks::distribution(Index own_count) {
  Distribution starts(count() + 1);
  starts[own() + 1] = own_count;
  reduce(starts);
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  return starts;
}

Segments Ranks::arrivals(const Segments& sent) {
  std::vector<Index> out(count());
  std::vector<Index> in(count());
  for (const Segment& segment : sent) out[segment.rank] = segment.count;
  barrier();
  if (device_ != nullptr) device_->note_traffic({.collectives = 1});
  check(transport_.all_to_all(transport_.user, out.data(), in.data()));
  return segments_of(in);
}

void Ranks::exchange(const void* from, const Segments& sent, void* to, Segments& received, Index item_bytes) {
  const kerf_memory memory = is_gpu_ ? KERF_MEMORY_DEVICE : KERF_MEMORY_HOST;
  const Packets out(from, sent, item_bytes, own(), memory, is_staged_);
  Packets in(to, received, item_bytes, own(), memory, is_staged_);
  if (out.own.bytes > 0 && is_gpu_) device_->copy(in.own.data, out.own.data, out.own.bytes);
  if (out.own.bytes > 0 && !is_gpu_) std::memcpy(in.own.data, out.own.data, out.own.bytes);
  Counters traffic{.messages = std::ssize(out.remote)};
  for (std::size_t i = 0; i < out.remote.size(); ++i) {
    const kerf_packet& packet = out.remote[i];
    traffic.bytes_sent += packet.bytes;
    if (is_staged_ && packet.bytes > 0) device_->download(packet.data, out.places[i], packet.bytes);
  }
  if (device_ != nullptr) device_->note_traffic(traffic);
  if (is_gpu_ && !is_staged_) device_->wait();

  barrier();
  check(transport_.exchange(transport_.user, out.remote.data(), static_cast<int>(out.remote.size()), in.remote.data(),
                            static_cast<int>(in.remote.size())));
  std::size_t next = 0;
  for (Segment& segment : received) {
    const kerf_packet& packet = segment.rank == own() ? out.own : in.remote[next++];
    segment.count = packet.bytes / item_bytes;
    if (is_staged_ && segment.rank != own() && packet.bytes > 0) {
      device_->upload(in.places[next - 1], packet.data, packet.bytes);
    }
  }
}

void Ranks::require_same(const std::vector<std::pair<const char*, Sum>>& values) {
  std::vector<Sum> first(values.size());
  for (std::size_t i = 0; i < values.size() && own() == 0; ++i) first[i] = values[i].second;
  reduce(first);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].second == first[i]) continue;
    throw Failure(Cause::kBadArgument, std::string(values[i].first) + " must be the same as on rank 0");
  }
}

void Ranks::learn_fault(int code, std::string_view cause) {
  Sum lowest = code == 0 ? 0 : count() - own();
  all_reduce({&lowest, 1}, true);
  const int rank = count() - static_cast<int>(lowest);
  // The code, the text and at least one 0.
  std::array<Sum, kBarrierWords> words{};
  if (rank == own()) {
    words[0] = code;
    cause.copy(reinterpret_cast<char*>(&words[1]), (kBarrierWords - 2) * sizeof(Sum));
  }
  all_reduce(words, false);
  fault_ = {rank, static_cast<int>(words[0]), reinterpret_cast<const char*>(&words[1])};
}

std::optional<RankFault> Ranks::conclude(int code, std::string_view cause) {
  attach(nullptr, false);
  try {
    std::array<Sum, kBarrierWords> words{code == 0 ? 0 : 1};
    if (!fault_) all_reduce(words, false);
    if (!fault_ && words[0] > 0) learn_fault(code, cause);
  } catch (const std::runtime_error&) {
    return fault_;  // That of the transport.
  }
  return fault_;
}

}  // namespace kerf
