// The C API of throng::kernel. throng/c/base.h has the conventions that all of it follows.
#pragma once

#include "throng/c/base.h"
#include "throng/c/bulk.h"
#include "throng/c/debug.h"
#include "throng/c/leaf_queries.h"
#include "throng/c/minds.h"
#include "throng/c/senses.h"
#include "throng/c/world.h"
