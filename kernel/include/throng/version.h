// For C and C++. A later release with the same major number runs code written for an earlier one.
#pragma once

#define THRONG_VERSION_MAJOR 1
#define THRONG_VERSION_MINOR 0
#define THRONG_VERSION_PATCH 0
