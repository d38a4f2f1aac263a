#pragma once

// JSON, and fields as JSON and as text. The library's files and the protocol share them, and front
// ends take them from here.
#include "io/json.h"       // IWYU pragma: export
#include "jobs/records.h"  // IWYU pragma: export
