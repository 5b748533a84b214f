#include "gpupp/error.h"

#include <atomic>
#include <string>
#include <utility>

namespace gpupp {

struct error::Text {
  std::string message;
  std::atomic<int> owners = 1;
};

error::error(const char* message) : text_(new Text{message}) {}

error::error(const error& other) noexcept : std::exception(other), text_(other.text_) { ++text_->owners; }

error& error::operator=(const error& other) noexcept {
  error copy(other);
  std::swap(text_, copy.text_);
  return *this;
}

error::~error() {
  if (--text_->owners == 0) delete text_;
}

const char* error::what() const noexcept { return text_->message.c_str(); }

}  // namespace gpupp
