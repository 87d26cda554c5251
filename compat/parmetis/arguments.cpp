#include "parmetis/arguments.hpp"

#include <string_view>

namespace kerf::parmetis {
namespace {

using std::to_string;

int64_t index_bytes() { return metis::kAbi.index64 ? 8 : 4; }

// An array of the other width mostly shows as offsets that fall or begin far off.
std::string width_hint() {
  return "; is the program's idx_t " + to_string(8 * index_bytes()) + " bits wide, as this library's?";
}

std::string entry_text(const char* name, Indices values, int64_t i) {
  return std::string(name) + "[" + to_string(i) + "] is " + to_string(index_at(values, i));
}

void check_offsets(const char* name, Indices offsets, int64_t rows, int64_t base) {
  require(name, offsets);
  if (index_at(offsets) != base) {
    refuse(entry_text(name, offsets, 0) + ", but the numbering starts at " + to_string(base));
  }
  for (int64_t i = 1; i <= rows; ++i) {
    if (index_at(offsets, i) >= index_at(offsets, i - 1)) continue;
    refuse(entry_text(name, offsets, i) + ", below the entry before it" + width_hint());
  }
}

}  // namespace

Share read_share(Call& call, const char* name, Indices distribution, std::optional<Indices> numflag) {
  const int ranks = call.ranks();
  require(name, distribution);
  const int64_t start = index_at(distribution);
  if (start != 0 && start != 1) refuse(entry_text(name, distribution, 0) + ", but must be 0 or 1" + width_hint());
  Share share{distribution, numflag ? read_count("numflag", *numflag, 0, 1) : start};
  check_offsets(name, distribution, ranks, share.base);
  share.first = share.first_of(call.rank());
  share.count = share.first_of(call.rank() + 1) - share.first;
  share.total = share.first_of(ranks);
  if (share.count > KERF_MAX_VERTICES) {
    refuse(std::string(name) + " gives this rank " + to_string(share.count) + " rows, but it takes at most " +
           to_string(KERF_MAX_VERTICES));
  }
  const std::string_view bytes(static_cast<const char*>(distribution), (ranks + 1) * index_bytes());
  call.require_same(name, static_cast<int64_t>(std::hash<std::string_view>()(bytes)));
  // The halves of a 64-bit 0 are a valid distribution for one rank.
  if (ranks == 1 && share.total == 0 && !metis::kAbi.index64) {
    call.report.warn((std::string(name) + " is empty" + width_hint()).c_str());
  }
  return share;
}

kerf_array read_entries(const char* offsets_name, Indices offsets, const char* name, Indices entries,
                        const Share& share) {
  if (share.count == 0) return {};
  check_offsets(offsets_name, offsets, share.count, share.base);
  return metis::entries_of(offsets_name, offsets, share.count, share.base, name, entries);
}

GraphView read_rows(const GraphArguments& given, const Share& share) {
  GraphView rows;
  rows.vertices = share.count;
  rows.first_index = static_cast<int32_t>(share.base);
  rows.symmetrize = 1;  // ParMETIS never checks, so programs that pass lopsided graphs exist.
  rows.neighbours = read_entries("xadj", given.xadj, "adjncy", given.adjncy, share);
  if (share.count > 0) rows.offsets = index_array(given.xadj, share.count + 1);
  return rows;
}

Indices option_at(Indices options, int place) {
  if (options == nullptr || index_at(options) == 0) return nullptr;
  return static_cast<const char*>(options) + place * index_bytes();
}

}  // namespace kerf::parmetis
