// Each node has a keeper, a rank that learns which elements hold the node and tells their owners of each other. So a
// rank sees only the elements around its own, and around its share of the nodes.
#include "graph/distributed/dual.hpp"

#include <algorithm>
#include <numeric>

#include "core/keys.hpp"

namespace kerf {
namespace {

struct Incidence {
  Index node;
  Index element;

  auto operator<=>(const Incidence&) const = default;
};
using Incidences = std::vector<Incidence>;

// A hash balances any numbering, and runs of nodes stay together so that a rank has fewer keepers to talk to.
int keeper_of(Index node, int ranks) {
  constexpr Index kRun = 64;
  return static_cast<int>(below(ranks, derive(high_half(node / kRun), static_cast<std::uint32_t>(node / kRun))));
}

// `list(send)` calls `send(rank, incidence)` for all that this rank sends. It runs twice: to count, and to fill.
template <class List>
Incidences deliver(Ranks& ranks, const List& list) {
  std::vector<Index> places(ranks.count());
  list([&](int rank, const Incidence& /*incidence*/) { ++places[rank]; });
  const Segments sent = segments_of(places);
  std::exclusive_scan(places.begin(), places.end(), places.begin(), Index{0});
  Incidences out(total_of(sent));
  list([&](int rank, const Incidence& incidence) { out[places[rank]++] = incidence; });
  Segments received = ranks.arrivals(sent);
  Incidences in(total_of(received));
  ranks.exchange(out.data(), sent, in.data(), received, sizeof(Incidence));
  return in;
}

// The elements of other ranks that hold a node of this rank's, from what each rank keeps.
Incidences tell_owners(Ranks& ranks, const Distribution& starts, Incidences kept) {
  std::ranges::sort(kept);
  return deliver(ranks, [&](const auto& send) {
    for (auto first = kept.begin(), last = first; first != kept.end(); first = last) {
      last = std::find_if(first, kept.end(), [&](const Incidence& next) { return next.node != first->node; });
      for (auto own = first, past = first; own != last; own = past) {
        const auto rank = static_cast<int>(std::ranges::upper_bound(starts, own->element) - starts.begin()) - 1;
        past = std::lower_bound(own, last, Incidence{own->node, starts[rank + 1]});
        for (auto other = first; other != own; ++other) send(rank, *other);
        for (auto other = past; other != last; ++other) send(rank, *other);
      }
    }
  });
}

}  // namespace

DualRows distributed_dual(Ranks& ranks, std::span<const Index> offsets, std::span<const Index> nodes, Index common) {
  const Index elements = std::ssize(offsets) - 1;
  const Distribution starts = ranks.distribution(elements);
  const auto each_node = [&](Index row, const auto& visit) {
    for (Index i = offsets[row]; i < offsets[row + 1]; ++i) visit(Incidence{nodes[i], starts[ranks.own()] + row});
  };
  const auto to_keepers = [&](const auto& send) {
    for (Index row = 0; row < elements; ++row) {
      each_node(row, [&](const Incidence& own) { send(keeper_of(own.node, ranks.count()), own); });
    }
  };

  Incidences known = tell_owners(ranks, starts, deliver(ranks, to_keepers));
  known.reserve(known.size() + nodes.size());
  for (Index row = 0; row < elements; ++row) each_node(row, [&](const Incidence& own) { known.push_back(own); });
  std::ranges::sort(known);

  DualRows dual{.offsets = {0}};
  std::vector<Index> met;  // An element once for each node that it shares with this one.
  for (Index row = 0; row < elements; ++row) {
    met.clear();
    each_node(row, [&](const Incidence& own) {
      for (const Incidence& other : std::ranges::equal_range(known, own.node, {}, &Incidence::node)) {
        if (other.element != own.element) met.push_back(other.element);
      }
    });
    std::ranges::sort(met);
    for (auto first = met.begin(), last = first; first != met.end(); first = last) {
      last = std::find_if(first, met.end(), [&](Index element) { return element != *first; });
      if (last - first >= common) dual.neighbours.push_back(*first);
    }
    dual.offsets.push_back(std::ssize(dual.neighbours));
  }
  return dual;
}

}  // namespace kerf
