#pragma once

namespace throng {

struct MindsDef {};

class Minds {};

}  // namespace throng
