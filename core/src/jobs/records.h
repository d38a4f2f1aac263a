#pragma once

#include "io/json.h"
#include "lowdim/field.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"

// Options and reports as text and JSON: what a result's file says of how it was made.
namespace lowdim {

void check_range(const Field& field, const Field::Value& value);

// As a user would type it, such as "32x32+8+8", or empty if it is absent.
std::string to_text(const Field& field, const Field::Value& value);

// Absent fields are left out. A file is given by its name, and by its checksum as NAME_xxh128.
Json to_json(const Fields& fields);

// The options that decide a result, and the instruction set.
Json settings_of(const Fields& options, const Machine& machine);

// For an image's file. The report's seconds are left out, so that equal runs give equal bytes.
std::string image_record(const Json& settings, const Fields& report);

// As xxh128sum prints it.
std::string checksum(ByteView bytes);

}  // namespace lowdim
