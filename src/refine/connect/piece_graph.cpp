#include "refine/connect/piece_graph.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct MarkFirstOfEachPiece {
  Span<const Vertex> pieces;
  Span<Vertex> marks;

  KERF_DEVICE void operator()(Vertex v) const { marks[v] = static_cast<Vertex>(v < pieces.size() && pieces[v] == v); }
};

struct ListPieces {
  Bundles pieces;
  Span<const Vertex> places;
  Span<const Part> labels;
  Span<Vertex> image;
  Span<Weight> weights;
  Span<Vertex> sizes;
  Span<Part> fixed;
  Span<Part> piece_labels;

  KERF_DEVICE void operator()(Vertex v) const {
    const Index place = image[v] = places[pieces.of[v]];
    if (pieces.of[v] != v) return;
    const int constraints = pieces.constraints;
    for (int c = 0; c < constraints; ++c) weights[place * constraints + c] = pieces.weight(v, c);
    sizes[place] = pieces.bundles[v].vertices;
    fixed[place] = pieces.bundles[v].fixed;
    piece_labels[place] = labels.empty() ? 0 : labels[v];
  }
};

}  // namespace

PieceGraph::PieceGraph(Executor& exec, const Graph& graph, Span<const Part> labels, Span<const Part> fixed)
    : image_(exec, graph.vertices) {
  const BundleStorage pieces(exec, graph);
  exec.launch(BundlePieces::kName, graph.shape(), BundlePieces{graph, labels, fixed, pieces.view});
  const Buffer<Vertex> places(exec, Index{graph.vertices} + 1);
  exec.for_each("mark vertices", graph.vertices + 1, MarkFirstOfEachPiece{pieces.of, places});
  exclusive_scan(exec, places.span());
  const Vertex count = download_one(exec, places.span(), graph.vertices);

  graph_.offsets = zeros<Offset>(exec, Index{count} + 1);
  graph_.vertex_weights = Buffer<Weight>(exec, Index{count} * graph.constraints);
  graph_.view = {.vertices = count,
                 .constraints = graph.constraints,
                 .offsets = graph_.offsets,
                 .vertex_weights = graph_.vertex_weights};
  sizes_ = Buffer<Vertex>(exec, count);
  fixed_ = Buffer<Part>(exec, count);
  labels_ = Buffer<Part>(exec, count);
  exec.for_each("list pieces", graph.vertices,
                ListPieces{pieces.view, places, labels, image_, graph_.vertex_weights, sizes_, fixed_, labels_});
}

}  // namespace kerf::KERF_FLAVOUR
