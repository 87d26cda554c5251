// Gmsh's .msh, versions 2 and 4.1, as text or in binary.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/limits.hpp"
#include "io/cell_types.hpp"
#include "io/gmsh_cells.hpp"
#include "io/gmsh_source.hpp"
#include "io/parsers.hpp"

namespace kerf::io {
namespace {

template <class Source>
class GmshReader {
 public:
  GmshReader(Source& source, bool has_blocks, Workers& workers)
      : source_(source), has_blocks_(has_blocks), workers_(workers) {}

  HostMesh read() {
    for (std::string_view line = source_.line(); !line.empty(); line = source_.line()) {
      if (line == "$Nodes" || line == "$ParametricNodes") {
        read_nodes(line);
      } else if (line == "$Elements") {
        read_elements(line);
      } else if (line == "$Periodic") {
        read_periodic();
      } else {
        // Gmsh passes over any text between sections.
        if (line[0] == '$' && !line.starts_with("$End")) skip_section(line);
        continue;
      }
      if (const std::string_view end = source_.line(); end != end_of(line)) {
        source_.fail(end.data(), join("expected ", end_of(line), " after all that the section announces, but found ",
                                      end.empty() ? "the end of the file" : shown(end)));
      }
    }
    gather_cells(std::move(batches_), !has_blocks_, source_.name(), workers_, mesh_);
    mesh_.coordinates.dimensions = 3;
    number_periodic_nodes();
    return std::move(mesh_);
  }

 private:
  static std::string end_of(std::string_view section) { return join("$End", section.substr(1)); }

  void skip_section(std::string_view section) {
    const std::size_t end = source_.rest().find(end_of(section));
    if (end == std::string_view::npos)
      source_.fail(section.data(), join("the section ", shown(section), " has no end"));
    source_.move_to(source_.at() + end);
    source_.line();
  }

  // No count is trusted for an allocation unless the file can hold that many.
  Index checked_count(const char* at, Index count, const char* what) const {
    if (count > kMaxVertices) source_.fail(at, join(count, " ", what, " are announced; the limit is ", kMaxVertices));
    if (count > source_.bytes_left() / 4) {
      source_.fail(at, join(count, " ", what, " are announced, more than the rest of the file can hold"));
    }
    return count;
  }

  // Version 2 has it as text even in a binary file.
  Index count_line(const char* what) {
    const std::string_view line = source_.line();
    const auto count = parse_whole(line);
    if (!count || *count < 0)
      source_.fail(line.data(), join("expected the number of ", what, ", but found ", shown(line)));
    return checked_count(line.data(), *count, what);
  }

  // body(dimension, kind, count) reads a block. Its kind is the elements' type, or whether nodes have parameters.
  template <class Body>
  void each_block(const char* what, const Body& body) {
    typename Source::Cursor header = source_.record("the number of blocks");
    const char* const at = header.at();
    const Index blocks = header.size("the number of blocks");
    const Index total = checked_count(at, header.size("the section's count"), what);
    header.size("the smallest tag");
    header.size("the largest tag");
    source_.finish(header);
    Index left = total;
    for (Index b = 0; b < blocks; ++b) {
      typename Source::Cursor block = source_.record("a block");
      block_ = block.at();
      const Index dimension = block.integer("the block's dimension");
      block.skip_integer("the block's entity");
      const Index kind = block.integer("the block's type");
      const Index count = block.size("the block's count");
      source_.finish(block);
      if (dimension > 3) source_.fail(block_, join("the block's dimension is ", dimension, ", but must be 0 to 3"));
      if (count > left) source_.fail(block_, join("the blocks hold more than the ", total, " ", what, " announced"));
      left -= count;
      body(dimension, kind, count);
    }
    if (left > 0) source_.fail(at, join(total, " ", what, " are announced, but the blocks hold ", total - left));
  }

  // Returns the place of the first.
  Index add_nodes(Index count) {
    const Index first = std::ssize(node_tags_);
    node_tags_.resize(first + count);
    mesh_.coordinates.values.resize(3 * (first + count));
    return first;
  }

  void read_position(auto& cursor, Index node) {
    for (Index axis = 0; axis < 3; ++axis) {
      const double value = mesh_.coordinates.values[3 * node + axis] = cursor.real("a coordinate");
      if (!std::isfinite(value)) source_.fail(cursor.at(), "a coordinate is not a finite number");
    }
  }

  static void skip_parameters(auto& cursor, Index count) {
    for (Index i = 0; i < count; ++i) cursor.real("a parametric coordinate");
  }

  void read_nodes(std::string_view section) {
    if (nodes_section_ != nullptr) {
      source_.fail(section.data(), "a second section of nodes; 'gmsh FILE -save -o mesh.msh' joins them");
    }
    nodes_section_ = section.data();
    const auto unbatched = [](Index /*batches*/) {};
    if (has_blocks_) {
      each_block("nodes", [&](Index dimension, Index has_parameters, Index count) {
        const Index first = add_nodes(count);
        source_.records(count, "node tags", unbatched,
                        [&](auto& cursor, Index, Index i) { node_tags_[first + i] = cursor.size("a node's tag"); });
        source_.records(count, "positions", unbatched, [&](auto& cursor, Index, Index i) {
          read_position(cursor, first + i);
          skip_parameters(cursor, has_parameters != 0 ? dimension : 0);
        });
      });
    } else {
      const Index count = count_line("nodes");
      add_nodes(count);
      source_.records(count, "nodes", unbatched, [&](auto& cursor, Index, Index i) {
        node_tags_[i] = cursor.size("a node's tag");
        read_position(cursor, i);
        if (section == "$Nodes") return;
        const Index dimension = cursor.integer("the node's dimension");
        cursor.skip_integer("the node's entity");
        skip_parameters(cursor, dimension < 3 ? dimension : 0);
      });
    }
    number_nodes();
  }

  void sort_nodes() {
    std::vector<std::pair<std::int64_t, Index>> order;
    order.reserve(node_tags_.size());
    for (const std::int64_t tag : node_tags_) order.emplace_back(tag, order.size());
    std::sort(order.begin(), order.end());
    const std::vector<double> listed = mesh_.coordinates.values;
    for (std::size_t node = 0; node < order.size(); ++node) {
      node_tags_[node] = order[node].first;
      std::copy_n(&listed[3 * order[node].second], 3, &mesh_.coordinates.values[3 * node]);
    }
  }

  void number_nodes() {
    if (node_tags_.empty()) return;
    if (!std::is_sorted(node_tags_.begin(), node_tags_.end())) sort_nodes();
    if (const auto twice = std::adjacent_find(node_tags_.begin(), node_tags_.end()); twice != node_tags_.end()) {
      source_.fail(nodes_section_, join("this section has two nodes with the tag ", *twice));
    }
    mesh_.nodes = static_cast<Vertex>(node_tags_.size());
    mesh_.node_ids = VertexIds::of_numbers(std::move(node_tags_));
    const std::vector<std::int64_t>& tags = mesh_.node_ids.numbers;
    if (tags.empty() || tags.back() >= 8 * Index{mesh_.nodes}) return;
    node_of_tag_.assign(tags.back() + 1, kNone);
    for (Vertex node = 0; node < mesh_.nodes; ++node) node_of_tag_[tags[node]] = node;
  }

  [[nodiscard]] Vertex node_of(Index tag) const {
    return tag < std::ssize(node_of_tag_) ? node_of_tag_[tag] : mesh_.node_ids.find(tag, mesh_.nodes).value_or(kNone);
  }

  const CellType& known_type(const char* at, Index number) const {
    const CellType& type = cell_type(number);
    if (type.nodes == 0) {
      source_.fail(at, join("the element type ", number,
                            " is no point, line, triangle, quadrangle, tetrahedron, hexahedron, prism or pyramid"));
    }
    return type;
  }

  void read_element(auto& cursor, Index tag, Index type_number, const CellType& type, CellBatch& batch) const {
    const bool is_kept = type.dimension > 0;
    for (int i = 0; i < type.nodes; ++i) {
      const Index node_tag = cursor.size("a node of the element");
      const Vertex node = node_of(node_tag);
      if (node == kNone)
        source_.fail(cursor.at(), join("element ", tag, " has the node ", node_tag, ", which $Nodes lacks"));
      if (is_kept) batch.nodes.push_back(node);
    }
    if (!is_kept) return;
    batch.types.push_back(static_cast<std::uint8_t>(type_number));
    batch.tags.push_back(tag);
  }

  // body(cursor, batch) reads one.
  template <class Body>
  void each_element(Index count, const Body& body) {
    const Index first = std::ssize(batches_);
    source_.records(
        count, "elements", [&](Index batches) { batches_.resize(first + batches); },
        [&](auto& cursor, Index batch, Index /*index*/) { body(cursor, batches_[first + batch]); });
  }

  void read_elements(std::string_view section) {
    if (nodes_section_ == nullptr) source_.fail(section.data(), "no $Nodes section comes before the elements");
    if (!has_blocks_) return read_labelled_elements();
    each_block("elements", [&](Index /*dimension*/, Index number, Index count) {
      const CellType& type = known_type(block_, number);
      each_element(count, [&](auto& cursor, CellBatch& batch) {
        read_element(cursor, cursor.size("an element's tag"), number, type, batch);
      });
    });
  }

  // Version 2 gives the type and the number of labels in each line of text, and in binary before a run of elements.
  void read_labelled_elements() {
    struct Run {
      Index type = 0;
      Index left = 0;
      Index labels = 0;
    } shared;
    each_element(count_line("elements"), [&](auto& cursor, CellBatch& batch) {
      Run own;
      Run& run = Source::kBinary ? shared : own;
      while (Source::kBinary && run.left == 0) {
        run = {cursor.integer("an element type"), cursor.integer("the number of elements of that type"),
               cursor.integer("the number of their tags")};
      }
      const Index tag = cursor.size("an element's tag");
      if (!Source::kBinary) run = {cursor.integer("the element's type"), 1, cursor.integer("the number of its tags")};
      --run.left;
      const CellType& type = known_type(cursor.at(), run.type);
      for (Index i = 0; i < run.labels; ++i) cursor.skip_integer("one of the element's tags");
      read_element(cursor, tag, run.type, type, batch);
    });
  }

  Index count_record(const char* what) {
    typename Source::Cursor cursor = source_.record(what);
    const Index count = cursor.size(what);
    source_.finish(cursor);
    return count;
  }

  // Each link has two entities, a transformation, and pairs of tags. Version 2 has them as text even in a binary file.
  void read_periodic() {
    if (!has_blocks_) return read_periodic_lines();
    for (Index links = count_record("the number of periodic links"); links > 0; --links) {
      typename Source::Cursor entities = source_.record("a periodic link");
      for (int i = 0; i < 3; ++i) entities.skip_integer("an entity of the link");
      source_.finish(entities);
      typename Source::Cursor matrix = source_.record("the link's transformation");
      for (Index left = matrix.size("the length of the transformation"); left > 0; --left) matrix.real("a coefficient");
      source_.finish(matrix);
      for (Index pairs = count_record("the number of periodic nodes"); pairs > 0; --pairs) {
        typename Source::Cursor pair = source_.record("a pair of periodic nodes");
        for (int i = 0; i < 2; ++i) periodic_tags_.push_back(pair.size("a periodic node"));
        source_.finish(pair);
      }
    }
  }

  void read_periodic_lines() {
    for (Index links = count_line("periodic links"); links > 0; --links) {
      source_.line();
      if (const char* const at = source_.at(); !source_.line().starts_with("Affine")) source_.move_to(at);
      for (Index pairs = count_line("periodic nodes"); pairs > 0; --pairs) {
        const std::string_view line = source_.line();
        const std::size_t gap = std::min(line.find_first_of(" \t"), line.size());
        for (const std::string_view word : {line.substr(0, gap), trimmed(line.substr(gap))}) {
          periodic_tags_.push_back(parse_whole(word).value_or(kNone));
          if (periodic_tags_.back() < 0)
            source_.fail(line.data(), join("expected two periodic nodes, but found ", shown(line)));
        }
      }
    }
  }

  // Gmsh also lists the pairs of entities that it does not save, whose nodes are missing.
  void number_periodic_nodes() {
    for (std::size_t i = 0; i < periodic_tags_.size(); i += 2) {
      const std::array pair{node_of(periodic_tags_[i]), node_of(periodic_tags_[i + 1])};
      if (std::ranges::count(pair, kNone) == 0)
        mesh_.periodic_nodes.insert(mesh_.periodic_nodes.end(), pair.begin(), pair.end());
    }
  }

  Source& source_;
  bool has_blocks_;  // Version 4.1 has.
  Workers& workers_;
  HostMesh mesh_;
  const char* nodes_section_ = nullptr;
  const char* block_ = nullptr;
  std::vector<std::int64_t> node_tags_;
  Array<Vertex> node_of_tag_;  // For tags with gaps, unless they are so sparse that a search must do.
  std::vector<CellBatch> batches_;
  std::vector<Index> periodic_tags_;
};

struct GmshHeader {
  bool has_blocks = false;
  bool binary = false;
  Index size_bytes = 0;
  const char* end = nullptr;
};

GmshHeader parse_gmsh_header(const InputFile& file) {
  constexpr std::string_view kSection = "$MeshFormat";
  const std::string_view bytes = file.view();
  const std::size_t section = bytes.find(kSection);
  if (section == std::string_view::npos) throw InputError(file.name, 0, "a Gmsh mesh starts with $MeshFormat");
  std::size_t at = section + kSection.size();
  std::array<std::string_view, 3> words;
  for (std::string_view& word : words) {
    const std::size_t begin = std::min(bytes.find_first_not_of(" \t\r\n", at), bytes.size());
    at = std::min(bytes.find_first_of(" \t\r\n", begin), bytes.size());
    word = bytes.substr(begin, at - begin);
  }
  const auto fail = [&](const std::string& cause) {
    throw InputError(file.name, 1 + std::count(bytes.data(), words[0].data(), '\n'), cause);
  };
  const double version = parse_real(words[0]).value_or(0);
  if (version == 0 || (words[1] != "0" && words[1] != "1") || (words[2] != "8" && words[2] != "4")) {
    fail("expected the version, 0 for text or 1 for binary, and the size of a number, such as '4.1 0 8'");
  }
  if (version != 4.1 && (version < 2 || version >= 3)) {
    fail(join("this is version ", shown(words[0]), " of Gmsh's format, and kerf reads 2.2 and 4.1; ",
              "'gmsh FILE -save -format msh41 -o mesh.msh' converts it"));
  }
  GmshHeader header{version == 4.1, words[1] == "1", version == 4.1 && words[2] == "8" ? 8 : 4};
  if (!header.binary) return header;
  if (!header.has_blocks && words[2] != "8") fail("the coordinates have 4 bytes; save the mesh as text");
  constexpr std::string_view kOne{"\n\1\0\0\0", 5};
  if (!bytes.substr(at).starts_with(kOne)) {
    fail("the binary data is big-endian, or was damaged by a change of line ends; save the mesh as text");
  }
  header.end = bytes.data() + at + kOne.size();
  return header;
}

}  // namespace

HostMesh parse_gmsh(InputFile file, Workers& workers) {
  const GmshHeader header = parse_gmsh_header(file);
  if (!header.binary) {
    const Text text(std::move(file));
    GmshText source(text, workers);
    return GmshReader(source, header.has_blocks, workers).read();
  }
  GmshBytes source(file, header.end, workers);
  source.set_size_bytes(header.size_bytes);
  if (source.line() != "$EndMeshFormat") source.fail(header.end, "expected $EndMeshFormat");
  return GmshReader(source, header.has_blocks, workers).read();
}

}  // namespace kerf::io
