// Each rank finds its own pieces, and those that touch then pass on the lowest global id that they know. Where a piece
// changes rank often, hooking and shortcutting keep the rounds few.
#include "graph/distributed/pieces.hpp"

#include "graph/components.hpp"
#include "graph/distributed/shard.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct PiecesOfRank {
  enum Stage { kFind, kLearn, kFinish };

  Graph graph;
  Graph ghost_rows;
  Numbering numbering;
  Span<const Part> labels;
  Span<Vertex> pieces;
  Span<Index> lowest;  // By local id.
  Span<Sum> learnt;
  Stage stage;

  KERF_DEVICE void operator()(Team& team) const {
    if (stage == kFind) find(team);
    if (stage == kLearn) learn(team);
    team.sync();
    team.each(graph.vertices, [&](Vertex v) {
      if (pieces[v] != v) lowest[v] = lowest[pieces[v]];
      if (stage == kFinish && lowest[v] != numbering.global(v)) pieces[v] = kNone;
    });
  }

  KERF_DEVICE void find(Team& team) const {
    const PieceForest forest{pieces};
    team.each(graph.vertices, [&](Vertex v) { lowest[v] = numbering.global(pieces[v] = v); });
    team.sync();
    graph.each_vertex(team, [&](auto& group, Vertex v) {
      graph.each_edge(group, v, [&](Vertex u, Weight /*weight*/) {
        if (u < v && labels[u] == labels[v]) forest.join(team, u, v);
      });
    });
    team.sync();
    team.each(graph.vertices, [&](Vertex v) { team.atomic_min(pieces[v], forest.root(team, v)); });
  }

  KERF_DEVICE void learn(Team& team) const {
    ghost_rows.each_vertex(team, [&](auto& group, Vertex row) {
      const Vertex ghost = graph.vertices + row;
      ghost_rows.each_edge(group, row, [&](Vertex v, Weight /*weight*/) {
        if (labels[v] != labels[ghost] || team.load(lowest[pieces[v]]) <= lowest[ghost]) return;
        team.atomic_min(lowest[pieces[v]], lowest[ghost]);
        team.store(*learnt, 1);
      });
    });
  }
};

}  // namespace

// Each vertex tells the one that it knew as the lowest what it knows now, and learns what that one knows.
void shortcut_pieces(Executor& exec, const Shard& shard, Span<const Index> before, Span<const Vertex> pieces,
                     Span<Index> lowest) {
  const Localized found = localize(exec, shard.ranks, shard.starts, integers_of(before));
  const Buffer<Index> buffer = found.ghosts.extend(exec, lowest);
  const Span<Index> known = buffer;
  const Span<const Vertex> leaders = found.local;
  exec.launch_step("hook pieces", {.work = before.size()}, [=] KERF_DEVICE(Team & team) {
    team.each(before.size(), [&](Index v) {
      if (pieces[v] == v) team.atomic_min(known[leaders[v]], lowest[v]);
    });
  });
  combine(exec, found.ghosts, known, Combiner::kMin);
  exec.for_each("shortcut pieces", before.size(),
                [=] KERF_DEVICE(Index v) { lowest[v] = lesser(known[pieces[v]], known[leaders[v]]); });
}

void find_pieces_across(Executor& exec, const Graph& graph, Span<const Part> labels, Span<Vertex> pieces) {
  const Shard& shard = *graph.others.shard;
  const Buffer<Index> lowest(exec, graph.slots());
  const Buffer<Sum> learnt(exec, 1);
  const auto launch = [&](PiecesOfRank::Stage stage) {
    exec.launch(
        "pieces of a rank", graph.shape(),
        PiecesOfRank{graph, shard.ghost_rows.view, shard.ghosts.numbering, labels, pieces, lowest, learnt, stage});
  };
  launch(PiecesOfRank::kFind);
  for (int round = 0;; ++round) {
    constexpr int kPlainRounds = 2;  // They are enough for blocks of rows that are compact.
    const Buffer<Index> before = clone(exec, lowest.slice(0, round < kPlainRounds ? 0 : graph.vertices));
    shard.ghosts.pull(exec, lowest.span());
    clear(exec, learnt.span());
    launch(PiecesOfRank::kLearn);
    if (shard.ranks.reduce_one(download_one(exec, learnt.span())) == 0) break;
    if (round >= kPlainRounds) shortcut_pieces(exec, shard, before, pieces, lowest);
  }
  launch(PiecesOfRank::kFinish);
}

}  // namespace kerf::KERF_FLAVOUR
