#include "io/vertex_files.hpp"

#include "io/mesh_file.hpp"
#include "io/support.hpp"

namespace kerf::io {
namespace {

using testing::DoubleEq;
using testing::HasSubstr;
using testing::Pointwise;
using Parts = std::vector<Part>;
using Reals = std::vector<double>;

class VertexFiles : public InFolder {
 protected:
  // Pairs of a file's text and a part of its error.
  static void expect_errors(const std::function<void(const std::string& path)>& read,
                            std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& one : cases) {
      EXPECT_THAT(message_of([&] { read(saved(one.first)); }), HasSubstr(one.second)) << one.first;
    }
  }
};

TEST_F(VertexFiles, PartitionsReadAsOtherToolsWriteThem) {
  for (const char* text : {
           "1\n0\n2\n",
           "\uFEFF1\r\n0\r\n2\r\n\r\n",
           "% comment\n 1\n0.0\n2.000000000000000000e+00",
           "part\n1\n0\n2\n",
           "id,part\n3,2\n1,1\n2,0\n",
           "part;name;id\n2;c;3\n1;a;1\n0;b;2\n",
           "Run of 3 May,\nby A. Lee,\n,\nid,part\n3,2E+00\n1,1\n2,0E+00\n",
           ",0\n0,1\n1,0\n2,2\n",
           "3\n1\t1\n2\t0\n3\t2\n",
       }) {
    EXPECT_EQ(read_partition(saved(text), 3, {}), (Parts{1, 0, 2})) << text;
  }
}

TEST_F(VertexFiles, FixedAndStartingPartsMayLeaveVerticesOut) {
  EXPECT_EQ(read_partition(saved("1\n-1\n0\n"), 3, {}, {.allow_free = true, .allow_gaps = true}), (Parts{1, -1, 0}));
  EXPECT_EQ(
      read_partition(saved("id,part\n30,1\n"), 3, {.numbers = {10, 20, 30}}, {.allow_free = true, .allow_gaps = true}),
      (Parts{-1, -1, 1}));
  const PartitionRules as_start{.allow_free = true};
  EXPECT_EQ(read_partition(saved("1\n0\n-1\n"), 3, {}, as_start), (Parts{1, 0, -1}));
  expect_errors([&](const std::string& path) { read_partition(path, 3, {}, as_start); },
                {{"1\n0\n", "file:2: the file ends after 2 rows"},
                 {"id,part\n1,1\n2,0\n", "vertex '3' has none"},
                 {"1\n\n0\n", "the file ends after 2 rows"},
                 {"1\n-2\n", "file:2: the part is -2"},
                 {"1\n#N/A\n0\n", "file:2: expected a part"},
                 {"#N/A\n0\n0\n", "the file ends after 2 rows"},
                 {"1,NA\n2,0\n", "file:1: expected a part"},
                 {"id,part", "file:1: the file holds no parts"}});
}

TEST_F(VertexFiles, BadPartitionsNameTheirLine) {
  expect_errors([](const std::string& path) { read_partition(path, 3, {}, {.parts = 2}); },
                {
                    {"0\n1\n", "file:2: the file ends after 2 rows, but the graph has 3 vertices"},
                    {"0\n1\n0\n1\n", "file:4: more rows follow"},
                    {"0\n2\n0\n", "file:2: the part is 2, but there are 2 parts"},
                    {"0\n-1\n0\n", "file:2: the part is -1"},
                    {"0\n0.5\n0\n", "file:2: expected a part"},
                    {"id,part\n1,0\n4,0\n", "file:3: the graph has no vertex '4'"},
                    {"id,part\n1,0\n1,1\n", "file:3: vertex '1' already has a row, on line 2"},
                });
}

TEST_F(VertexFiles, IdsStayTextInASpreadsheetAndComeBack) {
  const VertexIds ids{.names = {" a,\"b\"", "'=1", "=1+1", "a,\"b\""}};
  const Parts labels{3, 2, 0, 1};
  OutputFile file("p.csv");
  write_partition(file, labels, partition_format_of_path("p.csv"), ids);
  file.commit();
  EXPECT_EQ(content_of("p.csv"), "id,part\n\" a,\"\"b\"\"\",3\n\"''=1\",2\n\"'=1+1\",0\n\"a,\"\"b\"\"\",1\n");
  EXPECT_EQ(read_partition("p.csv", 4, ids), labels);
}

TEST_F(VertexFiles, TargetsFollowMetis) {
  const auto read = [](const char* text, int constraints = 1) { return read_targets(saved(text), 3, constraints); };
  EXPECT_THAT(read("0 = 0.5\n"), Pointwise(DoubleEq(), Reals{0.5, 0.25, 0.25}));
  EXPECT_EQ(read("0-2=.2\r\n\n% a later line wins\n1\t=\t0\n"), (Reals{0.2, 0, 0.2}));
  EXPECT_THAT(read("0-1:0 = 0.25\n2:1-1 = 0.8\n", 2), Pointwise(DoubleEq(), Reals{0.25, 0.1, 0.25, 0.1, 0.5, 0.8}));
  for (const char* text : {"0.5 1 2\n", "0.5\n1\n2\n", "0,5\n1\n2\n"})
    EXPECT_EQ(read(text), (Reals{0.5, 1, 2})) << text;
  expect_errors([](const std::string& path) { read_targets(path, 3, 1); },
                {
                    {"0 = 0.5\n3 = 0.1\n", "file:2: there is no part 3"},
                    {"0:1 = 0.5\n", "file:1: there is no constraint 1"},
                    {"2-1 = 0.5\n", "file:1: expected a part or an ascending range"},
                    {"0 = -0.5\n", "file:1: expected a share"},
                    {"0-1 = 0.5\n", "leaves nothing for the parts that no line names"},
                    {"0-2 = 0\n", "all shares are 0"},
                    {"1 2\n", "file:1: the file ends after 2 shares"},
                });
}

TEST_F(VertexFiles, CeilingsAreByPartOrByPartAndConstraint) {
  EXPECT_EQ(read_ceilings(saved("7\n-1 9\n"), 2, 2), (std::vector<Sum>{7, 7, -1, 9}));
  expect_errors([](const std::string& path) { read_ceilings(path, 2, 1); },
                {{"7\n", "file:1: the file ends after 1 rows"},
                 {"7\n8\n9\n", "file:3: more rows"},
                 {"7\n8.5\n", "file:2: expected a ceiling"},
                 {"7 8\n7 8\n", "file:1: this row has 2 columns"}});
}

TEST_F(VertexFiles, CoordinatesReadAsOtherToolsWriteThem) {
  for (const char* text : {
           "0.5 1\n-2 3\n4 5e0\n",
           "x,y\n0.5,1\n-2,3\n4,5\n",
           "0,5;1\n-2;3\n4;5\n",
           "1 0.5 1\n2 -2 3\n3 4 5\n",
           "Sites\n\nx,y\n0.5,1\n-2,3\n4,5\n",
           "lat,id,lon\n5,3,4\n1,1,0.5\n3,2,-2\n",
           "%%MatrixMarket matrix array real general\n3 2\n0.5\n-2\n4\n1\n3\n5\n",
       }) {
    const Coordinates read = read_coordinates(saved(text), 3, {});
    EXPECT_EQ(read.dimensions, 2) << text;
    EXPECT_EQ(read.values, (Reals{0.5, 1, -2, 3, 4, 5})) << text;
  }
  EXPECT_EQ(read_coordinates(saved("0 0 1\n0 2 0\n3 0 0\n"), 3, {}).dimensions, 3);
  expect_errors([](const std::string& path) { read_coordinates(path, 2, {}); },
                {{"0 1\n", "file:1: the file ends after 1 rows"},
                 {"0 1\n2 nan\n", "file:2: expected a coordinate in column 2"},
                 {"0 1\n2 3 4\n", "file:2: this row has 3 columns"}});
}

TEST_F(VertexFiles, MeshesMayMixElementsAndWeighThem) {
  const HostMesh mesh = read_mesh(saved("% a triangle and a quadrilateral\r\n2 1\r\n5 1 2 3\r\n0 2 3 4 7\r\n\r\n"));
  EXPECT_EQ(mesh.elements, 2);
  EXPECT_EQ(mesh.nodes, 7);
  EXPECT_EQ(mesh.offsets, Integers(Array<std::int32_t>{0, 3, 7}));
  EXPECT_EQ(mesh.element_nodes, (Array<Vertex>{0, 1, 2, 1, 2, 3, 6}));
  EXPECT_EQ(mesh.element_weights, Integers(Array<std::int32_t>{5, 0}));
  expect_errors([](const std::string& path) { read_mesh(path); },
                {
                    {"2\n1 2 3\n", "file:2: the file ends after 1 rows"},
                    {"2\n\n1 2 3\n", "file:2: element 1 has no nodes"},
                    {"1\n0 1 2\n", "file:2: a node is 0"},
                    {"1\n1 2 2000000000\n", "file:2: a node is 2000000000"},
                    {"2000000000\n1 2 3\n", "file:1: the header announces 2000000000 elements"},
                });
}

TEST_F(VertexFiles, AMetis4MeshIsReadOrNamed) {
  const auto nodes_of = [](const char* text, std::optional<MeshFormat> format) {
    return read_mesh(saved(text), {}, format).element_nodes;
  };
  EXPECT_EQ(nodes_of("1 4\n1 2 3 4\n", {}), (Array<Vertex>{0, 1, 2, 3}));
  EXPECT_EQ(nodes_of("1 1\n1 2 3\n", MeshFormat::kMetis4), (Array<Vertex>{0, 1, 2}));
  EXPECT_EQ(nodes_of("1 1\n1 2 3\n", MeshFormat::kMetis), (Array<Vertex>{1, 2}));
  EXPECT_EQ(nodes_of("1 1\n0 2 3\n", {}), (Array<Vertex>{1, 2}));
  expect_errors([&](const std::string& path) { read_mesh(path); },
                {{"1 1\n1 2 3\n", "file:1: this could be a METIS 4 mesh of triangles"},
                 {"% remark\n1 2\n1 2 3 4\n\n", "file:2: this could be a METIS 4 mesh of tetrahedra"},
                 {"1 3\n1 2 3 4 5 6 7 8\n", "of hexahedra, or a METIS 5 mesh whose elements have 5 nodes after 3"}});
  expect_errors(
      [&](const std::string& path) { read_mesh(path, {}, MeshFormat::kMetis4); },
      {{"1\n1 2 3\n", "file:1: a METIS 4 header has"}, {"2 1\n1 2 3\n1 2\n", "file:3: element 2 has 2 nodes"}});
}

}  // namespace
}  // namespace kerf::io
