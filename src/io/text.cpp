#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace kerf::io {
namespace {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr Index kChunkBytes = 16;  // So that small inputs cross the seams between chunks.
#else
constexpr Index kChunkBytes = Index{1} << 17U;
#endif

// As spreadsheets on old Macs do. An editor may have added one line feed at the very end.
bool ends_lines_with_return(std::string_view bytes) { return bytes.find('\n') >= bytes.size() - 1; }

}  // namespace

Text::Text(InputFile file, Index lines_left_out) : file_(std::move(file)), lines_left_out_(lines_left_out) {
  Array<char>& bytes = file_.bytes;
  if (ends_lines_with_return(file_.view())) std::replace(bytes.begin(), bytes.end(), '\r', '\n');
  const std::size_t size = bytes.size();
  bytes.resize(size + InputFile::kSpareBytes, '\n');

  std::string_view content(bytes.data(), size);
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
  begin_ = content.data();
  end_ = begin_ + content.size() + 1;

  if (content.empty()) fail(nullptr, "the file is empty");
  if (const std::size_t zero = content.find('\0'); zero != std::string_view::npos) {
    fail(begin_ + zero,
         "a zero byte: this is not UTF-8 text (save UTF-16 as UTF-8 and a workbook as CSV; unpack an archive)");
  }
  const std::string start = lower_case(content.substr(0, 16));
  if (start.starts_with("<html") || start.starts_with("<!doctype") || start.starts_with("<?xml")) {
    fail(begin_, "this is a web page or XML, not a file of numbers; did a download fail?");
  }
}

const char* Text::next_content(const char* at) const {
  while (at < end_ && !Words(*this, at).more()) at = next_line(at);
  return at;
}

std::vector<Chunk> Text::chunks(const char* from) const {
  std::vector<Chunk> chunks;
  while (from < end_) {
    chunks.push_back({from, end_ - from <= kChunkBytes ? end_ : next_line(from + kChunkBytes)});
    from = chunks.back().end;
  }
  return chunks;
}

Index Text::line_number(const char* at) const {
  return at == nullptr ? 0 : 1 + lines_left_out_ + std::count(begin_, at, '\n');
}

void Text::fail(const char* at, const Message& cause) const { throw InputError(name(), line_number(at), cause); }

std::int64_t Words::unusual_natural(const Text& text, std::string_view word, const char* what) {
  const auto whole = parse_whole(word);
  if (whole && *whole >= 0) return *whole;
  const double value = any_real(text, word, what);
  if (value < 0) text.fail(word.data(), join(what, " cannot be negative, but is ", shown(word)));
  if (value >= 0x1p63) text.fail(word.data(), join(shown(word), " is too large for ", what));
  text.fail(word.data(), join(what, " must be a whole number written in full, but is ", shown(word)));
}

double Words::any_real(const Text& text, std::string_view word, const char* what) {
  if (word.empty()) text.fail(word.data(), join("the line ends where ", what, " should follow"));
  if (const auto value = parse_real(word)) return *value;
  // Fortran marks an exponent with D, and one of three digits with its sign alone.
  std::string respelled = lower_case(word);
  std::replace(respelled.begin(), respelled.end(), 'd', 'e');
  const std::size_t sign = respelled.find_last_of("+-");
  if (sign != std::string::npos && sign + 4 == respelled.size() && respelled.find('.') < sign &&
      is_digit(respelled[sign - 1])) {
    respelled.insert(sign, 1, 'e');
  }
  if (const auto value = parse_real(respelled)) return *value;
  text.fail(word.data(), join("expected ", what, ", but found ", shown(word)));
}

}  // namespace kerf::io
