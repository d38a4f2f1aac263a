#pragma once

#include "lowdim/image.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"

// The model as a prior (paper, section 5): against noise, and against a JPEG file's rounding.
namespace lowdim {

struct DenoiseOptions {
  ReadOptions reading{};
  std::optional<double> sigma{};
  double strength = 1;
  OutputOptions output{};

  Fields fields();
};

enum class NoiseKind { kNone, kWhite, kCorrelated };
inline constexpr std::string_view kNoiseKindNames[] = {"none", "white", "correlated"};

struct DenoiseReport : JobReport {
  NoiseKind noise = NoiseKind::kNone;
  double sigma = 0;
  bool sigma_estimated = false;

  Fields fields();
};

struct DenoiseResult {
  Image image;
  DenoiseReport report;
};

// Each frame and channel of a stack is cleaned by itself, and the report's noise is the first's.
class Denoising : public Job {
 public:
  explicit Denoising(ImageSource noisy, DenoiseOptions options = {}, const Machine& machine = {});

  // The first picture so far, not rounded.
  Image image() const;

  // As given or as estimated, in 8-bit levels.
  double sigma() const;

  DenoiseResult result() const;
};

DenoiseResult denoise(ImageSource noisy, DenoiseOptions options = {}, const Machine& machine = {});

struct RestoreOptions {
  ReadOptions reading{};
  OutputOptions output{};

  Fields fields();
};

struct RestoreResult {
  Image image;
  JobReport report;
};

// Decodes a JPEG file with the prior.
class Restoration : public Job {
 public:
  explicit Restoration(const File& jpeg, RestoreOptions options = {}, const Machine& machine = {});

  // So far, and not rounded.
  Image image() const;

  RestoreResult result() const;
};

RestoreResult restore(const File& jpeg, RestoreOptions options = {}, const Machine& machine = {});

}  // namespace lowdim
