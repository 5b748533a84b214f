#include "runtime/output/host_output.h"

#include <atomic>
#include <cstdio>
#include <ostream>
#include <string_view>

#include "runtime/failure.h"
#include "runtime/output/replay.h"
#include "runtime/ranks.h"

namespace gpupp::detail {
namespace {

/// Null on the program's other threads, whose output passes through.
thread_local std::string* own_text = nullptr;

/// Stands in for the buffer of a std::ostream. It is never destroyed, as another thread may still be in it.
class DivertedBuffer : public std::streambuf {
 public:
  void open(std::ostream& stream) {
    // Each insertion would flush the tied stream, from all threads at once.
    tied_ = stream.tie(nullptr);
    real_ = stream.rdbuf();
    stream.rdbuf(this);
  }

  void close(std::ostream& stream) {
    stream.rdbuf(real_);
    stream.tie(tied_);
  }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    if (own_text == nullptr) return real_.load()->sputn(bytes, count);
    own_text->append(bytes, count);
    return count;
  }

  int_type overflow(int_type character) override {
    const char byte = traits_type::to_char_type(character);
    if (character == traits_type::eof()) return 0;
    return xsputn(&byte, 1) == 1 ? character : traits_type::eof();
  }

  int sync() override { return own_text == nullptr ? real_.load()->pubsync() : 0; }

 private:
  std::atomic<std::streambuf*> real_ = nullptr;
  std::ostream* tied_ = nullptr;
};

/// The same for stdout or stderr, which are variables in the GNU C library.
class DivertedFile {
 public:
  DivertedFile() : file_(fopencookie(this, "w", {nullptr, write, nullptr, nullptr})) {
    if (file_ == nullptr) throw std::bad_alloc();
    std::setvbuf(file_, nullptr, _IONBF, 0);
  }

  void open(std::FILE*& stream) {
    real_ = stream;
    stream = file_;
  }

  void close(std::FILE*& stream) { stream = real_; }

 private:
  static ssize_t write(void* self, const char* bytes, std::size_t count) {
    if (own_text != nullptr) {
      own_text->append(bytes, count);
    } else {
      count = std::fwrite(bytes, 1, count, static_cast<DivertedFile*>(self)->real_);
    }
    return static_cast<ssize_t>(count);
  }

  std::FILE* file_;
  std::atomic<std::FILE*> real_ = nullptr;
};

/// Each standard stream has its own, so that a late writer still reaches the right one.
template <class Diverted>
Diverted& diverted(Stream stream) {
  static auto& all = *new std::map<Stream, Diverted>;
  return all[stream];
}

/// Held by the one call that has diverted a stream.
std::mutex diverting;

bool is_file(Stream stream) { return stream == Stream::c_output || stream == Stream::c_errors; }
std::ostream& ostream_of(Stream stream) { return *static_cast<std::ostream*>(standard_stream(stream)); }

bool can_divert(Stream stream) {
  if (stream == Stream::given || stream == Stream::none) return false;
  // A width is for the next insertion alone.
  return is_file(stream) || (ostream_of(stream).good() && ostream_of(stream).width() == 0);
}

}  // namespace

HostOutput::HostOutput(const Procedure& procedure) {
  if (!prints(procedure) || host_threads() == 1) return;
  for (const OutputSite& site : procedure.outputs) {
    if (site.stream == Stream::none) continue;
    needs_order_ |= is_manipulator(site) || (stream_ != Stream::none && site.stream != stream_);
    flushes_ |= std::string_view(site.call).ends_with("flush") || std::string_view(site.call) == "endl";
    stream_ = site.stream;
  }
  if (needs_order_) return;
  std::unique_lock lock(diverting, std::try_to_lock);
  needs_order_ = !lock || !can_divert(stream_);
  if (needs_order_) return;
  is_file(stream_) ? diverted<DivertedFile>(stream_).open(standard_file(stream_))
                   : diverted<DivertedBuffer>(stream_).open(ostream_of(stream_));
  diversion_ = std::move(lock);
}

void HostOutput::restore() {
  if (!diversion_) return;
  is_file(stream_) ? diverted<DivertedFile>(stream_).close(standard_file(stream_))
                   : diverted<DivertedBuffer>(stream_).close(ostream_of(stream_));
  diversion_.unlock();
}

HostOutput::Block::Block(HostOutput& output, Count first_item) : output_(output), first_item_(first_item) {
  if (output.diversion_) own_text = &text_;
}

HostOutput::Block::~Block() {
  own_text = nullptr;
  if (text_.empty()) return;
  const std::lock_guard lock(output_.mutex_);
  output_.texts_[first_item_] = std::move(text_);
}

void HostOutput::print(Count last_item) {
  restore();
  if (texts_.empty()) return;
  try {
    for (const auto& [first_item, text] : texts_) {
      if (first_item > last_item) break;
      if (is_file(stream_)) {
        std::fwrite(text.data(), 1, text.size(), standard_file(stream_));
      } else {
        ostream_of(stream_).write(text.data(), std::ssize(text));
      }
    }
    if (flushes_ && is_file(stream_)) std::fflush(standard_file(stream_));
    if (flushes_ && !is_file(stream_)) ostream_of(stream_).flush();
  } catch (...) {
    throw BodyException(std::current_exception());
  }
}

}  // namespace gpupp::detail
