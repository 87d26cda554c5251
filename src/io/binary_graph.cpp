// The binary CSR format. docs/formats.md gives its layout, which never changes within a version.
#include "io/binary_graph.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/limits.hpp"
#include "io/formats.hpp"
#include "io/rows.hpp"

namespace kerf::io {
namespace {

std::uint64_t parallel_checksum(std::string_view bytes, Workers& workers) {
  constexpr Index kBlock = Index{1} << 20U;
  const auto block = [&](Index i) { return bytes.substr(i * kBlock, kBlock); };
  std::vector<std::uint64_t> sums(divide_up(static_cast<Index>(bytes.size()), kBlock));
  const auto count = static_cast<Index>(sums.size());
  workers.each(count, [&](Index i) { sums[i] = checksum(0, block(i)); });
  std::uint64_t sum = 0;
  for (Index i = 0; i < count; ++i) sum = joined_checksum(sum, sums[i], std::ssize(block(i)));
  return sum;
}

// Hands out a file's sections in order. None is allocated before the file is known to hold it.
class Sections {
 public:
  explicit Sections(const InputFile& file) : name_(file.name), rest_(file.view()) {}

  void require(bool condition, const char* fault) const { require_intact(condition, name_, fault); }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

  std::string_view bytes(Index count, Index width) {
    const auto room = static_cast<Index>(rest_.size()) / kSectionAlignment * kSectionAlignment;
    require(count >= 0 && count <= room / width, "it is shorter than its header announces");
    const std::string_view section = rest_.substr(0, count * width);
    rest_.remove_prefix(divide_up(count * width, kSectionAlignment) * kSectionAlignment);
    return section;
  }

  template <class T>
  T value() {
    T result;
    std::memcpy(&result, bytes(1, sizeof(T)).data(), sizeof(T));
    return result;
  }

  template <class T>
  Array<T> array(Index count) {
    const std::string_view section = bytes(count, sizeof(T));
    Array<T> values(count);
    if (count > 0) std::memcpy(values.data(), section.data(), section.size());
    return values;
  }

  Array<Sum> naturals(Index count, int width) {
    Array<Sum> values = array<Sum>(width == 8 ? count : 0);
    if (width == 4) {
      const auto narrow = array<std::int32_t>(count);
      values.resize(count);
      std::copy(narrow.begin(), narrow.end(), values.begin());
    }
    require(std::all_of(values.begin(), values.end(), [](Sum value) { return value >= 0; }), "a number is negative");
    return values;
  }

 private:
  const std::string& name_;
  std::string_view rest_;
};

template <class List>
bool ascends(const List& list) {
  return std::adjacent_find(list.begin(), list.end(), std::greater_equal()) == list.end();
}

VertexIds parse_ids(Sections& sections, const BinaryHeader& header) {
  VertexIds ids{.first = header.first_id};
  if (header.id_kind == IdKind::kNumbers) {
    const auto numbers = sections.array<std::int64_t>(header.vertices);
    ids.numbers.assign(numbers.begin(), numbers.end());
  } else if (header.id_kind == IdKind::kNames) {
    for (std::string_view names = sections.bytes(header.name_bytes, 1); !names.empty();) {
      const std::size_t end = names.find('\n');
      sections.require(end != std::string_view::npos && end > 0, "a name is empty or not ended");
      ids.names.emplace_back(names.substr(0, end));
      names.remove_prefix(end + 1);
    }
    sections.require(static_cast<Index>(ids.names.size()) == header.vertices, "the names do not match the vertices");
  }
  sections.require(ascends(ids.numbers) && ascends(ids.names), "the ids do not ascend");
  return ids;
}

void check_rows(const Sections& sections, Rows& rows, Workers& workers) {
  const auto& [offsets, heads, weights, real_scale] = rows;
  sections.require(!offsets.empty() && offsets.front() == 0 && offsets.back() == static_cast<Index>(heads.size()) &&
                       std::is_sorted(offsets.begin(), offsets.end()),
                   "the offsets do not ascend from 0 to the number of entries");
  const Index vertices = rows.count();
  sections.require(std::all_of(heads.begin(), heads.end(), [&](Vertex v) { return v >= 0 && v < vertices; }),
                   "a neighbour is out of range");
  workers.aim_at(0.7);
  const Removed removed = tidy(rows, Repeats::kAdd, workers);
  sections.require(removed.loops.count + removed.repeats.count == 0, "it has loops or repeated edges");
  workers.aim_at(0.95);
  sections.require(!first_unanswered(rows, workers), "it is not symmetric");
}

std::uint8_t width_of(const Integers& integers) {
  if (integers.empty()) return 0;
  return integers.wide() ? 8 : 4;
}

}  // namespace

std::uint64_t checksum(std::uint64_t so_far, std::string_view bytes) {
  return bytes.empty() ? so_far : crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint64_t joined_checksum(std::uint64_t first, std::uint64_t second, Index second_bytes) {
  return crc32_combine(first, second, second_bytes);
}

void require_intact(bool condition, const std::string& file, const char* fault) {
  if (!condition) throw InputError(file, 0, join("the binary graph is damaged: ", fault));
}

BinaryHeader parse_binary_header(const InputFile& file) {
  if (!file.view().starts_with(kBinaryMagic)) {
    throw InputError(file.name, 0,
                     join("this is not a graph in kerf's binary format; ", KERF_TERM_FORMAT, " names another format"));
  }
  Sections sections(file);
  const auto header = sections.value<BinaryHeader>();
  if (header.version != kBinaryVersion && header.version != kBinaryVersionWithReals) {
    throw InputError(file.name, 0,
                     join("the binary graph has version ", header.version, "; this release reads up to version ",
                          kBinaryVersionWithReals));
  }
  sections.require(header.vertices >= 1 && header.vertices <= kMaxVertices, "the number of vertices is out of range");
  sections.require(
      header.constraints >= 1 && header.constraints <= (header.vertex_weight_width == 0 ? 1 : kMaxConstraints),
      "the number of weights per vertex is out of range");
  for (const int width :
       {header.offset_width, header.edge_weight_width, header.vertex_weight_width, header.vertex_size_width}) {
    sections.require(width == 0 || width == 4 || width == 8, "an array has an unknown width");
  }
  for (const auto& [is_real, width] : {std::pair{header.has_real_edge_weights, header.edge_weight_width},
                                       {header.has_real_vertex_weights, header.vertex_weight_width}}) {
    sections.require(is_real == 0 || (width == sizeof(double) && header.version == kBinaryVersionWithReals),
                     "an array has an unknown type");
  }
  sections.require(header.first_id <= INT64_MAX - (header.vertices - 1), "the ids overflow");
  sections.require(header.id_kind <= IdKind::kNames, "the kind of ids is unknown");
  return header;
}

HostGraph parse_binary(const InputFile& file, Workers& workers) {
  const BinaryHeader header = parse_binary_header(file);
  Sections sections(file);
  sections.bytes(1, sizeof header);
  Rows rows{sections.naturals(header.vertices + 1, header.offset_width), sections.array<Vertex>(header.entries),
            sections.naturals(header.entries, header.edge_weight_width)};
  Array<Sum> vertex_weights = sections.naturals(header.vertices * header.constraints, header.vertex_weight_width);
  Array<Sum> sizes = sections.naturals(header.vertices, header.vertex_size_width);
  VertexIds ids = parse_ids(sections, header);

  const std::string_view summed = file.view().substr(0, file.bytes.size() - sections.bytes_left());
  workers.aim_at(0.5);
  sections.require(sections.value<std::uint64_t>() == parallel_checksum(summed, workers), "its checksum is wrong");
  sections.require(sections.bytes_left() == 0, "it is longer than its header announces");
  check_rows(sections, rows, workers);
  const auto require_finite = [&](const Array<Sum>& bits) {
    sections.require(std::ranges::all_of(bits, [](Sum one) { return std::isfinite(unpacked(one)); }),
                     "a weight is not finite");
  };
  if (header.has_real_edge_weights != 0) {
    require_finite(rows.weights);
    rows.real_scale = 0;
  }

  HostGraph graph = graph_of_rows(std::move(rows), file.name);
  if (header.has_real_vertex_weights != 0) {
    require_finite(vertex_weights);
    Array<double> values(vertex_weights.size());
    std::ranges::transform(vertex_weights, values.begin(), unpacked);
    set_vertex_values(graph, std::move(values), header.constraints);
  } else {
    graph.constraints = header.constraints;
    graph.vertex_weights =
        checked_weights(std::move(vertex_weights), header.constraints, file.name, "the vertex weights");
  }
  graph.vertex_sizes = checked_weights(std::move(sizes), 1, file.name, "the vertex sizes");
  graph.ids = std::move(ids);
  return graph;
}

void write_binary(const HostGraph& graph, OutputFile& file, Workers& workers) {
  std::string names;
  for (const std::string& name : graph.ids.names) names.append(name).push_back('\n');
  BinaryHeader header{.constraints = graph.vertex_weights.empty() ? 1 : graph.constraints,
                      .vertices = graph.vertices,
                      .entries = static_cast<Index>(graph.neighbours.size()),
                      .first_id = graph.ids.first,
                      .name_bytes = static_cast<Index>(names.size()),
                      .offset_width = width_of(graph.offsets),
                      .edge_weight_width = width_of(graph.edge_weights),
                      .vertex_weight_width = width_of(graph.vertex_weights),
                      .vertex_size_width = width_of(graph.vertex_sizes)};
  std::copy(kBinaryMagic.begin(), kBinaryMagic.end(), header.magic.begin());
  if (!graph.ids.numbers.empty()) header.id_kind = IdKind::kNumbers;
  if (!names.empty()) header.id_kind = IdKind::kNames;
  const auto announce = [&](const RealWeights& real, std::uint8_t& is_real, std::uint8_t& width) {
    if (real.values.empty()) return;
    header.version = kBinaryVersionWithReals;
    is_real = 1;
    width = sizeof(double);
  };
  announce(graph.real_edge_weights, header.has_real_edge_weights, header.edge_weight_width);
  announce(graph.real_vertex_weights, header.has_real_vertex_weights, header.vertex_weight_width);

  std::uint64_t sum = 0;
  const auto section = [&](const void* data, std::size_t size) {
    const std::string padding((kSectionAlignment - size % kSectionAlignment) % kSectionAlignment, '\0');
    for (const std::string_view bytes :
         {std::string_view(static_cast<const char*>(data), size), std::string_view(padding)}) {
      sum = checksum(sum, bytes);
      file.write(bytes);
    }
  };
  const auto integers = [&](const Integers& values) { section(values.data(), values.size() * width_of(values)); };
  const auto weights = [&](const Integers& whole, const RealWeights& real) {
    if (real.values.empty()) return integers(whole);
    section(real.values.data(), real.values.size() * sizeof(double));
  };
  section(&header, sizeof(header));
  integers(graph.offsets);
  section(graph.neighbours.data(), graph.neighbours.size() * sizeof(Vertex));
  workers.report(0.5);
  weights(graph.edge_weights, graph.real_edge_weights);
  weights(graph.vertex_weights, graph.real_vertex_weights);
  integers(graph.vertex_sizes);
  section(graph.ids.numbers.data(), graph.ids.numbers.size() * sizeof(std::int64_t));
  section(names.data(), names.size());
  const std::uint64_t total = sum;
  section(&total, sizeof(total));
}

}  // namespace kerf::io
