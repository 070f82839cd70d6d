#pragma once

namespace throng {

struct SensesDef {};

class Senses {};

}  // namespace throng
