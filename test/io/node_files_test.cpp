// Node lists and vertex weights.
#include "io/graph_cases.hpp"
#include "io/vertex_files.hpp"

namespace kerf::io {
namespace {

using NodeFiles = InFolder;
using testing::HasSubstr;

std::string ids_of(const HostGraph& graph) {
  std::string text;
  for (Vertex v = 0; v < graph.vertices; ++v) text += (v == 0 ? "" : "|") + graph.ids.text(v);
  return text;
}

TEST_F(NodeFiles, ANodeListAddsIsolatedVertices) {
  for (const char* list : {"b\na\nlone\nc\n", "id\nlone\na\nb\nc", "age,node\r\n3,c\r\n4,b\r\n5,a\r\n6,lone\r\n"}) {
    const HostGraph graph = parse_graph("a,b\nb,c\n", "g.csv", {.nodes = saved(list)});
    EXPECT_EQ(ids_of(graph), "a|b|c|lone") << list;
    EXPECT_EQ(edges_of(graph), "a-b b-c") << list;
  }
  const HostGraph numbered = parse_graph("10 2\n", "g.el", {.nodes = saved("10\n7\n2\n")});
  EXPECT_EQ(ids_of(numbered), "2|7|10");
  EXPECT_EQ(edges_of(numbered), "2-10");
}

TEST_F(NodeFiles, ACountNumbersTheVertices) {
  EXPECT_EQ(ids_of(parse_graph("0,2\n", "g.csv", {.vertices = 4})), "0|1|2|3");
  EXPECT_EQ(ids_of(parse_graph("4,2\n", "g.csv", {.vertices = 4})), "1|2|3|4");
  std::vector<std::string> warnings;
  EXPECT_EQ(ids_of(parse_graph("1,2\n", "g.csv", collecting(warnings, {.vertices = 4}))), "0|1|2|3");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("taken to run from 0 to 3")));
}

TEST_F(NodeFiles, AnEdgeToAnUnlistedNodeIsNamed) {
  expect_errors("g.csv",
                {
                    {"a,b\nb,c\n", "g.csv:2: the id 'c' is not in the node list", {.nodes = saved("a\nb\n", "n1")}},
                    {"a,b\nb,a\n", "n2:1: 'label' could be a header", {.nodes = saved("label\na\nb\n", "n2")}},
                    {"0,1\n1,4\n", "g.csv:2: the id '4' is not among 0 to 3", {.vertices = 4}},
                    {"0,1\n", "not both", {.nodes = "n1", .vertices = 4}},
                    {"0,1\n", "the limit is", {.vertices = 2'000'000'000}},
                });
  expect_errors("g.graph", {{"2 1\n2\n1\n", "options.nodes is for edge lists", {.nodes = "n1"}},
                            {"2 1\n2\n1\n", "options.vertices is 3, but the file announces 2", {.vertices = 3}}});
}

TEST_F(NodeFiles, VertexWeightsGoByIdOrByLine) {
  const auto weighed = [&](const std::string& text) {
    HostGraph graph{.vertices = 3, .ids = {.names = {"a", "b", "c"}}};
    load_vertex_weights(graph, saved(text), {}, {});
    return graph;
  };
  for (const char* text : {"c,3,0\na,1,1\nb,2,0\n", "cost;id;train\n2;b;False\n1;a;TRUE\n3;c;false\n",
                           ",node,cost,train\n0,a,0.1,1\n1,b,0.2,0\n2,c,0.3,0\n"}) {
    const HostGraph read = weighed(text);
    EXPECT_EQ(read.constraints, 2) << text;
    EXPECT_EQ(read.vertex_weights, Integers(Array<std::int32_t>{1, 1, 2, 0, 3, 0})) << text;
  }
  EXPECT_EQ(weighed("4\n5\n6\n").vertex_weights, Integers(Array<std::int32_t>{4, 5, 6}));
  for (const auto& one : {std::pair{"a,1\nb,-2\nc,1\n", "file:2: a vertex weight cannot be negative"},
                          {"a,1\nb,1\nc,much\n", "file:3: expected a weight in column 2"},
                          {"a,1\nb,1,2\nc,1\n", "file:2: this row has 3 columns"},
                          {"a,1\nb,1\nd,1\n", "file:3: the graph has no vertex 'd'"},
                          {"a,1\nb,1\na,1\n", "file:3: "},
                          {"a,1\nb,1\n", "'c'"}}) {
    EXPECT_THAT(message_of([&] { weighed(one.first); }), HasSubstr(one.second));
  }
}

TEST(DegreeWeight, FollowsTheOtherWeights) {
  HostGraph graph = parse_graph("3 2\n2\n1 3\n2\n", "g");
  add_degree_weight(graph, "g");
  EXPECT_EQ(graph.constraints, 2);
  EXPECT_EQ(graph.vertex_weights, Integers(Array<std::int32_t>{1, 1, 1, 2, 1, 1}));
}

}  // namespace
}  // namespace kerf::io
