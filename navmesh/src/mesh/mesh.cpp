#include "mesh/mesh.hpp"
