// OpDef, with which an operator declares its ports, its attributes and its chips.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "opdev/framework/implementation.h"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

struct OpCheckFuncHelper {
  template <typename... Registration>
  OpCheckFuncHelper(const Registration&...) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

// Declares a method of a chain that keeps a value, or one that changes nothing here.
#define OPDEV_KEEPS(Method, parameters, effect) \
  auto& Method parameters {                     \
    effect;                                     \
    return *this;                               \
  }
#define OPDEV_IGNORES(Method, ...) \
  auto& Method(__VA_ARGS__) { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <typename Number>
  ScalarVar(ScalarType, Number number) : value(number) {}

  double value;
};

struct OpParamDef {
  explicit OpParamDef(const char* name) : name(name) {}

  OPDEV_KEEPS(ParamType, (Option option), presence = option)
  OPDEV_KEEPS(DataType, (std::vector<ge::DataType> list), dtypes = list)
  OPDEV_KEEPS(DataTypeList, (std::vector<ge::DataType> list), DataType(list).any_dtype = true)
  OPDEV_KEEPS(Format, (std::vector<ge::Format> list), formats = list)
  OPDEV_KEEPS(FormatList, (std::vector<ge::Format> list), Format(list).any_format = true)
  OPDEV_KEEPS(ValueDepend, (Option option, DependScope = {}), on_host = option != IGNORE)
  OPDEV_KEEPS(Scalar, (), on_host = true)
  OPDEV_KEEPS(ScalarList, (), on_host = true)
  OPDEV_KEEPS(AutoContiguous, (), contiguous = true)
  OPDEV_KEEPS(IgnoreContiguous, (), takes_views = true)
  OPDEV_KEEPS(InitValue, (uint64_t value), initial = {static_cast<double>(value)})
  OPDEV_KEEPS(InitValue, (const ScalarVar& scalar), initial = {scalar.value})
  OPDEV_KEEPS(InitValue, (const std::vector<ScalarVar>& list), for (const ScalarVar& scalar : list) initial.push_back(scalar.value))
  OPDEV_KEEPS(OutputShapeDependOnCompute, (), shape_from_kernel = true)
  OPDEV_KEEPS(Follow, (const char* input, FollowType what = {}), if (what <= FollowType::DTYPE) follows = input)
  OPDEV_IGNORES(UnknownShapeFormat, std::vector<ge::Format>)
  OPDEV_IGNORES(DataTypeForBinQuery, std::vector<ge::DataType>)
  OPDEV_IGNORES(FormatForBinQuery, std::vector<ge::Format>)
  OPDEV_IGNORES(To, ge::DataType)
  OPDEV_IGNORES(To, const char*)
  OPDEV_KEEPS(Version, (uint32_t number), version = number)
  OPDEV_IGNORES(Comment, const char*)

  std::string name, follows;
  Option presence = REQUIRED;
  uint32_t version = 0;
  std::vector<ge::DataType> dtypes;
  std::vector<ge::Format> formats;
  // What an output is filled with before the launch: one value, or one for each combination.
  std::vector<double> initial;
  bool any_dtype = false, any_format = false, on_host = false, contiguous = false, takes_views = false, shape_from_kernel = false;
};

struct OpAttrDef {
  explicit OpAttrDef(const char* name) : name(name) {}

#define OPDEV_ATTR_TYPE(Type, ...)    \
  OPDEV_KEEPS(Type, (), type = #Type) \
  OPDEV_KEEPS(Type, (__VA_ARGS__ value), Type().usual.emplace<__VA_ARGS__>(value))
  OPDEV_ATTR_TYPE(Bool, bool)
  OPDEV_ATTR_TYPE(Int, int64_t)
  OPDEV_ATTR_TYPE(Float, float)
  OPDEV_ATTR_TYPE(String, std::string)
  OPDEV_ATTR_TYPE(ListBool, std::vector<bool>)
  OPDEV_ATTR_TYPE(ListInt, std::vector<int64_t>)
  OPDEV_ATTR_TYPE(ListFloat, std::vector<float>)
  OPDEV_ATTR_TYPE(ListListInt, std::vector<std::vector<int64_t>>)
#undef OPDEV_ATTR_TYPE
  OPDEV_KEEPS(AttrType, (Option option), presence = option)
  OPDEV_KEEPS(Version, (uint32_t number), version = number)
  OPDEV_IGNORES(Comment, const char*)

  std::string name, type;
  Option presence = REQUIRED;
  uint32_t version = 0;
  std::variant<std::monostate, bool, int64_t, float, std::string, std::vector<bool>, std::vector<int64_t>, std::vector<float>,
               std::vector<std::vector<int64_t>>>
      usual;
};

}  // namespace ops

namespace opdev::framework {

// Ports keeps the order of declaration. Naming a port again gives the same one.
struct Ports {
  ops::OpParamDef& Input(const char* name);
  ops::OpParamDef& Output(const char* name);

  std::deque<ops::OpParamDef> inputs, outputs;
};

}  // namespace opdev::framework

namespace ops {

struct OpAICoreConfig : opdev::framework::Ports {
  OpAICoreConfig(const char* = nullptr) {}

  OPDEV_KEEPS(ExtendCfgInfo, (const char* key, const char* value), settings[key] = value)
  OPDEV_IGNORES(DynamicCompileStaticFlag, bool)
  OPDEV_IGNORES(DynamicFormatFlag, bool)
  OPDEV_IGNORES(DynamicRankSupportFlag, bool)
  OPDEV_IGNORES(DynamicShapeSupportFlag, bool)
  OPDEV_IGNORES(NeedCheckSupportFlag, bool)
  OPDEV_IGNORES(PrecisionReduceFlag, bool)

  std::map<std::string, std::string> settings;
};

struct OpAICoreDef {
  OPDEV_KEEPS(SetTiling, (gert::OpImplRegisterV2::TilingKernelFunc function, OPDEV_SITE), gert::OpImplRegisterV2(type.c_str()).Tiling(function, 0, site))
  OPDEV_KEEPS(AddConfig, (const char* unit, const OpAICoreConfig& config = {}), configs[unit] = config)
  OPDEV_KEEPS(LaunchWithZeroEleOutputTensors, (bool launches), launches_empty = launches)
  OPDEV_IGNORES(SetCheckSupport, optiling::OP_CHECK_FUNC)
  OPDEV_IGNORES(SetOpSelectFormat, optiling::OP_CHECK_FUNC)
  OPDEV_IGNORES(SetOpSupportInfo, optiling::OP_CHECK_FUNC)
  OPDEV_IGNORES(SetOpSpecInfo, optiling::OP_CHECK_FUNC)
  // Only a graph's compiler calls these functions, so none is kept.
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSelectFormat() const { return nullptr; }

  std::string type;
  std::map<std::string, OpAICoreConfig> configs;
  bool launches_empty = false;
};

// A host's class derives from this, so the data has a name that none of its own can hide.
class OpDef {
 public:
  explicit OpDef(const char* type) { opdev_declared.core.type = type; }

  OpParamDef& Input(const char* name) { return opdev_declared.Input(name); }
  OpParamDef& Output(const char* name) { return opdev_declared.Output(name); }
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return opdev_declared.core; }
  OPDEV_KEEPS(SetInferShape, (gert::OpImplRegisterV2::InferShapeKernelFunc function, OPDEV_SITE), opdev_registry().InferShape(function, site))
  OPDEV_KEEPS(SetInferDataType, (gert::OpImplRegisterV2::InferDataTypeKernelFunc function, OPDEV_SITE), opdev_registry().InferDataType(function, site))
  OPDEV_IGNORES(SetInferShapeRange, gert::OpImplRegisterV2::InferShapeRangeKernelFunc)
  OPDEV_IGNORES(FormatMatchMode, FormatCheckOption)
  OPDEV_IGNORES(Comment, CommentSection, const char*)
  OPDEV_IGNORES(EnableFallBack)

  struct Declared : opdev::framework::Ports {
    std::deque<OpAttrDef> attrs;
    OpAICoreDef core;
    opdev::emulation::Site site{nullptr, 0};
  } opdev_declared;

 private:
  gert::OpImplRegisterV2 opdev_registry() { return gert::OpImplRegisterV2(opdev_declared.core.type.c_str()); }
};

}  // namespace ops

namespace opdev::framework {

bool add_definition(const ops::OpDef&, OPDEV_SITE);
bool add_config(const char* type, const char* unit, const ops::OpAICoreConfig&);

}  // namespace opdev::framework

#define OP_ADD(type, ...) static const bool opdev_added_##type = ::opdev::framework::add_definition(type(#type))
#define REGISTER_OP_AICORE_CONFIG(type, unit, make) \
  static const bool OPDEV_UNIQUE(opdev_config_, __COUNTER__) = ::opdev::framework::add_config(#type, #unit, (make)())

#undef OPDEV_KEEPS
#undef OPDEV_IGNORES
