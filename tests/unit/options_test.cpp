#include "protocol/options.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "lowdim/lowdim.h"
#include "protocol/task_kinds.h"

namespace lowdim::test {

using protocol::parse;

TEST_CASE("options are taken in any spelling, and come back as they were given") {
  auto options = parse<protocol::SynthesizeOptions>({{"grey", "on"},
                                                     {"crop", "10x12+1+2"},
                                                     {"maxSize", "64"},
                                                     {"second-bank", "7"},
                                                     {"statistic", "variance"},
                                                     {"threshold", "0.3333333333333333"},
                                                     {"steps", "1e9"},
                                                     {"depth", "16"}});
  const auto& [analysis, synthesis] = options.parts;
  CHECK(analysis.reading == ReadOptions{Rectangle{1, 2, 10, 12}, true, 64});
  CHECK(std::get<int>(*analysis.second_bank) == 7);
  CHECK(analysis.statistic == Statistic::kVariance);
  CHECK(synthesis.edits.threshold == 1.0 / 3);
  CHECK(synthesis.steps == 1'000'000'000);
  CHECK(synthesis.output.depth == Depth::k16);
  for (const Field& field : options.fields()) {
    const std::string text = to_text(field, field.get());
    if (!text.empty()) CHECK(parse(field, text) == field.get());
  }
  CHECK(to_json(options.fields())["crop"] == "10x12+1+2");
}

TEST_CASE("a bad value is refused by name, and quoted") {
  const auto refused = [&](const char* name, const std::string& text) {
    const std::string quoted = name + (" '" + text + "'");
    CHECK_THROWS_WITH_AS(parse<protocol::SynthesizeOptions>({{name, text}}),
                         doctest::Contains(quoted.c_str()), UsageError);
  };
  for (const char* text : {"0", "257", "2.5", "", "16px", "nan", "1e99"}) refused("window", text);
  for (const char* text : {"8x8", "0x8+0+0", "8x8+-1+0", "8x8+1+1+1"}) refused("crop", text);
  refused("method", "fast");
  refused("grey", "maybe");
  refused("tolerance", "-1");
  CHECK_THROWS_WITH_AS(parse<MapOptions>({{"rank", "1"}}), doctest::Contains("'rank'"), UsageError);
}

TEST_CASE("an error gives its code and its option, which each front end spells") {
  try {
    analyze(Image(16, 16), {.reading = {.max_size = 2}});
    FAIL("it was taken");
  } catch (const Error& error) {
    CHECK(error.code() == Error::Code::kBadOption);
    CHECK(error.option() == "max_size");
    CHECK(error.message(protocol::in_camel_case).starts_with("maxSize '2' is outside"));
  }
}

}  // namespace lowdim::test
