#pragma once

#include <string>
#include <vector>

#include "image/reading.h"
#include "lowdim/bank.h"
#include "lowdim/machine.h"
#include "model/filter_bank.h"

// From what a caller gives to the images and banks that the numerical code can trust.
namespace lowdim {

using Notices = std::vector<std::string>;

// Empty for an image in memory.
std::string_view name_of(const ImageSource& source);

// Whether the file is meant as a bank or a map, and not as an image.
bool is_model(const File& file);

// With its errors and notices naming the file.
Image open_image(ImageSource source, const Reading& reading, Notices& notices);

// The first picture alone, for a job to measure. What a cut-out hides takes the colours around it.
Image open_picture(ImageSource source, const ReadOptions& options, const Machine& machine,
                   Notices& notices, SizeCheck check = {});

// Those that are given, and else the usual ones. Only a map or a texture of two layers has a
// second.
Banks choose_banks(const std::optional<BankSource>& first, const std::optional<BankSource>& second,
                   int layers, const FilterBank& usual_first);

// A built-in bank's size or a file's name, for a report.
std::string name_of(const BankSource& bank);

}  // namespace lowdim
