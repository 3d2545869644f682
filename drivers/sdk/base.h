/* The utilities that a driver may use: memory, text, time, numbers, JSON and programs. */
#ifndef RDMASPEC_SDK_BASE_H
#define RDMASPEC_SDK_BASE_H

#include "engine/base/alloc.h"
#include "engine/base/arena.h"
#include "engine/base/buffer.h"
#include "engine/base/clock.h"
#include "engine/base/kernel_version.h"
#include "engine/base/lines.h"
#include "engine/base/number.h"
#include "engine/base/program.h"

#endif
