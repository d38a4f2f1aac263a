#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/training_images.h"
#include "lowdim/jobs/training.h"
#include "lowdim/model/model_files.h"

namespace lowdim::cli {

Json run_train(const Invocation& call, Compute& compute) {
  check_output(call, ".npz");
  Training training(compute, training_images(call.inputs, call.options), call.options);
  run_with_progress(training, "learning");
  Json report = training.full_report();
  Json settings = call.settings(compute);
  settings["final_weights"] = {{"reconstruction", training.weights().reconstruction},
                               {"diversity", training.weights().diversity}};
  write_file(call.output, encode_bank(training.sorted_bank(), settings));
  return report;
}

}  // namespace lowdim::cli
