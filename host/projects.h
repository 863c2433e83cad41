#pragma once

// The names that both commands know a project by.

namespace sprout::host {

inline constexpr const char* kManifestFile = "sprout.toml";
inline constexpr const char* kLockFile = "sprout.lock";
inline constexpr const char* kMainRoot = "src/main.spr";
inline constexpr const char* kLibraryRoot = "src/lib.spr";
inline constexpr const char* kTargetFolder = "target";

// The most bytes that the build cache may hold. With 0, no build uses it.
inline constexpr const char* kCacheSizeVariable = "SPROUT_CACHE_SIZE";

}  // namespace sprout::host
