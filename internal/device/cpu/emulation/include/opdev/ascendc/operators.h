// Operators on whole tensors, as in `z = x + y`. The destination's size is the count of arithmetic,
// and the sources' that of a comparison.
#pragma once

#include "opdev/ascendc/elementwise.h"
#include "opdev/ascendc/select.h"

namespace opdev::emulation {

// An operator cannot take a default argument, so its right operand notes the site as it is converted.
template <typename T>
struct RightOperand {
  RightOperand(const AscendC::LocalTensor<T>& tensor, OPDEV_SITE) : tensor(tensor), site(site) {}
  AscendC::LocalTensor<T> tensor;
  Site site;
};

template <typename T>
struct Arithmetic {
  const Operation* operation;
  AscendC::LocalTensor<T> left;
  RightOperand<T> right;

  void write_to(const Local& dst) const {
    elementwise(right.site, *operation, first(dst.bytes / sizeof(T)), {&dst, type_of<T>()}, operand(left), operand(right.tensor));
  }
};

template <typename T>
struct Relation {
  Comparison comparison;
  AscendC::LocalTensor<T> left;
  RightOperand<T> right;

  void write_to(const Local& dst) const { compare(right.site, comparison, first(left.GetSize()), &dst, operand(left), operand(right.tensor)); }
};

}  // namespace opdev::emulation

namespace AscendC {

#define OPDEV_OPERATOR(symbol, Result, what)                                                            \
  template <typename T>                                                                                 \
  emu::Result<T> operator symbol(const LocalTensor<T>& left, emu::Scalar<emu::RightOperand<T>> right) { \
    return {what, left, right};                                                                         \
  }
OPDEV_OPERATOR(+, Arithmetic, &emu::operations::Add)
OPDEV_OPERATOR(-, Arithmetic, &emu::operations::Sub)
OPDEV_OPERATOR(*, Arithmetic, &emu::operations::Mul)
OPDEV_OPERATOR(/, Arithmetic, &emu::operations::Div)
OPDEV_OPERATOR(&, Arithmetic, &emu::operations::And)
OPDEV_OPERATOR(|, Arithmetic, &emu::operations::Or)
OPDEV_OPERATOR(<, Relation, CMPMODE::LT)
OPDEV_OPERATOR(>, Relation, CMPMODE::GT)
OPDEV_OPERATOR(<=, Relation, CMPMODE::LE)
OPDEV_OPERATOR(>=, Relation, CMPMODE::GE)
OPDEV_OPERATOR(==, Relation, CMPMODE::EQ)
OPDEV_OPERATOR(!=, Relation, CMPMODE::NE)
#undef OPDEV_OPERATOR

}  // namespace AscendC
