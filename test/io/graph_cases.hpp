// Tables of graph files with their edges or their errors.
#pragma once

#include "io/graph_file.hpp"
#include "io/support.hpp"

namespace kerf::io {

// "a-b" or "a-b:weight" for each edge, by id.
inline std::string edges_of(const HostGraph& graph) {
  std::string text;
  for (Vertex v = 0; v < graph.vertices; ++v) {
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      if (graph.neighbours[e] < v) continue;
      text.append(text.empty() ? "" : " ").append(graph.ids.text(v) + "-" + graph.ids.text(graph.neighbours[e]));
      if (!graph.edge_weights.empty()) text += ":" + std::to_string(graph.edge_weights[e]);
    }
  }
  return text;
}

inline ReadOptions collecting(std::vector<std::string>& warnings, ReadOptions options = {}) {
  options.hooks.warn = [&warnings](const Message& message) { warnings.push_back(message.spelled()); };
  return options;
}

struct Case {
  std::string text;
  std::string expected;  // The edges, or a part of the error.
  ReadOptions options;
};

inline void expect_edges(const std::string& name, std::initializer_list<Case> cases) {
  for (const Case& one : cases) {
    SCOPED_TRACE(one.text);
    EXPECT_NO_THROW(EXPECT_EQ(edges_of(parse_graph(one.text, name, one.options)), one.expected));
  }
}

inline void expect_errors(const std::string& name, std::initializer_list<Case> cases) {
  for (const Case& one : cases) {
    EXPECT_THAT(message_of([&] { parse_graph(one.text, name, one.options); }), testing::HasSubstr(one.expected))
        << one.text;
  }
}

}  // namespace kerf::io
