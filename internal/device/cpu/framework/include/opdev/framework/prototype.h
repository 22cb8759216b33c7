// REG_OP declares an operator to the graph engine. The OpDef says the same, so this only has to compile.
#pragma once

#include "opdev/framework.h"

namespace opdev::framework {

struct Prototype {
  constexpr Prototype next() const { return {}; }
  static constexpr bool ends = true;
};

}  // namespace opdev::framework

#define REG_OP(type) static_assert(::opdev::framework::Prototype()
#define OP_END_FACTORY_REG(type) ends);
#define INPUT(...) next()
#define OPTIONAL_INPUT(...) next()
#define DYNAMIC_INPUT(...) next()
#define OUTPUT(...) next()
#define DYNAMIC_OUTPUT(...) next()
#define ATTR(...) next()
#define REQUIRED_ATTR(...) next()
#define DATATYPE(...) next()
