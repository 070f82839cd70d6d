#pragma once

#include "throng/status.hpp"
