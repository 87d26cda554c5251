#include "drivers/start.hpp"

#include "core/keys.hpp"
#include "graph/distributed/shard.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// On ranks each layer of the search is a pass over the graph, so new vertices further in count as unreached.
constexpr int kMostLayers = 512;

// The part of the strongest tie among those that have one, or kNone.
template <class Group>
KERF_DEVICE Part closest_part(Group& group, const Graph& graph, Span<const Part> labels, Vertex v, std::uint32_t seed) {
  Favourite favourite(hash(seed, graph.name(v)));
  graph.each_edge(group, v, [&](Vertex u, Weight w) {
    if (labels[u] >= 0) favourite.offer(labels[u], 1 + static_cast<float>(w));
  });
  favourite.agree(group);
  return favourite.id();
}

struct CompleteStart {
  // A layer of the search is a stretch of `queue`.
  static constexpr Part kQueued = -2;

  Graph graph;
  std::uint32_t seed;
  Span<Part> labels;
  Span<Vertex> queue;
  Span<Vertex> queued;
  Span<Part> choices;

  KERF_DEVICE void operator()(Team& team) const {
    Appender<Vertex> list(team, queue, *queued);
    team.each(graph.vertices, [&](Vertex v) {
      if (labels[v] != kNone) list.push(v);
    });
    list.flush();
    team.sync();
    for (Vertex begin = 0, end = *queued, layer = 0; begin < end && end < graph.vertices && layer < kMostLayers;
         ++layer) {
      team.sync();
      queue_next_layer(team, begin, end);
      team.sync();
      begin = end;
      end = *queued;
      choose(team, begin, end);
      team.sync();
      team.each(end - begin, [&](Vertex i) { labels[queue[begin + i]] = choices[queue[begin + i]]; });
    }
  }

  KERF_DEVICE void queue_next_layer(Team& team, Vertex begin, Vertex end) const {
    Appender<Vertex> list(team, queue, *queued);
    const auto row = [&](Vertex i) { return graph.row(queue[begin + i]); };
    team.each_row(end - begin, row, [&](auto& group, Vertex v) {
      graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) {
        if (team.load(labels[u]) == kNone && team.exchange(labels[u], kQueued) == kNone) list.push(u);
      });
    });
    list.flush();
  }

  KERF_DEVICE void choose(Team& team, Vertex begin, Vertex end) const {
    const auto row = [&](Vertex i) { return graph.row(queue[begin + i]); };
    team.each_row(end - begin, row, [&](auto& group, Vertex v) {
      const Part part = closest_part(group, graph, labels, v, seed);
      if (group.leader()) choices[v] = part;
    });
  }
};

// One layer of the same search on a rank's rows.
struct CompleteLayer {
  Graph graph;
  std::uint32_t seed;
  Span<Part> labels;
  Span<Part> choices;
  Span<Sum> reached;

  KERF_DEVICE void operator()(Team& team) const {
    const auto open = [&](Vertex v) { return labels[v] == kNone ? graph.row(v) : Row{}; };
    team.each_row(graph.vertices, open, [&](auto& group, Vertex v) {
      const Part part = closest_part(group, graph, labels, v, seed);
      if (group.leader()) choices[v] = part;
    });
    team.sync();
    team.each(graph.vertices, [&](Vertex v) {
      if (labels[v] != kNone || choices[v] == kNone) return;
      labels[v] = choices[v];
      team.store(*reached, 1);
    });
  }
};

}  // namespace

Buffer<Part> complete_start(Executor& exec, const Graph& graph, Span<const Part> start, Span<const Part> fixed,
                            Part parts, std::uint32_t seed) {
  Buffer<Part> result(exec, graph.slots());
  const Span<Part> labels = result;
  const Vertex known = graph.vertices + graph.others.ghosts;
  exec.for_each("apply fixed parts", known,
                [=] KERF_DEVICE(Vertex v) { labels[v] = fixed.empty() || fixed[v] == kNone ? start[v] : fixed[v]; });
  const Buffer<Part> choices(exec, graph.vertices);
  if (graph.is_distributed()) {
    for (Sum anywhere = 1, layer = 0; anywhere > 0 && layer < kMostLayers; ++layer) {
      const auto reached = zeros<Sum>(exec, 1);
      exec.launch("complete a layer", graph.shape(), CompleteLayer{graph, seed, labels, choices, reached});
      graph.others.shard->ghosts.pull(exec, labels);
      anywhere = graph.others.shard->ranks.reduce_one(download_one(exec, reached.span()));
    }
  } else {
    const Buffer<Vertex> queue(exec, graph.vertices);
    const auto queued = zeros<Vertex>(exec, 1);
    exec.launch("complete start", graph.shape(), CompleteStart{graph, seed, labels, queue, queued, choices});
  }
  const auto spare = static_cast<Part>(below(parts, seed));
  exec.for_each("place the unreached", known, [=] KERF_DEVICE(Vertex v) {
    if (labels[v] == kNone) labels[v] = spare;
  });
  return result;
}

}  // namespace kerf::KERF_FLAVOUR
