#include "mpi/shared_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "cli/problem.hpp"
#include "io/binary_graph.hpp"
#include "mpi/agreement.hpp"
#include "mpi/world.hpp"

namespace kerf::cli {

std::optional<SharedFile> SharedFile::open_on_all_ranks(const std::string& path) {
  SharedFile file;
  file.name_ = path;
  struct stat status {};
  // Opening a pipe would disturb its writer.
  if (!is_stream(path) && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    file.descriptor_ = io::Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  }
  if (file.descriptor_.is_open()) file.size_ = status.st_size;
  // Not the device's number, which each machine chooses for itself.
  const std::string facts =
      io::join(status.st_ino, " ", status.st_size, " ", status.st_ctim.tv_sec, " ", status.st_ctim.tv_nsec);
  file.identity_ = static_cast<Sum>(io::checksum(0, facts));
  require_same_contents(file.descriptor_.is_open() ? &file : nullptr);
  const bool is_plain = file.size_ > 0 && file.bytes(0, 2).view() != "\x1f\x8b";
  const std::vector<Sum> sizes = gather_values(is_plain ? file.size_ : 0);
  if (sizes[0] == 0 || std::ranges::count(sizes, sizes[0]) < std::ssize(sizes)) return std::nullopt;
  return file;
}

void SharedFile::read(Index begin, Index bytes, void* into) const {
  for (Index done = 0; done < bytes;) {
    const ssize_t count = pread(descriptor_.get(), static_cast<char*>(into) + done, bytes - done, begin + done);
    if (count < 0 && errno != EINTR) throw io::SystemError(name_, "cannot read", errno);
    if (count == 0) throw io::SystemError(name_, "the file shrank while it was read", EIO);
    done += std::max<ssize_t>(count, 0);
  }
}

io::InputFile SharedFile::bytes(Index begin, Index end) const {
  io::InputFile part{name_, io::Array<char>(std::min(end, size_) - begin)};
  read(begin, std::ssize(part.bytes), part.bytes.data());
  return part;
}

std::uint64_t SharedFile::checksum(Index begin, Index end) const {
  constexpr Index kStep = Index{1} << 22U;
  std::uint64_t sum = 0;
  for (Index at = begin; at < end; at += kStep) sum = io::checksum(sum, bytes(at, std::min(at + kStep, end)).view());
  return sum;
}

Index SharedFile::find_line_end(Index at) const {
  constexpr Index kStep = Index{1} << 16U;
  for (; at < size_; at += kStep) {
    const std::size_t found = bytes(at, at + kStep).view().find('\n');
    if (found != std::string_view::npos) return at + static_cast<Index>(found);
  }
  return size_;
}

}  // namespace kerf::cli
