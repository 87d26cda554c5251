// The text of an error or a warning, which names options by their ids. Each front end has its own words for them.
#pragma once

#include <kerf/files.h>

#include <array>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kerf::io {

class Message {
 public:
  Message(std::string text = "") : text_(std::move(text)) {}  // NOLINT(google-explicit-constructor)
  Message(const char* text) : text_(text) {}                  // NOLINT(google-explicit-constructor)

  void operator+=(std::string_view text) { text_ += text; }
  void operator+=(kerf_term term) { terms_.emplace_back(text_.size(), term); }
  void append(const Message& other) {
    for (const auto& [place, term] : other.terms_) terms_.emplace_back(text_.size() + place, term);
    text_ += other.text_;
  }

  // `spell` is as in kerf_file_options.
  [[nodiscard]] std::string spelled(const char* (*spell)(std::int32_t) = nullptr) const {
    std::string text = text_;
    for (auto at = terms_.rbegin(); at != terms_.rend(); ++at) {
      const char* const word = spell == nullptr ? nullptr : spell(at->second);
      text.insert(at->first, word == nullptr ? kApiWords.at(at->second) : word);
    }
    return text;
  }

 private:
  static constexpr std::array kApiWords{"options.format",       "options.symmetrize", "options.weights",
                                        "options.weight_scale", "options.header = 1", "options.header = 0",
                                        "options.text_ids",     "options.columns",    "options.nodes",
                                        "options.vertices",     "kerf_mesh_read",     "options.weight_columns"};

  std::string text_;
  std::vector<std::pair<std::size_t, kerf_term>> terms_;  // With their places in the text.
};

// Joins strings and integers into a string, or with terms and messages among them into a Message.
template <class... Pieces>
[[gnu::cold]] auto join(const Pieces&... pieces) {
  constexpr bool kHasTerms = ((std::is_same_v<Pieces, kerf_term> || std::is_same_v<Pieces, Message>) || ...);
  std::conditional_t<kHasTerms, Message, std::string> text;
  const auto append = [&text]<class Piece>(const Piece& piece) {
    if constexpr (std::is_integral_v<Piece>) {
      text += std::to_string(piece);
    } else if constexpr (std::is_same_v<Piece, Message>) {
      text.append(piece);
    } else {
      text += piece;
    }
  };
  (append(pieces), ...);
  return text;
}

}  // namespace kerf::io
