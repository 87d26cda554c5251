// A prefix sum inside a kernel, over values that it computes on the way. On a small level, a call to CUB would cost
// more in launches than the kernel does in work.
#pragma once

#include "exec/backend.hpp"

namespace kerf::KERF_BACKEND {

// What is summed: several columns at once.
template <class T, int kColumns>
struct Counts {
  T of[kColumns] = {};  // NOLINT(modernize-avoid-c-arrays): kernels index it.
};

// Each block sums a run of the items, and after a barrier scans that run.
template <class T, int kColumns>
struct TeamScan {
  using Item = Counts<T, kColumns>;
  static constexpr int kMostRuns = 1024;

  Span<Item> run_sums;  // kMostRuns of them, uninitialised.

  // Calls emit(i, value(i), the sum of the values before) for each i, and finish(total) in one lane. `value` may be
  // called twice for an item, and `emit` may change what value(i) reads only for its own i. Has a barrier before the
  // first `emit`, but does not end in one.
  template <class Value, class Emit, class Finish>
  KERF_DEVICE void operator()(Team& team, Vertex count, Value&& value, Emit&& emit, Finish&& finish) const {
    const int runs = lesser(team.blocks(), int{kMostRuns});
    const Index run_length = divide_up<std::uint32_t>(count, runs);
    const auto start_of = [&](Vertex run) { return lesser<Index>(run * run_length, count); };
    team.each_block(runs - 1, [&](auto& group, Vertex run) {
      const Item sum = total(group, start_of(run), start_of(run + 1), value);
      if (group.leader()) run_sums[run] = sum;
    });
    team.sync();
    team.each_block(runs, [&](auto& group, Vertex run) {
      Item running = total(group, 0, run, [&](Vertex earlier) { return run_sums[earlier]; });
      const Index end = start_of(run + 1);
      KERF_ROLLED
      for (Index first = start_of(run); first < end; first += group.size()) {
        const Index i = first + group.rank();
        const Item own = i < end ? value(static_cast<Vertex>(i)) : Item{};
        Item before = running;
        for (int c = 0; c < kColumns; ++c) {
          const Scanned<T> scanned = group.scan(own.of[c]);
          before.of[c] += scanned.before;
          running.of[c] += scanned.total;
        }
        if (i < end) emit(static_cast<Vertex>(i), own, before);
      }
      if (run == runs - 1 && group.leader()) finish(running);
    });
  }

 private:
  template <class Group, class Value>
  KERF_DEVICE static Item total(Group& group, Index begin, Index end, Value&& value) {
    Item sum;
    group.each(begin, end, [&](Index i) {
      const Item own = value(static_cast<Vertex>(i));
      for (int c = 0; c < kColumns; ++c) sum.of[c] += own.of[c];
    });
    for (int c = 0; c < kColumns; ++c) sum.of[c] = group.sum(sum.of[c]);
    return sum;
  }
};

}  // namespace kerf::KERF_BACKEND
