#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <cerrno>
#include <charconv>
#include <climits>
#include <filesystem>
#include <optional>
#include <tuple>
#include <vector>

#include "io/strings.hpp"
#include "io/temporary_file.hpp"

namespace kerf::io {
namespace {

namespace fs = std::filesystem;

// std::filesystem neither sees descriptors nor compares devices and pipes.
using Status = struct stat;

constexpr std::size_t kBufferBytes = std::size_t{1} << 17U;

std::optional<Status> status_of(const std::string& path) {
  Status status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<Status> status_of(int descriptor) {
  Status status{};
  return fstat(descriptor, &status) == 0 ? std::optional(status) : std::nullopt;
}

bool is_same(const std::optional<Status>& a, const std::optional<Status>& b) {
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }
std::string shown_path(const std::string& path) { return path == "-" ? "<stdout>" : path; }

// Where a name leads: to a descriptor of this process, or to a path that is no symbolic link.
struct Destination {
  int descriptor = -1;
  fs::path path;
  std::optional<Status> existing;

  [[nodiscard]] bool is_replaceable() const { return descriptor < 0 && (!existing || S_ISREG(existing->st_mode)); }
};

Destination resolve(const std::string& name) {
  if (name == "-") return {STDOUT_FILENO, "", status_of(STDOUT_FILENO)};
  const auto refuse = [&](int error_number) { throw SystemError(name, "cannot write", error_number); };
  if (name.empty()) refuse(ENOENT);
  constexpr int kMostLinks = 40;
  fs::path path = name;
  for (int links = 0;; ++links) {
    // Opening /dev/stdout again would truncate a file that the shell appends to.
    if (is_same(status_of(folder_of(path)), status_of("/proc/self/fd"))) {
      const auto number = parse_whole(path.filename().native());
      if (number && *number >= 0 && *number <= INT_MAX) return {static_cast<int>(*number), "", status_of(path)};
    }
    std::error_code no_link;
    const fs::path target = fs::read_symlink(path, no_link);
    if (no_link) break;
    if (links == kMostLinks) refuse(ELOOP);
    path = folder_of(path) / target;
  }
  const auto existing = status_of(path);
  if (!existing && errno != ENOENT) refuse(errno);
  if (existing && S_ISDIR(existing->st_mode)) refuse(EISDIR);
  // A rename would replace even a read-only file.
  if (existing && access(path.c_str(), W_OK) != 0) refuse(errno);
  return {-1, path, existing};
}

class Compressor {
 public:
  Compressor() {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
      throw std::bad_alloc();
    }
  }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() { deflateEnd(&stream_); }

  template <class Sink>
  void compress(std::string_view bytes, bool last, const Sink& sink) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed_.data());
      stream_.avail_out = kBufferBytes;
      deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
      sink(std::string_view(packed_.data(), kBufferBytes - stream_.avail_out));
    } while (stream_.avail_out == 0);
  }

 private:
  z_stream stream_{};
  std::vector<char> packed_ = std::vector<char>(kBufferBytes);
};

}  // namespace

struct OutputFile::State {
  std::string name;
  Destination destination;
  TemporaryFile temporary;
  Descriptor file;
  std::optional<Compressor> compressor;
  std::vector<char> buffer = std::vector<char>(kBufferBytes);
  std::size_t filled = 0;
  bool finished = false;

  void require(bool succeeded) const {
    if (!succeeded) throw SystemError(name, "cannot write", errno);
  }

  void open_temporary() {
    const std::optional<Status>& old = destination.existing;
    file = temporary.create(folder_of(destination.path), old ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    require(file.is_open());
    if (!old) return;
    // Only root may give a file away, and some file systems have no owners or modes: neither is a failure.
    if (fchown(file.get(), old->st_uid, old->st_gid) != 0) std::ignore = fchown(file.get(), -1, old->st_gid);
    fchmod(file.get(), old->st_mode & ACCESSPERMS);
  }

  void send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
      require(count >= 0 || errno == EINTR);
      bytes.remove_prefix(count < 0 ? 0 : count);
    }
  }

  void flush(bool last) {
    const std::string_view bytes(buffer.data(), std::exchange(filled, 0));
    if (!compressor) return send(bytes);
    compressor->compress(bytes, last, [&](std::string_view packed) { send(packed); });
  }
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.name = shown_path(path);
  const Destination& destination = state.destination = resolve(path);
  if (destination.is_replaceable()) {
    state.open_temporary();
  } else {
    state.file = Descriptor(destination.descriptor >= 0 ? fcntl(destination.descriptor, F_DUPFD_CLOEXEC, 0)
                                                        : open(destination.path.c_str(), O_WRONLY | O_CLOEXEC));
    state.require(state.file.is_open());
  }
  if (lower_case(path).ends_with(".gz")) state.compressor.emplace();
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  State& state = *state_;
  while (!bytes.empty()) {
    if (state.filled == kBufferBytes) state.flush(false);
    const std::size_t count = bytes.copy(&state.buffer[state.filled], kBufferBytes - state.filled);
    state.filled += count;
    bytes.remove_prefix(count);
  }
}

void OutputFile::write(std::int64_t number, char after) {
  constexpr std::size_t kLongestNumber = 20;
  State& state = *state_;
  if (state.filled + kLongestNumber >= kBufferBytes) state.flush(false);
  char* const begin = &state.buffer[state.filled];
  char* const end = std::to_chars(begin, begin + kLongestNumber, number).ptr;
  *end = after;
  state.filled += end + 1 - begin;
}

void OutputFile::write_real(double number, char after) { write(real_text(number) + after); }

void OutputFile::finish() {
  State& state = *state_;
  if (state.finished) return;
  state.flush(true);
  // A full disk may show only here. EINVAL means that the file system cannot sync.
  if (state.temporary.exists()) state.require(fdatasync(state.file.get()) == 0 || errno == EINVAL);
  state.require(close(state.file.release()) == 0);
  state.finished = true;
  // Thousands of finished files may wait for their commit.
  state.buffer = std::vector<char>();
  state.compressor.reset();
}

void OutputFile::commit() {
  finish();
  if (state_->temporary.exists()) state_->require(state_->temporary.rename_to(state_->destination.path));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void check_writable(const std::string& path) {
  const Destination destination = resolve(path);
  // A named pipe must not be opened: its reader would take the close for the end.
  if (destination.is_replaceable()) const OutputFile trial(path);
  if (destination.descriptor < 0) return;
  const int flags = fcntl(destination.descriptor, F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) throw SystemError(shown_path(path), "cannot write", EBADF);
}

bool is_standard_output(const std::string& path) {
  return path == "-" || is_same(status_of(STDOUT_FILENO), status_of(path));
}

bool share_destination(const std::string& a, const std::string& b) {
  const Destination first = resolve(a);
  const Destination second = resolve(b);
  if (first.descriptor >= 0 && first.descriptor == second.descriptor) return true;
  if (first.existing || second.existing) {
    return is_same(first.existing, second.existing) && !is_same(first.existing, status_of("/dev/null"));
  }
  return first.descriptor < 0 && second.descriptor < 0 && first.path.filename() == second.path.filename() &&
         is_same(status_of(folder_of(first.path)), status_of(folder_of(second.path)));
}

bool would_overwrite(const std::string& output, const std::string& input) {
  const auto source = input == "-" ? status_of(STDIN_FILENO) : status_of(input);
  return source && S_ISREG(source->st_mode) &&
         is_same(source, output == "-" ? status_of(STDOUT_FILENO) : status_of(output));
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` takes the lowest free number.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace kerf::io
