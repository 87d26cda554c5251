// The pieces of a labelled graph that is distributed.
#pragma once

#include "graph/graph.hpp"

namespace kerf::KERF_FLAVOUR {

// Each piece has one vertex on one rank for which pieces[v] == v. The labels include the ghosts.
void find_pieces_across(Executor& exec, const Graph& graph, Span<const Part> labels, Span<Vertex> pieces);

}  // namespace kerf::KERF_FLAVOUR
