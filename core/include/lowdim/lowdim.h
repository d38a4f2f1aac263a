#pragma once

// lowdim learns small filter banks, and synthesizes images from their local covariance maps. The
// library works on bytes and touches no file. Bad input throws lowdim::Error.
#include "lowdim/bank.h"
#include "lowdim/denoise.h"
#include "lowdim/error.h"
#include "lowdim/field.h"
#include "lowdim/file.h"
#include "lowdim/image.h"
#include "lowdim/job.h"
#include "lowdim/machine.h"
#include "lowdim/map.h"
#include "lowdim/synthesis.h"
#include "lowdim/texture.h"
#include "lowdim/training.h"
