#include "jobs/options.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "lowdim/error.h"

namespace lowdim::test {

TEST_CASE("options survive text and JSON") {
  Options options;
  options.grey = true;
  find_option("crop").set(options, std::string("10x10+1+2"));
  options.statistic = Statistic::kVariance;
  options.threshold = 1.0 / 3;
  options.steps = 1'000'000'000;
  options.depth = Depth::k16;
  CHECK(options_from_json(to_json(options)) == options);
  Options copy;
  for (const Option& option : option_table()) {
    if (const std::string text = option.text(options); !text.empty()) option.set(copy, text);
  }
  CHECK(copy == options);
  for (const Option& option : option_table()) option.set(copy, {});
  CHECK(copy == Options());
}

TEST_CASE("a bad value is refused by name, and quoted") {
  Options options;
  const auto refused = [&](const char* name, const std::string& text) {
    const std::string quoted = name + (" '" + text + "'");
    CHECK_THROWS_WITH_AS(find_option(name).set(options, text), doctest::Contains(quoted.c_str()),
                         UsageError);
  };
  for (const char* text : {"0", "257", "2.5", "", "16px", "nan", "1e99"}) refused("window", text);
  refused("method", "fast");
  refused("grey", "maybe");
  refused("tolerance", "-1");
  CHECK(options == Options());
  options.window = 3;
  CHECK_THROWS_WITH_AS(check(options), "stride '4' is more than window '3'", UsageError);
  CHECK_THROWS_WITH_AS(find_option("widow"), doctest::Contains("'widow'"), UsageError);
}

}  // namespace lowdim::test
