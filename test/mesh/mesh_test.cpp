#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <kerf/mesh.hpp>
#include <random>

#include "io/graph_file.hpp"
#include "io/support.hpp"

namespace kerf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Ids = std::vector<std::int32_t>;
using Lists = std::vector<Ids>;

Context cpu(int threads) {
  ContextOptions options;
  options.device = KERF_DEVICE_CPU;
  options.threads = threads;
  return Context(options);
}

// Keeps the arrays of a mesh.
template <class T>
struct Arrays {
  Arrays(const Lists& elements, int node_count, int first = 0) : offsets{first} {
    for (const Ids& element : elements) {
      for (const int node : element) nodes.push_back(node + first);
      offsets.push_back(static_cast<T>(nodes.size()) + first);
    }
    mesh = MeshView::mixed(node_count, view(offsets), view(nodes));
    mesh.first_index = first;
  }

  std::vector<T> offsets;
  std::vector<T> nodes;
  MeshView mesh;
};

Lists rows_of(std::int64_t vertices, const void* offsets, const void* neighbours) {
  const auto* const starts = static_cast<const std::int32_t*>(offsets);
  const auto* const heads = static_cast<const std::int32_t*>(neighbours);
  Lists rows;
  for (int v = 0; v < vertices; ++v) rows.emplace_back(heads + starts[v], heads + starts[v + 1]);
  return rows;
}

// Nodal if `common_nodes` is 0.
Lists graph_of(kerf_mesh mesh, int common_nodes, int threads = 1) {
  mesh.kind = common_nodes == 0 ? KERF_MESH_NODAL : KERF_MESH_DUAL;
  mesh.common_nodes = std::max(common_nodes, 1);
  const BuiltGraph graph = mesh_graph(cpu(threads), mesh);
  return rows_of(graph->vertices, graph->offsets.data, graph->neighbours.data);
}

Lists plain_graph(const Lists& elements, int nodes, int common_nodes) {
  const auto holds = [](const Ids& element, int node) { return std::count(element.begin(), element.end(), node); };
  const auto joined = [&](int a, int b) {
    if (common_nodes == 0) {
      return std::any_of(elements.begin(), elements.end(), [&](const Ids& e) { return holds(e, a) && holds(e, b); });
    }
    std::size_t shared = 0;
    for (const int node : elements[a]) shared += holds(elements[b], node);
    return shared > 0 && (std::cmp_greater_equal(shared, common_nodes) ||
                          shared + 1 >= std::min(elements[a].size(), elements[b].size()));
  };
  Lists rows(common_nodes == 0 ? nodes : elements.size());
  for (int a = 0; a < std::ssize(rows); ++a) {
    for (int b = 0; b < std::ssize(rows); ++b) {
      if (a != b && joined(a, b)) rows[a].push_back(b);
    }
  }
  return rows;
}

// Elements may be empty or repeat a node, and nodes may be unused.
RC_GTEST_PROP(MeshGraph, EqualsThePlainDefinition, ()) {
  const int nodes = *rc::gen::inRange(1, 40);
  const auto element = rc::gen::resize(9, rc::gen::container<Ids>(rc::gen::resize(100, rc::gen::inRange(0, nodes))));
  const Lists elements = *rc::gen::container<Lists>(element);
  const int common_nodes = *rc::gen::resize(100, rc::gen::inRange(0, 5));
  const Lists expected = plain_graph(elements, nodes, common_nodes);
  RC_ASSERT(graph_of(Arrays<std::int32_t>(elements, nodes).mesh, common_nodes) == expected);
  RC_ASSERT(graph_of(Arrays<std::int64_t>(elements, nodes, 1).mesh, common_nodes) == expected);
}

// A block of cubes, each a hexahedron, two prisms, or a pyramid with a tetrahedron, a triangle and a line.
Lists mixed_block(int side) {
  std::minstd_rand random(1);
  const std::vector<Lists> fillings{{{0, 1, 2, 3, 4, 5, 6, 7}},
                                    {{0, 1, 2, 4, 5, 6}, {1, 2, 3, 5, 6, 7}},
                                    {{0, 1, 2, 3, 7}, {0, 2, 6, 7}, {4, 5, 6}, {4, 5}}};
  Lists elements;
  for (int cube = 0; cube < side * side * side; ++cube) {
    for (Ids element : fillings[random() % fillings.size()]) {
      for (int& corner : element) {
        const int z = cube / side / side + corner / 4;
        corner = (z * (side + 1) + cube / side % side + corner / 2 % 2) * (side + 1) + cube % side + corner % 2;
      }
      elements.push_back(element);
    }
  }
  return elements;
}

using AgainstMetis = io::InFolder;

TEST_F(AgainstMetis, MixedElementsGiveTheGraphsOfM2gmetis) {
  if (std::system("command -v m2gmetis > log") != 0) GTEST_SKIP() << "needs m2gmetis";
  constexpr int kSide = 12;
  const Lists elements = mixed_block(kSide);
  std::string text = std::to_string(elements.size()) + "\n";
  for (const Ids& element : elements) {
    for (const int node : element) text += std::to_string(node + 1) + " ";
    text += "\n";
  }
  saved(text, "block.mesh");
  const Arrays<std::int32_t> arrays(elements, (kSide + 1) * (kSide + 1) * (kSide + 1));
  for (int common_nodes = 0; common_nodes <= 4; ++common_nodes) {
    const std::string flag = common_nodes == 0 ? "-gtype=nodal" : "-ncommon=" + std::to_string(common_nodes);
    ASSERT_EQ(std::system(("m2gmetis " + flag + " block.mesh block.graph > log").c_str()), 0);
    const io::HostGraph theirs = io::read_graph("block.graph");
    EXPECT_TRUE(graph_of(arrays.mesh, common_nodes, 3) ==
                rows_of(theirs.vertices, theirs.offsets.data(), theirs.neighbours.data()))
        << flag;
  }
}

TEST(MeshGraph, EqualElementsNeedNoOffsets) {
  const Ids triangles{0, 1, 2, 1, 2, 3, 3, 4, 5};
  EXPECT_EQ(graph_of(MeshView::uniform(6, 3, view(triangles)), 2), (Lists{{1}, {0}, {}}));
  EXPECT_EQ(graph_of(MeshView(), 1), Lists());
}

TEST(MeshLabels, FollowTheMajorityWhereThatIsBalanced) {
  Arrays<std::int32_t> arrays({{0, 1, 2}, {0, 2, 3}, {0, 2, 4}, {}}, 6);
  const std::vector<double> targets{0, 0, 0, 4, 0, 0, 0, 1};
  arrays.mesh.targets = view(targets);
  EXPECT_THAT(induce_labels(cpu(1), arrays.mesh, view(Ids{7, 3, 3, 0})), ElementsAre(3, 7, 3, 3, 3, -1));
  arrays.mesh.kind = KERF_MESH_NODAL;
  arrays.mesh.targets = {};
  EXPECT_THAT(induce_labels(cpu(1), arrays.mesh, view(Ids{1, 1, 0, 0, 1, 1})), ElementsAre(1, 0, 1, -1));
}

// Part 0 reaches part 2 only through part 1.
TEST(MeshLabels, PassThroughPartsToReachTheirTargets) {
  Lists elements(6, {0, 0, 1});
  elements.insert(elements.end(), 3, {1, 1, 2});
  Arrays<std::int32_t> arrays(elements, 3);
  arrays.mesh.kind = KERF_MESH_NODAL;
  const auto induced = [&](const std::vector<double>& targets) {
    arrays.mesh.targets = view(targets);
    return induce_labels(cpu(1), arrays.mesh, view(Ids{0, 1, 2}));
  };
  EXPECT_THAT(induced({}), testing::UnorderedElementsAre(0, 0, 0, 1, 1, 1, 2, 2, 2));
  EXPECT_THAT(induced({1, 6, 2}), testing::UnorderedElementsAre(0, 1, 1, 1, 1, 1, 1, 2, 2));
  EXPECT_THAT(io::message_of<Error>([&] { induced({1, 1}); }), HasSubstr("labels[2] is 2"));
  EXPECT_THAT(io::message_of<Error>([&] { induced({1, -1, 1}); }), HasSubstr("targets[1] must be"));
}

// The best assignment is found by trying all.
RC_GTEST_PROP(MeshLabels, ReachTheLeastLargestAndTheGreatestSmallestPart, ()) {
  constexpr int kParts = 4;
  const auto node = rc::gen::resize(100, rc::gen::inRange(0, kParts));
  const Lists elements = *rc::gen::container<Lists>(8, rc::gen::container<Ids>(2, node));
  const auto extremes = [&](const Ids& labels) {
    Ids counts(kParts);
    for (const int part : labels) ++counts[part];
    return std::ranges::minmax(counts);
  };
  int least_largest = 8;
  int greatest_smallest = 0;
  for (unsigned picks = 0; picks < 256; ++picks) {
    Ids labels;
    for (const Ids& element : elements) labels.push_back(element[picks >> labels.size() & 1U]);
    least_largest = std::min(least_largest, extremes(labels).max);
    greatest_smallest = std::max(greatest_smallest, extremes(labels).min);
  }
  Arrays<std::int32_t> arrays(elements, kParts);
  arrays.mesh.kind = KERF_MESH_NODAL;
  const Ids induced = induce_labels(cpu(1), arrays.mesh, view(Ids{0, 1, 2, 3}));
  for (std::size_t e = 0; e < elements.size(); ++e) RC_ASSERT(std::ranges::count(elements[e], induced[e]) > 0);
  RC_ASSERT(extremes(induced).max == least_largest);
  RC_ASSERT(extremes(induced).min == greatest_smallest);
}

TEST(MeshArguments, FieldsPastTheStructSizeAreNotRead) {
  Arrays<std::int32_t> arrays({{0, 1}, {1, 2}}, 3);
  arrays.mesh.struct_size = offsetof(kerf_mesh, targets);
  arrays.mesh.targets.length = -1;
  EXPECT_THAT(induce_labels(cpu(1), arrays.mesh, view(Ids{1, 1})), ElementsAre(1, 1, 1));
}

TEST(MeshLabels, TiesSpreadEvenlyOnAnyNumberOfThreads) {
  constexpr int kElements = 9000;
  Arrays<std::int32_t> arrays(Lists(kElements, {0, 1, 2}), 3);
  arrays.mesh.kind = KERF_MESH_NODAL;
  const Ids induced = induce_labels(cpu(1), arrays.mesh, view(Ids{0, 1, 2}));
  for (const int part : {0, 1, 2}) EXPECT_EQ(std::ranges::count(induced, part), kElements / 3);
  EXPECT_TRUE(induced == induce_labels(cpu(3), arrays.mesh, view(Ids{0, 1, 2})));
}

TEST(MeshArguments, GetAStatusAndAMessage) {
  const auto expect = [](const MeshView& mesh, kerf_status status, const char* message) {
    kerf_graph* graph = nullptr;
    EXPECT_EQ(kerf_mesh_graph(nullptr, &mesh, KERF_MEMORY_HOST, &graph), status) << message;
    EXPECT_THAT(kerf_message(), HasSubstr(message));
  };
  const Ids nodes{0, 1, 2, 3};
  expect(MeshView::uniform(3, 2, view(nodes)), KERF_BAD_GRAPH, "element_nodes[3] is 3, but the nodes run from 0 to 2");
  expect(MeshView::uniform(4, 1, view(Ids{-1})), KERF_BAD_GRAPH, "element_nodes[0] is -1");
  expect(MeshView::mixed(4, view(Ids{1, 2, 4}), view(nodes)), KERF_BAD_GRAPH, "offsets[0] is 1");
  expect(MeshView::mixed(4, view(Ids{0, 3, 2, 4}), view(nodes)), KERF_BAD_GRAPH, "offsets[2] is 2");
  expect(MeshView::mixed(4, view(Ids{0, 2, 3}), view(nodes)), KERF_BAD_GRAPH, "must ascend from 0 to 4");
  expect(MeshView::uniform(1, 1, view(Ids(40000, 0))), KERF_BAD_GRAPH, "too dense");
  expect(MeshView::uniform(4, 3, view(nodes)), KERF_BAD_ARGUMENT, "do not divide among 3 elements");
  expect(MeshView::uniform(-1, 2, view(nodes)), KERF_BAD_ARGUMENT, "nodes is -1");
  MeshView mesh = MeshView::uniform(4, 2, view(nodes));
  EXPECT_THAT(io::message_of<Error>([&] {
                (void)induce_labels(cpu(1), mesh, view(Ids{0, -1}));
              }),
              HasSubstr("labels[1] is -1"));
  EXPECT_THAT(io::message_of<Error>([&] { (void)induce_labels(cpu(1), mesh, view(nodes)); }), HasSubstr("needs 2"));
  EXPECT_EQ(kerf_mesh_graph(nullptr, &mesh, KERF_MEMORY_HOST, nullptr), KERF_BAD_ARGUMENT);
  mesh.common_nodes = 0;
  expect(mesh, KERF_BAD_ARGUMENT, "common_nodes is 0");
}

}  // namespace
}  // namespace kerf
