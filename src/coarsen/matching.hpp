// Heavy-edge matching (Karypis and Kumar, SIAM J. Sci. Comput. 20, 1998) by locally heaviest edges, as in Birn, Osipov,
// Sanders, Schulz and Sitchinava, "Efficient parallel and external matching" (Euro-Par 2013).
#pragma once

#include "coarsen/clusters.hpp"

namespace kerf::KERF_FLAVOUR {

// What a suitor needs to know of a neighbour, in one access.
struct Suitor {
  float appeal;  // 1 / weighted degree; 0 once matched.
  Weight normalised_weight;
};

struct Matching {
  struct Neighbour {
    Vertex vertex;  // kNone if their tags keep the two apart.
    Suitor suitor;
  };

  Graph graph;
  MergeRules rules;
  ClusterView clusters;
  Span<Suitor> suitors;
  Span<Vertex> choice;
  Span<ClusterStatistics> statistics;

  [[nodiscard]] bool is_plain() const { return graph.is_plain() && !looks_at_tags(); }
  [[nodiscard]] KERF_ANYWHERE bool looks_at_tags() const { return rules.tags.any() && !rules.regions_are_apart; }

  KERF_DEVICE void operator()(Team& team) const {
    introduce(team);
    team.sync();
    const LevelCaps caps(rules, statistics->normalised_total, graph.all_vertices());
    for (int round = 0; round < rules.rounds; ++round) {
      choose(team, caps, round == 0);
      team.sync();
      const Vertex singles = shake_hands(team);
      if (round + 1 == rules.rounds) {
        team.fold_sum(statistics->singles, singles);
      } else {
        team.sync();
      }
    }
  }

  KERF_DEVICE void introduce(Team& team) const {
    NormalisedTotal normalised_total;
    const auto record = [&](Vertex v, Weight strength) {
      suitors[v] = {1.0F / static_cast<float>(greater<Weight>(strength, 1)), rules.normalised_weight(graph, v)};
      normalised_total.add(suitors[v].normalised_weight);
      clusters.leader[v] = v;
      clusters.next[v] = kNone;
    };
    if (graph.edge_weights.empty()) {
      team.each(graph.vertices, [&](Vertex v) { record(v, graph.degree(v)); });
    } else {
      graph.each_vertex(team, [&](auto& group, Vertex v) {
        Weight strength = 0;
        group.each(
            graph.offsets[v], graph.offsets[v + 1], [&](Offset e) { return graph.edge_weights[e]; },
            [&](Weight w) { strength += w; });
        strength = group.sum(strength);
        if (group.leader()) record(v, strength);
      });
    }
    statistics->normalised_total.fold(team, normalised_total);
  }

  // Both ends give an edge the same key, so an edge that beats all those next to it is matched.
  KERF_DEVICE void choose(Team& team, const LevelCaps& caps, bool first_round) const {
    const bool tagged = looks_at_tags();
    const auto lacks_choice = [&](Vertex v) {
      const bool open = first_round || (suitors[v].appeal > 0 && choice[v] != kNone && suitors[choice[v]].appeal == 0);
      return open ? graph.row(v) : Row{};
    };
    team.each_row(graph.vertices, lacks_choice, [&](auto& group, Vertex v) {
      const Suitor self = suitors[v];
      const Weight room = caps.of_vertex(v) - self.normalised_weight;
      const std::uint32_t name = graph.name(v);
      std::uint64_t best = 0;
      Vertex partner = kNone;
      const auto neighbour = [&](Vertex u) {
        const bool may_merge = !tagged || rules.tags.may_join(u, v) || rules.tags.may_join(v, u);
        return Neighbour{may_merge ? u : kNone, suitors[u]};
      };
      graph.each_edge(group, v, neighbour, [&](const Neighbour& fetched, Weight w) {
        const auto [u, other] = fetched;
        if (tagged && u == kNone) return;
        const auto weight = static_cast<float>(w);
        const std::uint32_t rating = bits_of((weight * self.appeal) * (weight * other.appeal));
        const std::uint32_t fits = 0U - static_cast<std::uint32_t>(other.normalised_weight <= room);
        const std::uint64_t key = join(rating & fits, hash(rules.seed, graph.name(u) ^ name));
        const Vertex wins = -static_cast<Vertex>(key > best);
        partner ^= (partner ^ u) & wins;
        best = greater(best, key);
      });
      const std::uint64_t winner = group.max(best);
      if (high_half(winner) == 0) {
        if (group.leader()) choice[v] = kNone;
      } else if (best == winner) {
        choice[v] = partner;
      }
    });
  }

  // Returns how many of this lane's vertices stay single.
  KERF_DEVICE Vertex shake_hands(Team& team) const {
    Vertex singles = 0;
    team.each(graph.vertices, [&](Vertex v) {
      // Pairs of earlier rounds still name each other. Writing them again is cheaper than a branch.
      const Vertex chosen = choice[v];
      const Vertex matched = -static_cast<Vertex>(choice[chosen == kNone ? v : chosen] == v);
      const Vertex mate = v ^ ((v ^ chosen) & matched);
      suitors[v].appeal = float_of(bits_of(suitors[v].appeal) & ~static_cast<std::uint32_t>(matched));
      clusters.leader[v] = lesser(v, mate);
      clusters.next[v] = mate | -static_cast<Vertex>(mate <= v);
      singles += 1 + matched;
    });
    return singles;
  }
};

}  // namespace kerf::KERF_FLAVOUR
