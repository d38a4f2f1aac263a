#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/running.h"
#include "cli/training_images.h"
#include "learning/training.h"
#include "model/model_files.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::cli {

Json run_train(const Invocation& call, Compute& compute) {
  check_output(call, ".npz");
  BankFiles banks = read_bank_files(call.options);
  TrainingImages images = training_images(call.inputs, call.options);
  const int count = images.set.added();
  Training training(compute, std::move(images.set), call.options, std::move(banks.first));
  run_resumable(call, training, "learning",
                [&] { return sheet(draw_bank(compute, training.bank())); });
  Json report = training.full_report();
  report.update({{"images", count}, {"skipped", images.skipped}});
  if (report["redundant_filters"] > 0 && report["stop_reason"] == "no longer improving") {
    tell(std::format("dead or duplicate filters: {}; try another seed, or fewer filters",
                     to_text(report["redundant_filters"])));
  }
  Json settings = call.settings(compute);
  settings["final_weights"] = {{"reconstruction", training.weights().reconstruction},
                               {"diversity", training.weights().diversity}};
  if (is_unfinished(report)) settings["unfinished"] = true;
  save_result(call, encode_bank(training.sorted_bank(), settings), report);
  return report;
}

}  // namespace lowdim::cli
