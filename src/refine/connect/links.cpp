#include "refine/connect/links.hpp"

#include "core/keys.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct Terminals {
  Vertex count;
  std::uint32_t root;  // The highest of their numbers, each xor the seed.
};

struct LinkProgress {
  Vertex queued;
  Vertex terminals;
  Index visits;  // Of all searches, once they have ended.
};

struct LinkFixedVertices {
  Graph graph;
  std::uint32_t seed;
  Index most_visits;
  Span<const Part> fixed;
  Span<Part> linked;
  Span<Terminals> terminals;
  Span<std::uint64_t> parents;  // 0 if unreached. A vertex takes its parent from the first layer that reaches it.
  Span<Vertex> queue;
  Span<LinkProgress> progress;

  KERF_DEVICE void operator()(Team& team) const {
    team.each(graph.vertices, [&](Vertex v) {
      if (fixed[v] == kNone) return;
      team.atomic_add(terminals[fixed[v]].count, 1);
      team.atomic_max(terminals[fixed[v]].root, v ^ seed);
    });
    team.sync();
    Index visits = 0;
    for (Index i = 0; i < terminals.size() && visits < most_visits; ++i) {
      const auto part = static_cast<Part>((i + seed) % terminals.size());
      if (terminals[part].count < 2) continue;
      const Vertex reached = search(team, part);
      visits += reached;
      team.each(reached, [&](Vertex place) {
        if (fixed[queue[place]] != part) return;
        for (Vertex v = parent(queue[place]); team.exchange(linked[v], part) == kNone;) v = parent(v);
      });
      team.sync();
      team.each(reached, [&](Vertex place) { parents[queue[place]] = 0; });
      team.sync();
    }
    if (team.leader()) progress->visits = visits;
  }

  [[nodiscard]] KERF_DEVICE std::uint64_t mark(Vertex v, Vertex parent, std::uint32_t layer) const {
    return join(~layer, parent ^ hash(seed, v));
  }
  [[nodiscard]] KERF_DEVICE Vertex parent(Vertex v) const {
    return static_cast<Vertex>(low_half(parents[v]) ^ hash(seed, v));
  }

  // Breadth first, until it has met all the part's terminals. Returns the length of the queue.
  KERF_DEVICE Vertex search(Team& team, Part part) const {
    if (team.leader()) {
      const Vertex root = queue[0] = static_cast<Vertex>(terminals[part].root ^ seed);
      parents[root] = mark(root, root, 0);
      *progress = {1, 1};
    }
    Vertex begin = 0;
    for (std::uint32_t layer = 1;; ++layer) {
      team.sync();
      const LinkProgress known = *progress;
      if (known.queued == begin || known.terminals == terminals[part].count) return known.queued;
      team.sync();
      Appender<Vertex> list(team, queue, progress->queued);
      const auto row = [&](Vertex i) { return graph.row(queue[begin + i]); };
      team.each_row(known.queued - begin, row, [&](auto& group, Vertex v) {
        graph.each_edge(group, v, [&](Vertex u, Weight /*weight*/) {
          if (linked[u] != kNone && linked[u] != part) return;
          if (team.compare_exchange(parents[u], 0, mark(u, v, layer)) != 0) {
            team.atomic_max(parents[u], mark(u, v, layer));
            return;
          }
          list.push(u);
          if (linked[u] == part) team.atomic_add(progress->terminals, 1);
        });
      });
      list.flush();
      begin = known.queued;
    }
  }
};

}  // namespace

Buffer<Part> link_fixed_vertices(Executor& exec, const Graph& graph, Span<const Part> fixed, Part parts,
                                 WorkBudget& budget, std::uint32_t seed) {
  const Index work_per_visit = 4 + graph.entries / graph.vertices;
  const Index most_visits = budget.left() / 2 / work_per_visit;
  Buffer<Part> linked = clone(exec, fixed);
  const auto terminals = zeros<Terminals>(exec, parts);
  const auto parents = zeros<std::uint64_t>(exec, graph.vertices);
  const Buffer<Vertex> queue(exec, graph.vertices);
  const auto progress = zeros<LinkProgress>(exec, 1);
  exec.launch("link fixed vertices", graph.shape(),
              LinkFixedVertices{graph, seed, most_visits, fixed, linked, terminals, parents, queue, progress});
  budget.charge(work_per_visit * download_one(exec, progress.span()).visits);
  return linked;
}

}  // namespace kerf::KERF_FLAVOUR
