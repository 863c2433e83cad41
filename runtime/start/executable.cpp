// The engine of a native executable, which answers the runtime's questions from two tables.

#include <algorithm>

#include <execinfo.h>

#include "runtime/start/start.h"

namespace sprout::runtime {

// The linker marks the ends of the section, if there is one.
[[gnu::weak]] extern const CallRecord kCallsBegin[] asm("__start_sprout_calls");
[[gnu::weak]] extern const CallRecord kCallsEnd[] asm("__stop_sprout_calls");

namespace {

using SiteTable = std::span<const SiteRecord>;

constexpr std::uintptr_t kLongestInstruction = 15;

Position locateInTable(void* context, Site site) {
  const SiteTable table = *static_cast<const SiteTable*>(context);
  const auto found = std::ranges::lower_bound(table, site, {}, &SiteRecord::site);
  if (found == table.end() || found->site != site) return {};
  const char* texts = reinterpret_cast<const char*>(table.data());
  return {texts + found->file, found->line, found->column, texts + found->function,
          found->inlinedAt};
}

std::span<const CallRecord> recordsOfCallBefore(const void* returnAddress) {
  const auto end = reinterpret_cast<std::uintptr_t>(returnAddress);
  const auto addressOf = [](const CallRecord& call) -> std::uintptr_t { return call.address; };
  const CallRecord* after = std::ranges::lower_bound(kCallsBegin, kCallsEnd, end, {}, addressOf);
  if (after == kCallsBegin || end - after[-1].address > kLongestInstruction) return {};
  return {std::ranges::lower_bound(kCallsBegin, after, addressOf(after[-1]), {}, addressOf), after};
}

// Calls leave no record of their own, so this goes by the return addresses on the stack.
std::size_t listNativeCalls(void* /*context*/, std::span<Site> sites) {
  static void* addresses[4096];
  const int depth = backtrace(addresses, std::size(addresses));
  std::size_t count = 0;
  for (const void* address : std::span(addresses, depth)) {
    for (const CallRecord& call : recordsOfCallBefore(address)) {
      if (call.site != 0 && count < sites.size()) sites[count++] = call.site;
    }
  }
  return count;
}

}  // namespace

std::uint64_t sprout_has_avx2 = 0;

int sprout_start(int argc, const char* const* argv, std::int64_t (*enter)(void*),
                 const SiteRecord* sites, std::int64_t siteCount) {
  sprout_has_avx2 = __builtin_cpu_supports("avx2");
  SiteTable table(sites, siteCount);
  return runProgram({enter, locateInTable, listNativeCalls, &table},
                    std::span(argv, argc).subspan(argc > 0 ? 1 : 0));
}

}  // namespace sprout::runtime
