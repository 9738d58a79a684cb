// The C++ interface of libatb.so.
#pragma once

#include "context.h"
#include "infer_op_params.h"
#include "operation.h"
#include "types.h"
#include "utils.h"
