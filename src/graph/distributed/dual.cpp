// Each node has a keeper, a rank that learns which elements hold the node and tells their owners of each other. So a
// rank sees only the elements around its own, and around its share of the nodes.
#include "graph/distributed/dual.hpp"

#include <algorithm>
#include <numeric>

#include "core/keys.hpp"
#include "graph/dual_walk.hpp"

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

// The rows of the rank's own elements, from the nodes of theirs that each known element has.
DualRows rows_of_known(Incidences known, Index first, Index elements, Index common) {
  // Local numbers: nodes in ascending order, and the own elements before the others.
  std::ranges::sort(known);
  std::vector<Index> node_ids;
  for (Incidence& one : known) {
    if (node_ids.empty() || node_ids.back() != one.node) node_ids.push_back(one.node);
    one.node = std::ssize(node_ids) - 1;
  }
  const auto is_own = [&](Index element) { return element >= first && element < first + elements; };
  std::ranges::sort(known, {}, [&](const Incidence& one) { return std::pair(!is_own(one.element), one.element); });
  std::vector<Index> element_ids(elements);
  std::iota(element_ids.begin(), element_ids.end(), first);
  std::vector<Index> offsets(elements + 1);
  std::vector<Vertex> members;
  for (const auto& [node, element] : known) {
    if (!is_own(element) && element != element_ids.back()) {
      element_ids.push_back(element);
      offsets.push_back(0);
    }
    ++offsets[is_own(element) ? element - first + 1 : std::ssize(element_ids)];
    members.push_back(static_cast<Vertex>(node));
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  HostDual local =
      walk_dual({.offsets = offsets,
                 .members = members,
                 .nodes = static_cast<Vertex>(node_ids.size()),
                 .needs = std::vector(element_ids.size(), static_cast<Vertex>(lesser<Index>(common, INT32_MAX))),
                 .node_id = [&](Vertex node) { return node_ids[node]; }},
                static_cast<Vertex>(elements));
  DualRows dual{.offsets = std::move(local.offsets)};
  dual.neighbours.reserve(local.neighbours.size());
  for (const Vertex u : local.neighbours) dual.neighbours.push_back(element_ids[u]);
  for (Index row = 0; row < elements; ++row) {
    std::sort(dual.neighbours.begin() + dual.offsets[row], dual.neighbours.begin() + dual.offsets[row + 1]);
  }
  return dual;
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
  return rows_of_known(std::move(known), starts[ranks.own()], elements, common);
}

}  // namespace kerf
