// The library reader, given what no compiler wrote.

#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "frontend/tests/compiled.h"

namespace sprout {
namespace {

const std::string& storedLibrary() {
  static const std::string bytes =
      *readTestFile(SPROUT_SOURCE_DIR "/driver/tests/data/format1.sprlib").text;
  return bytes;
}

// The message, or nothing if the library is taken.
std::string refusalOfLibrary(const std::string& bytes) {
  CompilerOptions options{.readFile = [&](const std::string&) { return FileContents{bytes}; }};
  for (const auto& [name, text] : runtime::standardModules())
    options.standardLibrary.push_back({name, text});
  const ExternLibrary library{"stored", "some.sprlib"};
  try {
    Compiler(std::move(options)).addLibraries({&library, 1});
    return "";
  } catch (const BadLibrary& error) {
    return error.what();
  }
}

TEST(LibraryFile, IsRefusedIfCutOrChangedAtAnyOffset) {
  std::string bytes = packLibrary(std::string(301, 'm'));
  const auto isRefused = testing::ThrowsMessage<BadLibrary>(testing::HasSubstr("some.sprlib"));
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    EXPECT_THAT([&] { unpackLibrary("some.sprlib", bytes.substr(0, offset)); }, isRefused)
        << offset;
    for (const char flipped : {1, 16, 32, -128}) {
      bytes[offset] ^= flipped;
      EXPECT_THAT([&] { unpackLibrary("some.sprlib", bytes); }, isRefused) << offset;
      bytes[offset] ^= flipped;
    }
  }
  EXPECT_EQ(unpackLibrary("some.sprlib", bytes).metadata, std::string(301, 'm'));
}

void collectMetadataLeaves(nlohmann::json& value, std::vector<nlohmann::json*>& leaves) {
  if (!value.is_structured()) return leaves.push_back(&value);
  for (nlohmann::json& part : value) collectMetadataLeaves(part, leaves);
}

TEST(LibraryFile, WithWrongMetadataUnderARightChecksumIsTakenOrRefused) {
  ASSERT_EQ(refusalOfLibrary(storedLibrary()), "");
  nlohmann::json metadata = nlohmann::json::from_cbor(unpackLibrary("", storedLibrary()).metadata);
  std::vector<nlohmann::json*> leaves;
  collectMetadataLeaves(metadata, leaves);
  std::mt19937 random(1);
  const char* wanted = std::getenv("SPROUT_LIBRARY_MUTATIONS");
  const int count = wanted != nullptr ? std::stoi(wanted) : 100;
  int refused = 0;
  for (int round = 0; round < count; ++round) {
    nlohmann::json& leaf = *leaves[random() % leaves.size()];
    const nlohmann::json saved = leaf;
    leaf = saved.is_number() && random() % 4 != 0 ? nlohmann::json(random() % 40)
                                                  : *leaves[random() % leaves.size()];
    std::string payload;
    nlohmann::json::to_cbor(metadata, payload);
    const std::string refusal = refusalOfLibrary(packLibrary(payload));
    EXPECT_THAT(refusal, testing::AnyOf("", testing::HasSubstr("some.sprlib")));
    refused += refusal.empty() ? 0 : 1;
    leaf = saved;
  }
  EXPECT_GT(refused, count / 5);
}

}  // namespace
}  // namespace sprout
