#include "mpi/agreement.hpp"

#include <fmt/format.h>

#include "cli/flags.hpp"
#include "mpi/world.hpp"

namespace kerf::cli {
namespace {

std::string without_device_flags(std::span<const char* const> arguments) {
  const Flags own_flags = device_flags();
  std::vector<std::string_view> kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    if (std::ranges::count(own_flags, word.substr(0, word.find('=')), &Flag::names) == 0) {
      kept.push_back(word);
    } else if (word.find('=') == std::string_view::npos) {
      ++i;
    }
  }
  return fmt::format("'{}'", fmt::join(kept, "' '"));
}

bool is_same_where_given(Sum own) {
  std::vector<Sum> values = gather_values(own);
  std::erase(values, kNone);
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

}  // namespace

void require_same_arguments(std::span<const char* const> arguments) {
  const std::string own = without_device_flags(arguments);
  std::vector<Sum> letters(own.begin(), own.end());
  broadcast(letters);
  if (const std::string first(letters.begin(), letters.end()); first != own) {
    throw UsageError(fmt::format("all ranks need the same arguments, but rank {} has {} and rank 0 has {}",
                                 ranks().own(), own, first));
  }
  ranks().barrier();
}

void require_same_contents(const SharedFile* file) {
  // One file on a shared file system need not be read in full by every rank.
  if (is_same_where_given(file == nullptr ? kNone : file->identity())) return;
  const std::vector<Sum> sums =
      gather_values(file == nullptr ? kNone : static_cast<Sum>(file->checksum(0, file->size())));
  const Sum first = sums[0];
  if (file != nullptr && first != kNone && sums[ranks().own()] != first) {
    throw UsageError(fmt::format("{} has other contents on rank {} than on rank 0", file->name(), ranks().own()));
  }
}

}  // namespace kerf::cli
