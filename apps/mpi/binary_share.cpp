// Each rank reads a run of a binary graph's rows, and checks an equal share of its bytes.
#include <numeric>

#include "io/binary_graph.hpp"
#include "mpi/share.hpp"
#include "mpi/world.hpp"

namespace kerf::cli {
namespace {

struct Section {
  Index begin = 0;
  int width = 0;  // 0 if it is absent.
};

io::Array<Sum> read_naturals(const SharedFile& file, Section section, Index first, Index end) {
  io::Array<Sum> values(section.width == 0 ? 0 : end - first);
  io::Array<std::int32_t> narrow(section.width == 4 ? end - first : 0);
  void* const into = section.width == 4 ? static_cast<void*>(narrow.data()) : values.data();
  file.read(section.begin + first * section.width, (end - first) * section.width, into);
  std::ranges::copy(narrow, values.begin());
  io::require_intact(std::ranges::all_of(values, [](Sum value) { return value >= 0; }), file.name(),
                     "a number is negative");
  return values;
}

// The first row of a rank, such that all get about as many rows and entries. Damaged offsets give runs that still
// ascend, because the search branches on the same rows for every rank.
Index first_row_of(int rank, const SharedFile& file, const io::BinaryHeader& header, Section offsets) {
  if (rank == 0 || rank == ranks().count()) return rank == 0 ? 0 : header.vertices;
  const Index work = even_distribution(header.vertices + header.entries, ranks().count())[rank];
  Index low = 0;
  for (Index high = offsets.width == 0 ? 0 : header.vertices; low < high;) {
    const Index middle = std::midpoint(low, high);
    if (read_naturals(file, offsets, middle, middle + 1)[0] < work - middle) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void verify_checksum(const SharedFile& file, Index summed_bytes) {
  const Distribution cuts = even_distribution(summed_bytes, ranks().count());
  const std::uint64_t own = file.checksum(cuts[ranks().own()], cuts[ranks().own() + 1]);
  const std::vector<Sum> sums = gather_values(static_cast<Sum>(own));
  std::uint64_t found = 0;
  for (int rank = 0; rank < ranks().count(); ++rank)
    found = io::joined_checksum(found, sums[rank], cuts[rank + 1] - cuts[rank]);
  std::uint64_t stored = 0;
  file.read(summed_bytes, sizeof stored, &stored);
  io::require_intact(found == stored, file.name(), "its checksum is wrong");
}

}  // namespace

std::optional<Share> read_binary_share(const SharedFile& file, io::Workers& workers) {
  const io::BinaryHeader header = io::parse_binary_header(file.bytes(0, sizeof header));
  if (header.version == io::kBinaryVersionWithReals) return std::nullopt;
  const auto require = [&](bool condition, const char* fault) { io::require_intact(condition, file.name(), fault); };
  Index next = sizeof header;
  const auto section = [&](Index count, int width) {
    const Index room = (file.size() - next) / io::kSectionAlignment * io::kSectionAlignment;
    require(width == 0 || (count >= 0 && count <= room / width), "it is shorter than its header announces");
    const Index bytes = divide_up(count * width, io::kSectionAlignment) * io::kSectionAlignment;
    return Section{std::exchange(next, next + bytes), width};
  };
  const Section offsets = section(header.vertices + 1, header.offset_width);
  const Section neighbours = section(header.entries, sizeof(Vertex));
  const Section edge_weights = section(header.entries, header.edge_weight_width);
  const Section vertex_weights = section(header.vertices * header.constraints, header.vertex_weight_width);
  const Section sizes = section(header.vertices, header.vertex_size_width);
  section(header.vertices, header.id_kind == io::IdKind::kNumbers ? sizeof(std::int64_t) : 0);
  section(header.name_bytes, header.id_kind == io::IdKind::kNames ? 1 : 0);
  verify_checksum(file, section(1, sizeof(std::uint64_t)).begin);
  require(next == file.size(), "it is longer than its header announces");

  const Index first = first_row_of(ranks().own(), file, header, offsets);
  const Index end = first_row_of(ranks().own() + 1, file, header, offsets);
  io::Rows rows{read_naturals(file, offsets, first, end + 1)};
  require(!rows.offsets.empty() && std::ranges::is_sorted(rows.offsets) && (first > 0 || rows.offsets.front() == 0) &&
              (end < header.vertices ? rows.offsets.back() <= header.entries : rows.offsets.back() == header.entries),
          "the offsets do not ascend from 0 to the number of entries");
  const Index first_entry = rows.offsets.front();
  rows.weights = read_naturals(file, edge_weights, first_entry, rows.offsets.back());
  for (Index& offset : rows.offsets) offset -= first_entry;
  rows.heads.resize(rows.offsets.back());
  file.read(neighbours.begin + first_entry * neighbours.width, rows.offsets.back() * neighbours.width,
            rows.heads.data());
  require(std::ranges::all_of(rows.heads, [&](Vertex v) { return v >= 0 && v < header.vertices; }),
          "a neighbour is out of range");
  const io::Removed removed = io::tidy(rows, io::Repeats::kAdd, workers, static_cast<Vertex>(first));
  require(removed.loops.count + removed.repeats.count == 0, "it has loops or repeated edges");

  Share share = Share::of_rows(std::move(rows), file.name());
  share.has_listed_ids = header.id_kind != io::IdKind::kConsecutive;
  share.rows.ids.first = header.first_id;
  share.rows.constraints = header.constraints;
  share.rows.vertex_weights =
      io::Integers(read_naturals(file, vertex_weights, first * header.constraints, end * header.constraints));
  share.rows.vertex_sizes = io::Integers(read_naturals(file, sizes, first, end));
  return share;
}

}  // namespace kerf::cli
