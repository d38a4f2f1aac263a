#include <new>

#include "cli/command.h"
#include "cli/console.h"
#include "system/signals.h"
#include "system/terminal.h"

int main(int count, char** arguments) {
  using namespace lowdim;
  constexpr int kBadInput = 1;
  constexpr int kBadUsage = 2;
  prepare_terminal();
  report_oversized_files_as_errors();
  try {
    const std::optional call = cli::parse_arguments(count, arguments);
    if (!call) return 0;
    const Machine machine(call->machine);
    Json report = cli::is_batch(*call) ? cli::run_batch(*call, machine) : call->run(*call, machine);
    report.emplace("output", call->output.string());
    cli::print_report(report, call->json);
    end_if_interrupted();
    return report.value("failed", 0) > 0 ? kBadInput : 0;
  } catch (const Error& error) {
    cli::tell(cli::message_of(error));
    if (error.code() == Error::Code::kBadOption) return kBadUsage;
  } catch (const std::bad_alloc&) {
    cli::tell("out of memory; --max-size lowers what an image needs");
  } catch (const std::exception& error) {
    cli::tell(error.what());
  }
  end_if_interrupted();
  return kBadInput;
}
