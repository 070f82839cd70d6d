// Leaves that are written in C.
#pragma once

#include "throng/authoring.h"

#ifdef __cplusplus
extern "C" {
#endif

/// <CountTo limit="3" count="{n}"/> counts its ticks in its state, and succeeds at the limit. It adds the
/// agents that it is halted for to `halts`.
ThrongLeafDef count_to_leaf(int* halts);

/// <VisitLast points="..."/> walks to the last point, and there emits "visited" with its own x.
ThrongLeafDef visit_last_leaf(void);

#ifdef __cplusplus
}
#endif
