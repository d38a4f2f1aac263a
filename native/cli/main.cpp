#include <new>
#include <nlohmann/json.hpp>

#include "cli/batch.h"
#include "cli/console.h"
#include "system/memory.h"
#include "system/signals.h"

int main(int count, char** arguments) {
  using namespace lowdim;
  constexpr int kBadInput = 1;
  constexpr int kBadUsage = 2;
  report_oversized_files_as_errors();
  try {
    const std::optional call = cli::parse_arguments(count, arguments);
    if (!call) return 0;
    Compute compute(call->options.threads, call->options.simd, memory_limit());
    Json report =
        cli::is_batch(*call) ? cli::run_batch(*call, compute) : call->command->run(*call, compute);
    report.emplace("output", call->output.string());
    cli::print_report(report, call->json);
    end_if_interrupted();
    return report.value("failed", 0) > 0 ? kBadInput : 0;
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
