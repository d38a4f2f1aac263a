#pragma once

namespace lowdim {

// The bytes that this process may use: the least of the machine's memory and any cap on it.
double memory_limit();

}  // namespace lowdim
