#include <kerf/files.hpp>
#include <kerf/halo.hpp>
#include <kerf/mesh.hpp>

#include "api/reference.hpp"
#include "io/support.hpp"

namespace kerf::reference {
namespace {

using Files = io::InFolder;
using io::content_of;
using testing::ElementsAre;
using testing::HasSubstr;

std::pair<kerf_status, std::string> refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return {error.status(), error.what()};
  }
  return {KERF_OK, ""};
}

TEST_F(Files, AnEdgeListKeepsItsIdsFromFileToFile) {
  FileOptions options;
  options.columns = "b,a,tons";
  options.weights = options.balance_degree = 1;
  options.nodes = "nodes.csv";
  options.vertex_weights = "nodes.csv";
  saved("id,cost\nx,1\ny,2\nz,3\nlone,4\n", "nodes.csv");
  const GraphFile file = read_graph(saved("tons,a,b\n5,x,y\n7,z,y\n", "g.csv"), options);
  EXPECT_THAT(std::vector<std::string>(file->id_names, file->id_names + 4), ElementsAre("lone", "x", "y", "z"));
  EXPECT_THAT(to_vector<int>(file->graph->vertex_weights), ElementsAre(4, 0, 1, 1, 2, 2, 3, 1));

  const Numbers labels{0, 0, 1, 1};
  EXPECT_EQ(cpu_context().evaluate(*file->graph, view(labels))->cut, 5);
  write_partition("p.csv", view(labels), file);
  EXPECT_EQ(content_of("p.csv"), "id,part\n\"lone\",0\n\"x\",0\n\"y\",1\n\"z\",1\n");
  EXPECT_THAT(read_partition("p.csv", 4, file), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(read_partition(saved("y,3\n"), 4, file, true), ElementsAre(-1, -1, 3, -1));
  write_graph(cpu_context(), "g.kerf.gz", *file->graph, file);
  const GraphFile back = read_graph("g.kerf.gz");
  EXPECT_STREQ(back->id_names[3], "z");
  EXPECT_THAT(to_vector<int>(back->graph->edge_weights), ElementsAre(5, 5, 7, 7));
}

TEST_F(Files, AGraphIsCleanedBeforeItIsWritten) {
  const Numbers tails{2, 0, 1};
  const Numbers heads{1, 1, 1};
  write_graph(cpu_context(), "g.graph", GraphView::edges(3, view(tails), view(heads)));
  EXPECT_EQ(content_of("g.graph"), "3 2\n2\n1 3\n2\n");
  EXPECT_EQ(
      refusal_of([&] { write_graph(cpu_context(), "g.graph", GraphView::edges(2, view(tails), view(heads))); }).first,
      KERF_BAD_GRAPH);
  EXPECT_EQ(read_graph("g.graph")->graph->vertices, 3);
}

TEST_F(Files, MessagesNameOptionsAndNotFlags) {
  EXPECT_THAT(refusal_of([] { (void)read_graph(saved("2 1\n2\n\n", "a --nodes.graph")); }),
              testing::Pair(KERF_BAD_FILE, testing::ContainsRegex("^a --nodes.graph:.: .*options.symmetrize")));
  EXPECT_THAT(refusal_of([] { (void)read_graph(saved("$MeshFormat\n")); }).second, HasSubstr("kerf_mesh_read"));
  EXPECT_THAT(refusal_of([] { (void)read_mesh(saved("1 1\n1 2 3\n")); }).second, HasSubstr("options.format metis4"));

  std::vector<std::string> warnings;
  FileOptions options;
  options.user = &warnings;
  options.warn = [](const char* text, void* user) { static_cast<std::vector<std::string>*>(user)->emplace_back(text); };
  (void)read_graph(saved("source,target,weight\n1,2,3\n", "g.csv"), options);
  EXPECT_THAT(warnings, ElementsAre("g.csv:1: the column of weights is not used without options.weights"));
  options.progress = [](const char* /*phase*/, double /*fraction*/, void* /*user*/) { return 1; };
  EXPECT_EQ(refusal_of([&] { (void)read_graph("g.csv", options); }).first, KERF_CANCELLED);
}

TEST_F(Files, ACallerSpellsTheOptionsButNothingElse) {
  FileOptions options;
  options.spell = [](std::int32_t term) { return term == KERF_TERM_HEADER ? "[Has header]" : nullptr; };
  EXPECT_EQ(
      refusal_of([&] { (void)read_graph(saved("x --nodes,y\na,b\nb,c\n", "g.csv"), options); }).second,
      "g.csv:1: 'x --nodes,y' could be a header or an edge; [Has header] skips it and options.header = 0 keeps it");
}

TEST_F(Files, TablesTakeTheCallersOwnIds) {
  const Numbers numbers{10, 30, 70};
  kerf_graph_file ids{.struct_size = sizeof ids, .id_numbers = view(numbers)};
  Numbers labels(3);
  saved("id,part\n70,2\n10,1\n", "p.csv");
  ASSERT_EQ(
      kerf_labels_read("p.csv", &ids, KERF_LABELS_MAY_BE_FREE | KERF_LABELS_MAY_LACK_IDS, 3, nullptr, output(labels)),
      KERF_OK);
  EXPECT_THAT(labels, ElementsAre(1, -1, 2));
  EXPECT_EQ(kerf_labels_read("p.csv", &ids, KERF_LABELS_MAY_BE_FREE, 2, nullptr, output(labels)), KERF_BAD_FILE);

  std::vector<double> xyz(9);
  std::int32_t dimensions = 0;
  saved("id,x,y\n30,3,4\n10,1,2\n70,5,6\n", "xy.csv");
  ASSERT_EQ(kerf_coordinates_read("xy.csv", &ids, 3, nullptr, xyz.data(), &dimensions), KERF_OK);
  EXPECT_EQ(dimensions, 2);
  EXPECT_THAT(xyz, ElementsAre(1, 2, 3, 4, 5, 6, 0, 0, 0));

  EXPECT_EQ(kerf_coordinates_read("xy.csv", &ids, 2, nullptr, xyz.data(), &dimensions), KERF_BAD_ARGUMENT);
  const Numbers unsorted{30, 10, 70};
  ids.id_numbers = view(unsorted);
  EXPECT_EQ(kerf_partition_read("p.csv", &ids, 1, output(labels)), KERF_BAD_ARGUMENT);
  EXPECT_STREQ(kerf_message(), "id_numbers must ascend");
  EXPECT_EQ(kerf_targets_read("p.csv", 0, 1, xyz.data()), KERF_BAD_ARGUMENT);
  EXPECT_EQ(kerf_ceilings_read("p.csv", 2, 1, nullptr), KERF_BAD_ARGUMENT);
}

TEST_F(Files, BadArgumentsAndFailedWritesHaveTheirOwnStatuses) {
  kerf_graph_file* file = nullptr;
  EXPECT_EQ(kerf_graph_read("absent", nullptr, &file), KERF_BAD_FILE);
  EXPECT_EQ(kerf_graph_read(nullptr, nullptr, &file), KERF_BAD_ARGUMENT);
  EXPECT_EQ(kerf_graph_read("absent", nullptr, nullptr), KERF_BAD_ARGUMENT);
  FileOptions options;
  options.format = "xml";
  EXPECT_EQ(kerf_graph_read("absent", &options, &file), KERF_BAD_ARGUMENT);
  const Numbers labels{0, 1, 1};
  EXPECT_EQ(kerf_partition_write("absent/p", view(labels), nullptr, nullptr), KERF_IO_ERROR);
  EXPECT_EQ(errno, ENOENT);
  EXPECT_EQ(kerf_partition_write("p", view(labels), read_graph(saved("2 1\n2\n1\n")).get(), nullptr),
            KERF_BAD_ARGUMENT);
  EXPECT_EQ(kerf_partition_write("p", view(Numbers{0, -7}), nullptr, nullptr), KERF_BAD_ARGUMENT);
  EXPECT_THAT(refusal_of([&] { write_mesh("p", MeshView::uniform(1, 1, view(labels))); }),
              testing::Pair(KERF_BAD_ARGUMENT, HasSubstr("element_nodes[1]")));
  EXPECT_FALSE(std::filesystem::exists("p"));
}

TEST_F(Files, ASecondOrderMeshIsJoinedByItsCorners) {
  std::string text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n14\n";
  for (int tag = 11; tag <= 24; ++tag) text += std::to_string(tag) + " 0 0 " + std::to_string(tag) + "\n";
  // The first two share an edge, and the last two a corner.
  text +=
      "$EndNodes\n$Elements\n3\n1 9 0 11 12 13 14 15 16\n2 9 0 12 13 17 15 18 19\n"
      "4 9 0 17 20 21 22 23 24\n$EndElements\n";
  const MeshFile file = read_mesh(saved(text));
  EXPECT_THAT(to_vector<int>(mesh_graph(cpu_context(), *file->corners)->neighbours), ElementsAre(1, 0));
  EXPECT_THAT(to_vector<int>(file->element_tags), ElementsAre(1, 2, 4));
  EXPECT_THAT(to_vector<int>(file->element_types), ElementsAre(9, 9, 9));
  EXPECT_EQ(to_vector<int>(file->node_tags).back(), 24);
  EXPECT_EQ(static_cast<const double*>(file->coordinates.data)[5], 12);

  write_mesh("m.mesh", *file->mesh, view(Numbers{5, 6, 7}));
  EXPECT_EQ(content_of("m.mesh"), "3 1\n5 1 2 3 4 5 6\n6 2 3 7 5 8 9\n7 7 10 11 12 13 14\n");
  EXPECT_THAT(to_vector<int>(read_mesh("m.mesh")->element_weights), ElementsAre(5, 6, 7));
}

}  // namespace
}  // namespace kerf::reference
