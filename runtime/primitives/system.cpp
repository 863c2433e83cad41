#include "runtime/primitives/system.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/memory/heap_control.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/start/start.h"

namespace sprout::runtime {
namespace {

char inputBuffer[64 * 1024];
std::string_view unreadInput;

// A NUL-terminated copy. C would cut a text with a NUL inside short, so that one is refused.
class CText {
 public:
  explicit CText(const Text* text) : copy_(makeText(view(text))) { push(copy_, '\0'); }
  CText(const CText&) = delete;
  CText& operator=(const CText&) = delete;
  ~CText() { releasePlain(copy_); }

  const char* get() const { return view(copy_).data(); }
  bool isValid() const { return std::strlen(get()) + 1 == view(copy_).size(); }

 private:
  Text* copy_;
};

// Gives 0 at the end, and -1 with the cause in `errno`.
ssize_t readSome(int descriptor, char* into, std::size_t size) {
  returnSpareMemory();
  for (;;) {
    const ssize_t count = read(descriptor, into, size);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count;
    pollfd readable{.fd = descriptor, .events = POLLIN};
    poll(&readable, 1, -1);
  }
}

bool appendRestOf(int descriptor, Text*& text) {
  struct stat status{};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
    roomFor<char>(text, status.st_size + 1);
  }
  for (;;) {
    char* room = roomFor<char>(text, text->length == text->capacity ? 4096 : 1);
    const ssize_t count = readSome(descriptor, room, text->capacity - text->length);
    if (count <= 0) return count == 0;
    text->length += count;
  }
}

// A closed stdin counts as an empty one.
void failUnlessInputIsClosed() {
  if (errno != EBADF) exitWith(kFatalStatus, {"fatal: stdin: ", std::strerror(errno)});
}

// Returns `errno` if any step fails, else 0.
template <class Use>
std::int64_t withOpenFile(const Text* path, int flags, Use use) {
  const CText name(path);
  if (!name.isValid()) return EINVAL;
  const int descriptor = open(name.get(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  const int error = use(descriptor) ? 0 : errno;
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

Text* checkedInput(Text* text, Site site) {
  if (!isUtf8(view(text))) panic(site, {"input is not valid UTF-8"});
  return text;
}

}  // namespace

void sprout_print(const Text* bytes) { writeOutput(view(bytes)); }
void sprout_print_text(const Text* text) { writeOutput(view(text)); }
void sprout_print_error(const Text* bytes) { writeError(view(bytes)); }
void sprout_panic(Site site, const Text* message) { panic(site, {view(message)}); }

void sprout_report_error(const Text* message) { report({"error: ", view(message)}); }
void sprout_exit(std::int64_t status) { exitProgram(static_cast<std::uint8_t>(status)); }

void sprout_before_calling_c() {
  yieldOutputToC();
  returnSpareMemory();
}

bool sprout_swap_tracing(bool on) {
  static bool isTracing = true;
  return std::exchange(isTracing, on);
}

bool sprout_has_input() {
  if (!unreadInput.empty()) return true;
  sprout_flush();
  const ssize_t count = readSome(STDIN_FILENO, inputBuffer, sizeof inputBuffer);
  if (count < 0) failUnlessInputIsClosed();
  if (count > 0) unreadInput = {inputBuffer, static_cast<std::size_t>(count)};
  return count > 0;
}

Text* sprout_input_line(Site site) {
  Text* line = nullptr;
  bool isEnded = false;
  do {
    const std::size_t end = unreadInput.find('\n');
    isEnded = end != std::string_view::npos;
    const std::string_view piece = isEnded ? between(unreadInput, 0, end) : unreadInput;
    if (line == nullptr) {
      line = makeText(piece);
    } else {
      append(line, piece);
    }
    unreadInput.remove_prefix(piece.size() + (isEnded ? 1 : 0));
  } while (!isEnded && sprout_has_input());
  if (isEnded && view(line).ends_with('\r')) --line->length;
  return checkedInput(line, site);
}

Text* sprout_input_rest() {
  sprout_flush();
  Text* bytes = makeText(unreadInput);
  unreadInput = {};
  if (!appendRestOf(STDIN_FILENO, bytes)) failUnlessInputIsClosed();
  return bytes;
}

Text* sprout_input_text(Site site) { return checkedInput(sprout_input_rest(), site); }

Text* sprout_read_file(const Text* path, std::int64_t* error) {
  Text* bytes = emptyArray();
  *error = withOpenFile(path, O_RDONLY, [&](int file) { return appendRestOf(file, bytes); });
  return bytes;
}

void sprout_write_file(const Text* path, const Text* bytes, std::int64_t* error) {
  *error = withOpenFile(path, O_WRONLY | O_CREAT | O_TRUNC,
                        [&](int file) { return writeFully(file, view(bytes)); });
}

Text* sprout_describe_error(std::int64_t error) { return makeText(std::strerror(error)); }

bool sprout_file_exists(const Text* path) {
  const CText name(path);
  return name.isValid() && access(name.get(), F_OK) == 0;
}

Array* sprout_arguments(Site site) {
  Array* arguments = emptyArray();
  for (const char* argument : programArguments()) {
    push(arguments, checkedInput(makeText(argument), site));
  }
  return arguments;
}

Array* sprout_variable(const Text* name) {
  const CText key(name);
  const bool isName = key.isValid() && view(name).find('=') == std::string_view::npos;
  Array* values = emptyArray();
  if (const char* value = isName ? std::getenv(key.get()) : nullptr) push(values, makeText(value));
  return values;
}

double sprout_seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace sprout::runtime
