#include "driver/cache/cache.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include <elf.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"
#include "host/files/write.h"
#include "host/options/values.h"
#include "host/projects.h"

namespace sprout::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kDefaultCacheLimit = std::uint64_t{2} << 30;
constexpr std::uint64_t kDiskBlock = 4096;
// The cache is trimmed each time that this share of its limit has been written.
constexpr std::uint64_t kSlackShare = 8;
constexpr const char* kGrowthFile = "growth";

std::uint64_t cacheLimit() {
  const char* text = std::getenv(host::kCacheSizeVariable);
  std::uint64_t limit = kDefaultCacheLimit;
  try {
    if (text != nullptr && *text != '\0') host::parseValue(text, limit);
  } catch (const host::BadValue&) {
    host::fail("{} must be a number of bytes, not `{}`", host::kCacheSizeVariable, text);
  }
  return limit;
}

// The notes of this executable hold the linker's hash of all its bytes.
Digest toolchainDigest() {
  DigestBuilder digest;
  for (const Elf64_Phdr& segment :
       std::span(reinterpret_cast<const Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM))) {
    if (segment.p_type == PT_NOTE)
      digest.add(std::string_view(reinterpret_cast<const char*>(segment.p_vaddr), segment.p_memsz));
  }
  return digest.add(gnu_get_libc_version()).finish();
}

std::string checksumOf(Digest key, std::string_view bytes) {
  return DigestBuilder().add(key).add(digestOf(bytes)).finish().text();
}

std::uint64_t blocksOf(std::uint64_t bytes) { return bytes / kDiskBlock + 1; }

std::uint64_t sizeOnDisk(const fs::directory_entry& entry) {
  std::error_code error;
  if (!fs::is_directory(entry.symlink_status(error))) {
    const std::uintmax_t size = entry.file_size(error);
    return blocksOf(error ? 0 : size) * kDiskBlock;
  }
  std::uint64_t total = kDiskBlock;
  for (fs::directory_iterator inner(entry, error), end; inner != end; inner.increment(error))
    total += sizeOnDisk(*inner);
  return total;
}

}  // namespace

fs::path cacheFolder() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  if (chosen != nullptr && *chosen == '/') return fs::path(chosen) / "sprout";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/sprout" : fs::path();
}

bool prepareCacheFolder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  return access(folder.c_str(), W_OK | X_OK) == 0;
}

void noteUse(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

Cache::Cache(bool isWanted) : limit_(isWanted && !folder_.empty() ? cacheLimit() : 0) {}

Digest Cache::fullKey(Digest key) {
  static const Digest kToolchain = toolchainDigest();
  return DigestBuilder().add(kToolchain).add(key).finish();
}

std::optional<std::string> Cache::find(Digest key) const try {
  if (!isOn()) return std::nullopt;
  const fs::path path = folder_ / fullKey(key).text();
  // A miss is common, and an exception is slow.
  if (std::error_code missing; !fs::is_regular_file(path, missing)) return std::nullopt;
  std::string bytes = host::readFile(path);
  const std::size_t size = bytes.size() - std::min(bytes.size(), Digest().text().size());
  if (bytes.substr(size) != checksumOf(fullKey(key), {bytes.data(), size})) return std::nullopt;
  noteUse(path);
  bytes.resize(size);
  return bytes;
} catch (const host::Error&) {
  return std::nullopt;
}

void Cache::store(Digest key, std::string_view bytes) const try {
  if (!isOn() || !prepareCacheFolder(folder_)) return;
  host::writeInChunks(folder_ / fullKey(key).text(), [&](const host::ChunkConsumer& write) {
    write(bytes);
    write(checksumOf(fullKey(key), bytes));
  });
  noteGrowth(bytes.size());
} catch (const host::Error&) {
  return;
}

// Appending needs no lock, so a file counts the new blocks by its length.
void Cache::noteGrowth(std::size_t bytes) const {
  const FileDescriptor file(open((folder_ / kGrowthFile).c_str(),
                                 O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  file.write(std::string(blocksOf(bytes), '.'));
  const std::uint64_t blocks = lseek(file.number(), 0, SEEK_END);
  if (blocks >= limit_ / kSlackShare / kDiskBlock && ftruncate(file.number(), 0) == 0) trim();
}

// What was used longest ago goes first, and with it the drafts of builds that were killed.
void Cache::trim() const {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error))
    entries.emplace_back(entry->last_write_time(error), *entry);
  std::ranges::sort(entries, std::greater());
  // A build may still be reading a git dependency.
  const auto lately = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::uint64_t total = 0;
  for (const auto& [time, entry] : entries) {
    total += sizeOnDisk(entry);
    if (total > limit_ - limit_ / kSlackShare && !(entry.is_directory(error) && time > lately))
      fs::remove_all(entry, error);
  }
}

}  // namespace sprout::driver
