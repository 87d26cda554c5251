#include "io/graph_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <map>
#include <random>

#include "core/failure.hpp"
#include "io/fuzz/targets.hpp"
#include "io/graph_cases.hpp"
#include "io/output_file.hpp"

namespace kerf::io {
namespace {

using std::to_string;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using GraphFile = InFolder;

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
  return cells;
}

void expect_reading(const std::string& path, std::map<std::string, std::string> row) {
  SCOPED_TRACE(path);
  const std::string place = path + (row.contains("line") && row["line"] != "-" ? ":" + row["line"] + ": " : ":");
  if (row["verdict"] == "error") {
    EXPECT_THAT(message_of([&] { read_graph(path); }), StartsWith(place));
    return;
  }
  std::vector<std::string> warnings;
  const HostGraph graph = read_graph(path, collecting(warnings));
  EXPECT_EQ(broken_promise(graph), "");
  EXPECT_EQ(to_string(graph.vertices), row["n"]);
  EXPECT_EQ(to_string(graph.edges()), row["m"]);
  if (row.contains("total_edge_weight")) {
    EXPECT_EQ(to_string(total_weight(graph.vertex_weights, graph.vertices)), row["total_vertex_weight"]);
    EXPECT_EQ(to_string(total_edge_weight(graph)), row["total_edge_weight"]);
  }
  if (row["verdict"] == "warn") {
    EXPECT_THAT(warnings, ElementsAre(StartsWith(place)));
  } else {
    EXPECT_THAT(warnings, IsEmpty());
  }
}

// Returns the number of files.
int expect_readings(const std::string& folder) {
  std::ifstream table(folder + "/EXPECTED.tsv");
  std::string line;
  std::getline(table, line);
  const std::vector<std::string> columns = cells_of(line);
  int files = 0;
  for (; std::getline(table, line); ++files) {
    std::map<std::string, std::string> row;
    for (const std::string& cell : cells_of(line)) row.emplace(columns.at(row.size()), cell);
    expect_reading(folder + "/" + row["file"], row);
  }
  return files;
}

TEST(Samples, OwnFilesReadAsExpected) { EXPECT_EQ(expect_readings(kTestFolder + "formats"), 55); }

TEST(Samples, PublishedFilesReadAsExpected) {
  const char* const folder = std::getenv("KERF_PUBLISHED_FORMATS");
  if (folder == nullptr) GTEST_SKIP() << "KERF_PUBLISHED_FORMATS names no folder with an EXPECTED.tsv";
  EXPECT_GT(expect_readings(folder), 0);
}

TEST(Metis, TakesWhatMetisTakesAndWhatEditorsMakeOfIt) {
  expect_edges("g.graph", {
                              {"3 2\n+2\n001 3\n2\n", "1-2 2-3"},
                              {"3 2\r2\r1 3\r2\r", "1-2 2-3"},
                              {"3 2 0 0 later fields\n2 % remark\n1 3 # remark\n2", "1-2 2-3"},
                              {"3 2\n2\n  % a comment\n1 3\n# another\n2\n", "1-2 2-3"},
                              {"3 1\n3\n# an empty row to METIS\n1\n", "1-3"},
                              {"2 1 1\n2 3.0\n1 3.000e+00\n", "1-2:3"},
                              {"2 1 1\n2 0\n1 0\n", "1-2:0"},
                              {"2 1 1\n2 4294967297\n1 4294967297\n", "1-2:4294967297"},
                              {"3 2\n2\n3\n\n", "1-2 2-3", {.symmetrize = true}},
                              {"2 1 1\n2 5\n1 7\n", "1-2:7", {.symmetrize = true}},
                          });
}

TEST(Metis, KeepsSizesAndWeightsApart) {
  const HostGraph graph = parse_graph("2 1 111 2\n9 1 2 2 7\n8 3 4 1 7\n", "g");
  EXPECT_EQ(edges_of(graph), "1-2:7");
  EXPECT_EQ(graph.constraints, 2);
  EXPECT_EQ(graph.vertex_sizes, Integers(Array<std::int32_t>{9, 8}));
  EXPECT_EQ(graph.vertex_weights, Integers(Array<std::int32_t>{1, 2, 3, 4}));
}

TEST(Metis, NamesTheLineTheCauseAndTheCure) {
  expect_errors(
      "g.graph",
      {
          {"3 2\n2\n3\n\n", "g.graph:2: vertex 1 lists 2, but vertex 2 (line 3) does not list 1; options.symmetrize"},
          {"2 1\n4294967298\n1\n", ":2: a neighbour is 4294967298"},
          {"2 1 1\n2\n1 1\n", ":2: the line ends where an edge weight should follow"},
          {"2 1 1\n2 1.2E+11\n1 1.2E+11\n", ":2: an edge weight must be a whole number"},
          {"2 1 0 2\n2\n1\n", ":1: the header gives a number of weights per vertex"},
          {"2 1 112\n2\n1\n", ":1: the format code is 112"},
          {"3 2\n2\n1 3\n", ":3: the file ends after 2 rows"},
          {"2 1\n2\n\x1b[2J\n", ":3: expected a neighbour, but found '\\x1b[2J'"},
          {std::string("\xFF\xFE"
                       "2\0",
                       4),
           "UTF-16"},
      });
  expect_errors("unknown", {{"a,b\n", "options.format chooses"}});
}

// A path whose rows start with their numbers.
std::string numbered_path(int vertices) {
  std::string text = to_string(vertices) + " " + to_string(vertices - 1) + " 100\n1 2\n";
  for (int v = 2; v < vertices; ++v) text += to_string(v) + " " + to_string(v - 1) + " " + to_string(v + 1) + "\n";
  return text + to_string(vertices) + " " + to_string(vertices - 1) + "\n";
}

TEST(Chaco, HasVertexNumbersLongRowsAndDecimalWeights) {
  expect_edges("g.chaco", {
                              {"3 2 100\n1 2\n2 1\n\n2 3\n% remark\n3 2\n", "1-2 2-3"},
                              {"4 2 1\n2 0.5\n1 0.5 4 1.25\n\n2 1.25\n", "1-2:50 2-4:125"},
                              {"3 1 1\n2 0.5\n1 0.5\n", "1-2:5"},
                              {"2 1 1\n2 3\n1 3\n", "1-2:30", {.weight_scale = 10}},
                              {"2 1 1\n2 9007199254740993\n1 9007199254740993\n", "1-2:9007199254740993"},
                          });
  const HostGraph graph = parse_graph("2 1 111\n1 0.5\n1 2 7\n2 2 1 7\n", "g.graph", {.format = Format::kChaco});
  EXPECT_EQ(edges_of(graph), "1-2:7");
  EXPECT_EQ(graph.vertex_weights, Integers(Array<std::int32_t>{5, 20}));
  EXPECT_TRUE(graph.vertex_sizes.empty());
  expect_errors("g.chaco",
                {
                    {"3 2 100\n2 1 3\n1 2\n3 2\n", ":2: expected the vertex number 1, but found 2"},
                    {"2 1 100\n1 2\n5 1\n", ":3: expected the vertex number 2", {.format = Format::kChaco}},
                    {"3 2 101\n1 2 1.5\n2 1 1.5\n2 3 1\n3 2 2\n", ":3: edge 2-3 weighs 1 here but 2 on line 5"},
                    {"2 1 1\n2 -0.5\n1 -0.5\n", ":2: an edge weight cannot be negative"},
                    {"3 1 10\n0.5 2\n1 1\n", ":3: the file ends after 2 rows"},
                });
}

TEST_F(GraphFile, ChacoIsNamedWhereItCouldBeMetis) {
  expect_errors("g.graph", {{numbered_path(10), ":1: each row starts with its own number, as in a Chaco file"},
                            {"2 1 1\n2 0.5\n1 0.5\n", "valid as a Chaco file, which options.format chaco reads"},
                            {"2 1 100\n1\n1 2\n2 1\n", "valid as a Chaco file"}});
  std::vector<std::string> warnings;
  EXPECT_TRUE(parse_graph(numbered_path(10), "g.chaco", collecting(warnings)).vertex_sizes.empty());
  EXPECT_EQ(parse_graph(numbered_path(10), "g", collecting(warnings, {.format = Format::kMetis})).vertex_sizes[9], 10);
  EXPECT_EQ(parse_graph(numbered_path(3), "g.graph", collecting(warnings)).vertex_sizes[2], 3);
  const HostGraph sized = parse_graph("2 1 100\n7 2\n5 1\n", "g.chaco", collecting(warnings));
  EXPECT_EQ(sized.vertex_sizes[0], 7);
  write_graph(sized, "g.chaco", {.hooks = collecting(warnings).hooks});
  EXPECT_EQ(content_of("g.chaco"), "2 1\n2\n1\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Chaco"), HasSubstr("Chaco"), HasSubstr("Chaco"), HasSubstr("sizes")));
}

TEST(Limits, AHeaderIsNotTrustedForAnAllocation) {
  const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
  expect_errors("g", {
                         {"2147000001 0\n", ":1: the header announces 2147000001 vertices; the limit is 2147000000"},
                         {"2147000000 0\n\n", ":1: the header announces 2147000000 vertices, more than a file of"},
                         {"2 9000000000000000000\n2\n1\n", ":1: the header announces 9000000000000000000 edges"},
                         {"1 0 10 65\n1\n", "65 weights per vertex; the limit is 64"},
                         {"2 0 10\n1152921504606846975\n1\n", "the vertex weights add up to more than the limit"},
                         {"2 1 1\n2 9223372036854775807\n1 9223372036854775807\n", "add up to more than the limit"},
                         {banner + "2000000000 2000000000 1\n1 2\n", ":2: the header announces 2000000000 rows"},
                         {banner + "3 3 1000000000000\n1 2\n", ":2: the header announces 1000000000000 entries"},
                     });
  EXPECT_THAT(message_of([] { read_graph("/dev/zero"); }), HasSubstr("a zero byte"));
}

TEST(MatrixMarket, TakesEveryFieldAndSymmetry) {
  const auto matrix = [](const std::string& kind, const std::string& entries) {
    return "%%MatrixMarket matrix coordinate " + kind + "\n% remark\n3 3 2\n" + entries;
  };
  const ReadOptions weights{.weights = true};
  expect_edges(
      "named otherwise.txt",
      {
          {matrix("real skew-symmetric", "2 1 -1.5\n3 2 nan\n"), "1-2 2-3"},
          {matrix("complex hermitian", "2 1 3 -4\n3 3 9 0\n"), "1-2:5", weights},
          {matrix("integer general", "2 1 -3\n1 2 2\n"), "1-2:3", weights},
          {matrix("integer general", "2 1 3\n2 1 2\n"), "1-2:5", weights},
          {matrix("integer general", "2 1 3\n2 1 -5\n"), "1-2:2", weights},
          {matrix("complex general", "2 1 4 1\n2 1 -1 3\n"), "1-2:5", weights},
          {matrix("real general", "2 1 0.25\n2 1 0.75\n"), "1-2:1", weights},
          {matrix("pattern general", "2 1\n2 1\n"), "1-2:2", weights},
          {"%%MatrixMarket matrix coordinate real general\n2 2 3\n2 1 0.1\n2 1 0.2\n2 1 -0.3\n", "1-2:0", weights},
          {matrix("real general", "2 1 -1e-400\n3 2 4\n"), "1-2:0 2-3:4", weights},
          {matrix("real general", "2 1 0.1-999\n3 2 1D-99999\n"), "1-2:0 2-3:0", weights},
          {matrix("real symmetric", "2 1 0.25\n3 2 1.5D0\n"), "1-2:25 2-3:150", weights},
          {matrix("real symmetric", "2 1 1e-30\n3 2 3.14159265\n"), "1-2:1 2-3:3142", weights},
          {matrix("real symmetric", "2 1 0.26\n3 2 0\n"), "1-2:3 2-3:0", {.weight_scale = 10}},
      });
  expect_errors("m.mtx",
                {
                    {matrix("real general", "2 1 1\n"), ":4: the file ends after 1 entries"},
                    {matrix("real general", "2 1 1\n3 2\n"), ":5: the line ends where a value should follow"},
                    {matrix("pattern general", "2 1\n3 2\n3 1\n"), ":6: more entries follow"},
                    {matrix("pattern general", "2 1\n0 2\n"), ":5: a row number is 0"},
                    {matrix("real general", "2 1 1\n3 2 inf\n"), ":5: expected a finite value", weights},
                    {matrix("real general", "2 1 1\n3 2 1e400\n"), ":5: expected a finite value", weights},
                    {matrix("real general", "2 1 1e308\n2 1 1e308\n"), ":5: the value, with any repeats,", weights},
                    {matrix("real general", "2 1 1\n3 2 1e9\n"), "past 2^53", {.weight_scale = 1e9}},
                    {"%%MatrixMarket matrix array real general\n1 1\n1\n", ":1: expected 'coordinate'"},
                });
}

TEST(EdgeList, TakesTheWaysInWhichProgramsSaveThem) {
  const ReadOptions weights{.weights = true};
  expect_edges("e.txt",
               {
                   {"5\t-7\n5 9000000000000000000\n", "-7-5 5-9000000000000000000"},
                   {"1.0,2.0\n2.0,3.0\n", "1-2 2-3"},
                   {"\xEF\xBB\xBFsep=;\r\nFrom;To\r\n1;2\r\n;\r\n2;3\r\n", "1-2 2-3"},
                   {"My network,\n\nsource,target\n1,2\n2,3\n", "1-2 2-3"},
                   {",u,v\n0,1,2\n1,2,3\n", "1-2 2-3"},
                   {"weight,Target,Source\n4,1,2\n5,2,3\n", "1-2:4 2-3:5", weights},
                   {"when,a,b,n\n9,1,2,4\n9,2,3,5\n", "1-2:4 2-3:5", {.columns = {"a", "3", "N"}}},
                   {"source,target\n\"Lee, A\",\"say \"\"B\"\"\"\nC, \"Lee, A\"\n", "C-Lee, A Lee, A-say \"B\""},
                   {"source,target\n\" lead\",\"lead\"\n\"lead \", lead \n", " lead-lead lead-lead "},
                   {"source,target\n'=a,b\n", "'=a-b"},
                   {"source,target\n\"'=a\",\"=a\"\n", "'=a-=a"},
                   {"1 2 1e-400\n", "1-2:0", weights},
                   {"ann bob\nbob cy\n", "ann-bob bob-cy"},
                   {"007 010\n010 011\n", "007-010 010-011"},
                   {"10 9\n9 8\n", "10-9 8-9", {.text_ids = true}},
                   {"1 2 {'weight': 4}\n2 3 {'color': 'red', 'weight': 5}\n", "1-2:4 2-3:5", weights},
                   {"1;2;0,5\n2;3;1,25\n", "1-2:50 2-3:125", weights},
                   {"1,2,\"1,250.5\"\n2,3,\"1,000,000.0\"\n", "1-2:12505 2-3:10000000", weights},
                   {"1;2;1.250,5\n2;3;2\u00A0000\n3;4;3\u202F000,5\n", "1-2:12505 2-3:20000 3-4:30005", weights},
                   {"99999,1e+05\n100001,1e+05\n", "99999-100000 100000-100001"},
                   {"1 2 3\n1 2 4\n2 1 5\n", "1-2:7", weights},
                   {"% bip unweighted\n1 1\n2 1\n", "1-3 2-3"},
                   {"x y\na b\nb c\n", "a-b b-c", {.header = true}},
                   {"x y\na b\n", "a-b x-y", {.header = false}},
               });
}

TEST(EdgeList, RefusesWhatIsAmbiguous) {
  const ReadOptions weights{.weights = true};
  expect_errors(
      "e.csv",
      {
          {"x,y\na,b\nb,c\n", ":1: 'x,y' could be a header or an edge; options.header"},
          {"3 4\n0 1\n1 2\n2 0\n1 0\n", ":1: '3 4' could be a header or an edge"},
          {"1,2\n2,3\n3,4\n4,NA\n", ":4: the id 'NA' is not a whole number, unlike most ids; options.text_ids"},
          {"#DIV/0!,2\n2,3\n3,4\n4,5\n", ":1: the id '#DIV/0!' is a spreadsheet's error"},
          {"a,b\nb,a\n#N/A,a\n", ":3: the id '#N/A' is a spreadsheet's error"},
          {"1 2 3\n2 3 #VALUE!\n", ":2: expected an edge weight in column 3, but found '#VALUE!'", weights},
          {"#REF!,#REF!\n1,2\n", ":1: the id '#REF!' is a spreadsheet's error"},
          {"1;2;1,25.5\n", ":1: expected an edge weight", weights},
          {"1,2\n02,3\n", ":2: the id '02' is another id's number"},
          {"1,2\n\" 2\",3\n", ":2: the id ' 2' is another id's number"},
          {"1 2\n2 3 4 5\n", ":2: this row has 4 columns, but the first has 2; options.columns"},
          {"1,2\n3,\n", ":2: an edge needs two ids"},
          {"a,b\nb,a\n\"c,a\n", ":3: a quote is not closed"},
          {"a b\nb a\n#c a\n", ":3: this line could be a comment or an edge"},
          {"1;2;1,000\n2;3;2,500\n", ":1: a comma in a number could mark decimals or thousands", weights},
          {"1 2 -1\n", ":1: an edge weight cannot be negative", weights},
          {"1 2\n", ":1: options.weights needs a value in column 3", weights},
          {"a,b\n1,2\n", ":1: options.columns asks for 'c'", {.columns = {"a", "c"}}},
          {"source,target\n", "the file holds no edges"},
      });
}

// Large enough for many chunks, with ids that take each way of numbering.
std::string random_edges(const std::string& prefix, std::int64_t stride) {
  std::minstd_rand random(1);
  const auto id = [&] { return prefix + to_string(random() % 9000 * stride); };
  std::string text = "source,target,weight\n";
  for (int i = 0; i < 30000; ++i) text.append(id() + ",").append(id() + ",").append(to_string(random() % 9) + "\n");
  return text;
}

TEST_F(GraphFile, SurvivesEveryFormatOnAnyNumberOfThreads) {
  for (const std::string& text : {random_edges("", 1), random_edges("", 1000003), random_edges("v", 1)}) {
    HostGraph graph = read_graph(saved(text, "in.csv"), {.weights = true, .hooks = {.threads = 1}});
    ASSERT_EQ(broken_promise(graph), "");
    const auto returns = [&](const std::string& name) {
      write_graph(graph, name);
      return read_graph(name, {.weights = true, .hooks = {.threads = 3}}) == graph;
    };
    for (const char* name : {"g.edges", "g.CSV", "g.kerf", "g.kerf.gz"}) EXPECT_TRUE(returns(name)) << name;
    graph.ids = {};
    for (const char* name : {"g.graph", "g.mtx", "g.graph.gz"}) EXPECT_TRUE(returns(name)) << name;
  }
}

TEST_F(GraphFile, IdsStayTextInASpreadsheetAndComeBackExactly) {
  HostGraph graph = parse_graph(numbered_path(10), "g.chaco");
  graph.ids = {.names = {"\t=1", " ", " lead", "''-1", "'=1", "'a", "+1", "=1", "@a,\"b\"", "lead"}};
  for (const char* name : {"g.csv", "g.edges"}) {
    write_graph(graph, name);
    EXPECT_EQ(read_graph(name), graph) << content_of(name);
    for (const char* formula : {"\"=", "\"+", "\"@", "\"\t="})
      EXPECT_THAT(content_of(name), testing::Not(HasSubstr(formula)));
  }
  std::vector<std::string> warnings;
  write_graph(parse_graph("1.0 2\n", "g.txt", {.text_ids = true}), "g.csv", {.hooks = collecting(warnings).hooks});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("options.text_ids reads them back")));
}

TEST_F(GraphFile, ReportsTheFirstFaultOnAnyNumberOfThreads) {
  constexpr int kRows = 200000;
  std::string text = to_string(kRows) + " 0\n";
  for (int row = 1; row <= kRows; ++row) text += row % 50000 == 0 ? "x\n" : "    \n";
  for (const int threads : {1, 4}) {
    EXPECT_THAT(message_of([&] { parse_graph(text, "g.graph", {.hooks = {.threads = threads}}); }),
                StartsWith("g.graph:50001: "));
  }
}

TEST_F(GraphFile, WarnsOfWhatAFormatCannotHold) {
  std::vector<std::string> warnings;
  const WriteOptions options{.hooks = collecting(warnings).hooks};
  write_graph(parse_graph("3 1 10\n5 2\n6 1\n7\n", "g"), "g.edges", options);
  write_graph(parse_graph("10 30\n", "g.txt"), "g.graph", options);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("vertex weights"), HasSubstr("isolated vertex"), HasSubstr("the ids")));
  EXPECT_EQ(content_of("g.edges"), "1\t2\n3\t3\n");
  EXPECT_EQ(content_of("g.graph"), "2 1\n2\n1\n");
  EXPECT_THAT(message_of([] { write_graph(parse_graph("1 0\n\n", "g"), "g.png"); }), HasSubstr("names no format"));
}

TEST_F(GraphFile, ReadsGzipFromStandardInput) {
  write_file("g.gz", "1 2\n2 3\n");
  const int before = dup(STDIN_FILENO);
  const int file = open("g.gz", O_RDONLY);
  dup2(file, STDIN_FILENO);
  EXPECT_EQ(edges_of(read_graph("-", {.format = Format::kEdgeList})), "1-2 2-3");
  dup2(before, STDIN_FILENO);
  close(before);
  close(file);
}

TEST_F(GraphFile, RefusesWhatIsMissingOrDamaged) {
  write_file("g.gz", "2 1\n2\n1\n");
  std::string packed = content_of("g.gz");
  EXPECT_THAT(message_of([&] { read_graph(saved(packed.substr(0, packed.size() - 3))); }), HasSubstr("cut short"));
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(message_of([&] { read_graph(saved(packed)); }), HasSubstr("damaged"));
  EXPECT_EQ(message_of([] { read_graph("absent"); }), "absent: no such file");
  EXPECT_THAT(message_of([] { read_graph("."); }), HasSubstr("a folder"));
}

TEST_F(GraphFile, ProgressRisesAndCanCancel) {
  saved(random_edges("", 1), "in.csv");
  std::vector<double> seen;
  const auto watch = [&](double fraction) {
    seen.push_back(fraction);
    return true;
  };
  read_graph("in.csv", {.hooks = {.progress = watch}});
  EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end()));
  EXPECT_EQ(seen.back(), 1);
  EXPECT_THROW(read_graph("in.csv", {.hooks = {.progress = [](double fraction) { return fraction < 0.5; }}}), Failure);
}

// The stored file is the promise: every later release must read it, and version 1 must be written so.
TEST_F(GraphFile, BinaryVersion1StaysAsItIs) {
  const std::string stored = content_of(kTestFolder + "fuzz/corpus/binary/weights.kerf");
  const HostGraph graph = read_graph(kTestFolder + "formats/ok_fmt111.graph");
  EXPECT_TRUE(parse_graph(stored, "any name") == graph);
  write_graph(graph, "g.kerf");
  EXPECT_EQ(content_of("g.kerf"), stored);
}

TEST(Binary, NoticesEveryFlippedBitAndEveryTruncation) {
  const std::string stored = content_of(kTestFolder + "fuzz/corpus/binary/names.kerf");
  ASSERT_NO_THROW(parse_graph(stored, "g.kerf"));
  for (std::size_t i = 0; i < stored.size(); ++i) {
    EXPECT_THROW(parse_graph(stored.substr(0, i), "g.kerf"), InputError) << i;
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = stored;
      damaged[i] = static_cast<char>(damaged[i] ^ (1 << bit));
      EXPECT_THROW(parse_graph(damaged, "g.kerf"), InputError) << i;
    }
  }
  std::string later = stored;
  later[8] = 3;
  expect_errors("g.kerf", {{later, "has version 3; this release reads up to version 2"}});
}

// Each file as it is, and with seeded changes.
TEST(FuzzCorpus, BreaksNoPromise) {
  constexpr int kMutants = 100;
  for (const auto& folder : std::filesystem::directory_iterator(kTestFolder + "fuzz/corpus")) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const std::string seed = content_of(file.path());
      std::minstd_rand random(1);
      std::string bytes = seed;
      for (int i = 0; i <= kMutants; ++i) {
        ASSERT_EQ(run_fuzz_target(folder.path().filename(), bytes), "") << file << ":\n" << bytes;
        bytes = seed;
        const std::string donated = seed.substr(random() % seed.size(), random() % 3);
        bytes.replace(random() % seed.size(), donated.size() + i % 2, donated);
      }
    }
  }
}

}  // namespace
}  // namespace kerf::io
