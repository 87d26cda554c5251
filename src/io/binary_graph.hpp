// The parts of the binary format that a reader of only some rows needs too.
#pragma once

#include <array>
#include <cstdint>

#include "io/input_file.hpp"

namespace kerf::io {

inline constexpr std::uint32_t kBinaryVersion = 1;
// Only a file with real weights has this one, so that older releases read all others.
inline constexpr std::uint32_t kBinaryVersionWithReals = 2;
inline constexpr Index kSectionAlignment = 8;

enum class IdKind : std::uint8_t { kConsecutive, kNumbers, kNames };

// Little-endian, like every machine that the readers compile for.
struct BinaryHeader {
  std::array<char, 8> magic{};
  std::uint32_t version = kBinaryVersion;
  std::int32_t constraints = 1;
  std::int64_t vertices = 0;
  std::int64_t entries = 0;
  std::int64_t first_id = 1;
  std::int64_t name_bytes = 0;
  // Bytes per element: 4 or 8, or 0 if the array is absent.
  std::uint8_t offset_width = 0;
  std::uint8_t edge_weight_width = 0;
  std::uint8_t vertex_weight_width = 0;
  std::uint8_t vertex_size_width = 0;
  IdKind id_kind = IdKind::kConsecutive;
  // 1 if the array holds float64.
  std::uint8_t has_real_edge_weights = 0;
  std::uint8_t has_real_vertex_weights = 0;
  std::array<std::uint8_t, 9> reserved{};
};
static_assert(sizeof(BinaryHeader) == 64);

// Needs only the start of the file.
BinaryHeader parse_binary_header(const InputFile& file);

// CRC-32, from 0.
std::uint64_t checksum(std::uint64_t so_far, std::string_view bytes);
std::uint64_t joined_checksum(std::uint64_t first, std::uint64_t second, Index second_bytes);

// Throws InputError.
void require_intact(bool condition, const std::string& file, const char* fault);

}  // namespace kerf::io
