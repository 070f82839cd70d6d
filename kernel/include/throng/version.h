// For C and C++. Test these before using what a later release has added.
#pragma once

#define THRONG_VERSION_MAJOR 1
#define THRONG_VERSION_MINOR 0
#define THRONG_VERSION_PATCH 0
