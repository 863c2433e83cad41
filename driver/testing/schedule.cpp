#include "driver/testing/schedule.h"

#include <algorithm>
#include <map>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/process/worker_pool.h"

namespace sprout::driver {
namespace {

// A file in memory, to which each worker appends a result in one write.
class ResultLog {
 public:
  ResultLog() : file_(memfd_create("results", MFD_CLOEXEC)) {
    if (!file_.isOpen() || fcntl(file_.number(), F_SETFL, O_APPEND) != 0) fail();
  }

  void add(std::size_t index, const TestResult& result) const {
    const Header header{index, result.verdict, result.seconds, result.failure.size()};
    if (!file_.write(std::string(reinterpret_cast<const char*>(&header), sizeof header) +
                     result.failure))
      fail();
  }

  // Those that have been written whole since the last call.
  void collect(std::map<std::size_t, TestResult>& results) {
    for (Header header{}; readAt(offset_, &header, sizeof header);) {
      TestResult result{header.verdict, header.seconds, std::string(header.length, '\0')};
      if (!readAt(offset_ + sizeof header, result.failure.data(), header.length)) return;
      offset_ += sizeof header + header.length;
      results.emplace(header.index, std::move(result));
    }
  }

 private:
  struct Header {
    std::size_t index;
    TestResult::Verdict verdict;
    double seconds;
    std::size_t length;
  };

  [[noreturn]] static void fail() { host::failWithErrno("cannot keep the results of tests"); }
  bool readAt(std::size_t offset, void* bytes, std::size_t count) const {
    return pread(file_.number(), bytes, count, offset) == static_cast<ssize_t>(count);
  }

  FileDescriptor file_;
  std::size_t offset_ = 0;
};

}  // namespace

void runInParallel(std::size_t count, unsigned jobs,
                   const std::function<TestResult(std::size_t index)>& run,
                   const std::function<void(TestResult)>& receive) {
  if (jobs == 1 || count == 1) {
    for (std::size_t index = 0; index < count; ++index) receive(run(index));
    return;
  }
  ResultLog log;
  host::SharedCounter next;
  std::map<std::size_t, TestResult> early;
  std::size_t received = 0;
  const auto work = [&] {
    for (std::size_t index = 0; (index = next.take()) < count;) log.add(index, run(index));
  };
  host::runWorkers(std::min<std::size_t>(jobs, count), work, [&] {
    log.collect(early);
    for (; early.contains(received); ++received)
      receive(std::move(early.extract(received).mapped()));
  });
}

}  // namespace sprout::driver
