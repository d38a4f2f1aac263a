#include <new>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/console.h"
#include "system/memory.h"

int main(int count, char** arguments) {
  using namespace lowdim;
  constexpr int kBadInput = 1;
  constexpr int kBadUsage = 2;
  try {
    if (const std::optional call = cli::parse_arguments(count, arguments)) {
      Compute compute(call->options.threads, call->options.simd, memory_limit());
      Json report = call->command->run(*call, compute);
      report["output"] = call->output.string();
      cli::print_report(report, call->json);
    }
    return 0;
  } catch (const UsageError& error) {
    cli::tell(error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    cli::tell("out of memory; --max-size lowers what an image needs");
  } catch (const std::exception& error) {
    cli::tell(error.what());
  }
  return kBadInput;
}
